// A study's page: its review and files on one side, and the settings of a run on the other.

import { get, patch, query, remove } from "./api.js";
import { ask } from "./dialogs.js";
import { button, fill, h, keepingFocus, loading, mount, options, problem, setTitle } from "./dom.js";
import { count } from "./format.js";
import { loadPlotly } from "./plotly.js";
import { showReview } from "./review.js";
import { go } from "./router.js";
import { renameAndDelete } from "./runs.js";
import { send } from "./sending.js";
import { showSettings } from "./settings.js";

const FILES = { matrix: "Matrix", sheet: "Sample sheet", annotation: "Gene annotation" };

export async function showStudy(main, [id], signal) {
  const like = new URLSearchParams(location.search).get("like");
  const path = `/datasets/${id}`;
  const ofRun = (part) => like && get(`/runs/${like}${part}`, signal).catch(() => null);
  let [study, earlier, itsReview] = await Promise.all([get(path, signal), ofRun(""), ofRun("/review")]);
  const page = mount(main, "study");
  let reading = null; // the last correction, while it is under way
  const updateSettings = showSettings(page, earlier, () => reading, signal);

  function showName(name) {
    page.name.textContent = name;
    setTitle(name);
  }

  function show() {
    fill(page.files, Object.keys(FILES).map((role) => study.files[role]?.map((name, index) => fileLine(role, name, index))));
    page.sheet.textContent = study.files.sheet ? "Replace the sample sheet" : "Add a sample sheet";
    page.annotation.textContent = study.files.annotation ? "Replace the gene annotation" : "Add gene annotation";
    fill(page.since, itsReview && !study.question && changedSince(itsReview, study, correct));
    page.jobs.hidden = Boolean(study.question);
    if (study.question) return fill(page.review, question(page, study.question, correct));
    keepingFocus(() => showReview(page.review, study, correct, signal));
    updateSettings(study);
  }

  function fileLine(role, name, index) {
    async function discard() {
      const lost = h("p", {}, `The study is read again without “${name}”. Earlier runs stay as they are.`);
      if (await ask("Remove the file?", lost, "Remove", "danger")) revise(() => remove(query(`${path}/files`, { role, index })));
    }
    const needed = role === "matrix" && study.files.matrix.length === 1;
    return h("li", {}, h("span", { class: "grow" }, name, " ", h("small", {}, FILES[role])), !needed && button("Remove", discard, { class: "quiet", "aria-label": `Remove ${name}` }));
  }

  /** Read the study again with `changes`, and with one more `file` in the given `role`. */
  function correct(changes, role, file) {
    const request = () => (file ? send(`${path}/files`, formOf(changes, role, file), page.status, "Reading the files…", signal) : patch(path, { options: changes }, signal));
    return revise(request, changes, (answer) => correct({ ...changes, ...answer }, role, file));
  }

  /** Show the study that `request` gives, or its refusal, which `retry` may answer. Requests take turns. */
  async function revise(request, changes, retry) {
    for (const part of [page.review, page.files]) part.setAttribute("aria-busy", "true");
    const mine = (reading = Promise.resolve(reading).then(() => read(request)));
    const refusal = await mine;
    if (reading !== mine || signal.aborted) return;
    reading = null;
    for (const part of [page.review, page.files]) part.removeAttribute("aria-busy");
    show();
    fill(page.status, refusal && refusal.name !== "AbortError" && refusalCard(page, refusal, changes, retry));
  }

  /** Resolves to the refusal, if there is one. */
  async function read(request) {
    fill(page.status, loading("Reading the files again…"));
    try {
      study = await request();
    } catch (refusal) {
      return refusal;
    }
  }

  page.root.onclick = ({ target }) => {
    const role = target.dataset.add;
    if (!role) return;
    page.picker.value = "";
    page.picker.onchange = () => correct({}, role, page.picker.files[0]);
    page.picker.click();
  };
  showName(study.name);
  fill(page.actions, renameAndDelete("study", study, showName, () => go("/", { replace: true })));
  show();
  loadPlotly();
}

/** A rerun takes the study as it is read now. Say so if that differs from `then`, the review of the earlier run. */
function changedSince(then, now, correct) {
  const differs = (key) => JSON.stringify(then[key]) !== JSON.stringify(now[key]);
  if (!["options", "samples", "labels", "n_subjects", "n_genes", "corner", "pca"].some(differs)) return null;
  const unset = (value) => (Array.isArray(value) ? [] : typeof value === "object" ? {} : null);
  const cleared = Object.fromEntries(Object.entries(now.given).map(([name, value]) => [name, unset(value)]));
  const said =
    `This study has changed since the run that you are repeating, which had ${count(then.n_samples, "sample")}, ${count(then.n_genes, "gene")} and the label “${then.label}”. ` +
    "A new run takes the study as it is shown below.";
  const restore = differs("given") && button("Go back to that run’s corrections", () => correct({ ...cleared, ...then.given }));
  return h("div", { class: "notice warn row" }, h("p", { class: "grow" }, said), restore);
}

function formOf(changes, role, file) {
  const form = new FormData();
  form.append("options", JSON.stringify(changes));
  form.append(role, file);
  return form;
}

function refusalCard(page, refusal, changes, retry) {
  const isQuestion = retry && refusal.body?.choices?.length > 0 && changes[refusal.body.option] == null;
  const card = isQuestion ? question(page, refusal.body, retry) : h("div", { class: "card" }, h("h2", {}, "Nothing was changed"), problem(refusal));
  card.append(h("div", { class: "row end" }, button("Close", () => card.remove())));
  return card;
}

/** What the files leave open, as a form whose answer is a reading option. */
function question(page, { detail, option, choices }, answered) {
  const field = JSON.parse(page.review.dataset.fields)[option];
  const input = choices.length
    ? h("select", { required: true }, options([["", "Choose…"], ...choices.map((choice) => [choice, field?.choices.includes(choice) ? choice.replaceAll("-", " ") : choice])]))
    : h("input", { required: true });
  const onsubmit = (event) => {
    event.preventDefault();
    answered({ [option]: field.kind === "list" ? [input.value] : input.value });
  };
  const answer = h("div", { class: "row" }, h("label", { class: "field grow" }, field?.title, input), h("button", { class: "primary by-field" }, "Read the files this way"));
  return h(
    "form",
    { class: "card", onsubmit },
    h("h2", {}, "A question about your files"),
    h("p", { class: "notice warn", role: "alert" }, detail),
    field && field.kind !== "mapping" && [answer, h("small", {}, field.help)],
  );
}
