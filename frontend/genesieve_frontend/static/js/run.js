// A run's page: its progress while it is under way, and then its result.

import { get, pause, post } from "./api.js";
import { ask } from "./dialogs.js";
import { button, fill, h, loading, mount, setTitle } from "./dom.js";
import { count, duration, fixed } from "./format.js";
import { loadPlotly } from "./plotly.js";
import { showResult } from "./result.js";
import { go } from "./router.js";
import { againLink, chooseOther, isActive, renameAndDelete, settingsLine } from "./runs.js";

const PARTS = { all: "All samples", result: "The result" };
const MOST_PARTS = 120;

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
  fill(page.score, scores.length > 0 && [`Held-out score after ${count(scores.length, "fold")}: `, h("strong", {}, fixed(mean))]);
  fill(page.parts, parts.slice(0, MOST_PARTS).map(partTile));
}

const partName = ({ name }) => PARTS[name] ?? name[0].toUpperCase() + name.slice(1).replace(/[-_]/g, " ");

function partTile(part) {
  const score = part.score === null ? "✓" : fixed(part.score);
  const said = { done: h("strong", {}, score), running: part.stage || "starting" }[part.state] ?? "waiting";
  return h("li", { class: part.state }, h("span", {}, partName(part)), said);
}

const ending = (run) =>
  h(
    "section",
    { class: "card" },
    h("h2", {}, run.state === "failed" ? "The run failed" : "The run was cancelled"),
    run.error ? h("p", { class: "notice bad", role: "alert" }, run.error) : h("p", { class: "muted" }, "Its study is as it was, ready for another run."),
    h("div", { class: "row" }, againLink(run, "primary")),
  );
