// A run's page: its progress while it is under way, and then its result.

import { get, pause, post } from "./api.js";
import { ask } from "./dialogs.js";
import { button, fill, h, loading, mount, setTitle } from "./dom.js";
import { count, duration, fixed, metricName } from "./format.js";
import { loadPlotly } from "./plotly.js";
import { showResult } from "./result.js";
import { go } from "./router.js";
import { againLink, chooseOther, isActive, renameAndDelete, settingsLine } from "./runs.js";

// Parts whose names end alike, numbers aside, share a tile.
const TILES = {
  all: "All samples",
  batch: "Batches",
  shuffle: "Label shuffles",
  result: "The result",
  genesieve: "genesieve",
  genesieve_paper: "Paper preset",
  quick: "Usual methods",
  rivals: "Published rivals",
  dbn: "Belief network",
  tong: "All genes",
  pca: "PCA",
};

export async function showRun(main, [id], signal) {
  loadPlotly();
  let run = await get(`/runs/${id}`, signal);
  const page = mount(main, "run");

  function showHeader() {
    const onward = run.state === "done" && run.kind === "analysis" && button("Side by side", () => chooseOther(run));
    const renamed = (name) => showName((run.name = name));
    fill(page.actions, againLink(run, ""), onward, renameAndDelete("run", run, renamed, () => go("/", { replace: true })));
    showName(run.name);
  }

  function showName(name) {
    page.name.textContent = name;
    setTitle(name);
  }

  page.study.textContent = run.dataset_name;
  page.study.href = `/studies/${run.dataset_id}`;
  page.settings.textContent = settingsLine(run);
  showHeader();
  if (isActive(run)) {
    run = await watch(mount(page.body, "progress"), run, signal);
    showHeader();
  }
  if (run.state !== "done") return fill(page.body, ending(run));
  fill(page.body, loading("Opening the result…"));
  await showResult(page.body, run, signal);
}

async function watch(page, run, signal) {
  const path = `/runs/${run.id}`;
  const began = performance.now();
  page.cancel.onclick = async () => {
    const sure = await ask("Cancel the run?", h("p", {}, "What it has computed so far is lost. The study stays."), "Cancel the run", "danger", "Keep it running");
    if (sure) await post(`${path}/cancel`);
  };
  while (isActive(run)) {
    showProgress(page, run);
    // Briskly at first, when most runs end, and then more and more calmly.
    await pause(Math.min(1000, Math.max(100, (performance.now() - began) / 20)), signal);
    try {
      run = await get(path, signal);
      page.lost.hidden = true;
    } catch (error) {
      if (error.status !== 0 && !(error.status >= 500)) throw error;
      page.lost.hidden = false;
    }
  }
  return run;
}

function showProgress(page, run) {
  const { parts, place, seconds_left } = run;
  const done = parts.filter((part) => part.state === "done");
  const running = parts.find((part) => part.state === "running");
  const waiting = place > 1 ? `Waiting: number ${place} in the queue` : "Waiting: next in the queue";
  const title = run.state === "queued" ? waiting : run.kind === "analysis" ? "Selecting and testing genes" : "Comparing methods";
  if (page.title.textContent !== title) page.title.textContent = title;
  const left = seconds_left !== null && `about ${duration(seconds_left)} left`;
  page.left.textContent = [`${done.length} of ${count(parts.length, "part")} done`, left].filter(Boolean).join(" · ");
  page.stage.textContent = running ? `${partName(running)}: ${running.stage || "starting"}` : "";
  page.bar.value = run.progress;
  page.noWorker.hidden = run.workers > 0;

  const scores = done.filter((part) => part.name.startsWith("fold") && part.score !== null).map((part) => part.score);
  const mean = scores.reduce((sum, score) => sum + score, 0) / scores.length;
  fill(page.score, scores.length > 0 && [`Held-out ${metricName(run.headline?.metric)} after ${count(scores.length, "fold")}: `, h("strong", {}, fixed(mean))]);
  fill(page.parts, [...Map.groupBy(parts, partName)].map(partsTile));
}

function partName({ name }) {
  const kind = name.replace(/^(all|fold-\d+)-|(?<!fold)-\d+$/, "");
  return TILES[kind] ?? kind[0].toUpperCase() + kind.slice(1).replace("-", " ");
}

function partsTile([name, parts]) {
  const done = parts.filter((part) => part.state === "done").length;
  const running = parts.find((part) => part.state === "running");
  const state = done === parts.length ? "done" : running || done ? "running" : "waiting";
  const score = parts.length > 1 || parts[0].score === null ? "✓" : fixed(parts[0].score);
  const said = { done: h("strong", {}, score), running: parts.length > 1 ? `${done} of ${parts.length}` : running?.stage || "starting" };
  return h("li", { class: state }, h("span", {}, name), said[state] ?? state);
}

const ending = (run) =>
  h(
    "section",
    { class: "card" },
    h("h2", {}, run.state === "failed" ? "The run failed" : "The run was cancelled"),
    run.error ? h("p", { class: "notice bad", role: "alert" }, run.error) : h("p", { class: "muted" }, "Its study is as it was, ready for another run."),
    h("div", { class: "row" }, againLink(run, "primary")),
  );
