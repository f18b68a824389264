// The home page: a new study, and the user's studies with their runs.

import { get, pause } from "./api.js";
import { badge, fill, h, keepingFocus, loading, mount, setTitle } from "./dom.js";
import { bytes, count, fixed, metricName, moment, percent } from "./format.js";
import { loadPlotly } from "./plotly.js";
import { againLink, isActive, renameAndDelete, settingsLine } from "./runs.js";
import { showUpload } from "./upload.js";

const REFRESH = 1500;

export async function showHome(main, _, signal) {
  const page = mount(main, "home");
  setTitle("Studies");
  showUpload(page, signal);
  fill(page.studies, loading("Loading your studies…"));
  page.studies.onpointerenter = page.upload.onchange = loadPlotly; // the next page will want it
  let shown;

  async function refresh() {
    const [studies, runs] = await Promise.all([get("/datasets", signal), get("/runs", signal)]);
    const active = runs.find(isActive);
    const latest = JSON.stringify([studies, runs]);
    if (latest !== shown) {
      const cards = studies.map((study) => studyCard(study, runs.filter((run) => run.dataset_id === study.id), refresh));
      const nothing = h("p", { class: "empty" }, "No studies yet. Upload a matrix above, or try the example.");
      keepingFocus(() => fill(page.studies, studies.length ? cards : nothing));
      const { storage_used, storage_quota } = await get("/session", signal);
      page.storage.textContent = studies.length ? `${bytes(storage_used)} of ${bytes(storage_quota)} used` : "";
    }
    shown = latest;
    page.noWorker.hidden = !active || (await get(`/runs/${active.id}`, signal)).workers > 0;
    return active;
  }

  let active = await refresh();
  while (active) {
    await pause(REFRESH, signal);
    active = await refresh().catch(() => true); // the server may be restarting
  }
}

function studyCard(study, runs, refresh) {
  const href = `/studies/${study.id}`;
  const shape = study.question ? [] : [`${count(study.n_samples, "sample")} × ${count(study.n_genes, "gene")}`, ...(study.label ? [] : ["no label yet"])];
  const title = h("h3", {}, h("a", { href, id: `open-${study.id}` }, study.name), " ", study.question && badge("needs your answer", "warn"));
  const start = h("a", { class: "button", href, id: `start-${study.id}` }, study.question ? "Answer" : "New run");
  return h(
    "article",
    { class: "card study" },
    h("div", { class: "row" }, h("div", { class: "grow" }, title, h("small", {}, [...shape, moment(study.created)].join(" · "))), start, renameAndDelete("study", study, refresh, refresh)),
    runs.length > 0 && h("ul", { class: "lines" }, runs.map((run) => runLine(run, refresh))),
  );
}

function runLine(run, refresh) {
  const kind = run.kind === "analysis" ? "Gene list" : "Comparison of methods";
  const link = h("a", { href: `/runs/${run.id}`, id: `open-${run.id}` }, run.name === run.dataset_name ? kind : run.name);
  return h(
    "li",
    {},
    h("div", { class: "grow" }, h("div", { class: "row" }, link, standing(run)), h("small", {}, `${settingsLine(run)} · ${moment(run.created)}`)),
    h("div", { class: "row" }, againLink(run, "quiet"), renameAndDelete("run", run, refresh, refresh)),
  );
}

function standing({ state, progress, headline }) {
  if (state === "running") return badge(`running: ${percent(progress)}`, "warn");
  if (state !== "done") return badge(state, state === "failed" ? "bad" : "");
  if (!headline.better_than_chance) return badge("no better than chance", "bad");
  const score = `${metricName(headline.metric)} ${fixed(headline.score)}`;
  if (headline.warnings.length) return badge(`${score}, with a warning`, "warn");
  return badge(headline.leader ? `${headline.leader} leads: ${score}` : score, "good");
}
