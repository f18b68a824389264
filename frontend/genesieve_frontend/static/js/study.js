// A study's page: its review and files on one side, and the settings of a run on the other.

import { get, patch } from "./api.js";
import { button, facts, fill, h, keepingFocus, loading, mount, options, problem, setTitle } from "./dom.js";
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
  let [study, earlier] = await Promise.all([get(path, signal), like && get(`/runs/${like}`, signal).catch(() => null)]);
  const page = mount(main, "study");
  let reading = Promise.resolve(true);
  const updateSettings = showSettings(page, earlier, () => reading, signal);

  function showName(name) {
    page.name.textContent = name;
    setTitle(name);
  }

  function show() {
    fill(page.files, facts(Object.entries(study.files).map(([role, names]) => names.length > 0 && [FILES[role], names.join(", ")])));
    page.jobs.hidden = Boolean(study.question);
    if (study.question) return fill(page.review, question(page, study.question, (answer) => correct(answer)));
    keepingFocus(() => showReview(page.review, study, correct, signal));
    updateSettings(study);
  }

  /** Read the study again with `changes`, and with one more `file` in the given `role`. Resolves to whether it could. */
  async function read(changes, role, file) {
    let refusal;
    page.review.setAttribute("aria-busy", "true");
    fill(page.status, loading("Reading the files again…"));
    try {
      study = await (file ? send(`${path}/files`, formOf(changes, role, file), page.status, "Reading the files…", signal) : patch(path, { options: changes }, signal));
    } catch (error) {
      signal.throwIfAborted();
      if (error.name !== "AbortError") refusal = error;
    }
    page.review.removeAttribute("aria-busy");
    show();
    const answerable = refusal?.body?.choices?.length > 0 && !(refusal.body.option in changes);
    const retry = (answer) => correct({ ...changes, ...answer }, role, file);
    const said = refusal && (answerable ? question(page, refusal.body, retry) : h("div", { class: "card" }, h("h2", {}, "Nothing was changed"), problem(refusal)));
    said?.append(h("div", { class: "row end" }, button("Close", () => fill(page.status))));
    fill(page.status, said);
    return !refusal;
  }

  // Corrections take turns. One that is a function is made from the options as they are by then.
  function correct(changes, role, file) {
    reading = reading.then(() => read(typeof changes === "function" ? changes(study.options) : changes, role, file));
    const mine = reading;
    mine.then(() => reading === mine && (reading = Promise.resolve(true)));
  }

  page.add.onclick = ({ target: { value: role } }) => {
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

function formOf(changes, role, file) {
  const form = new FormData();
  form.append("options", JSON.stringify(changes));
  form.append(role, file);
  return form;
}

/** What the files leave open, as a form whose answer is a reading option. */
function question(page, { detail, option, choices }, answered) {
  const field = JSON.parse(page.review.dataset.fields)[option];
  const input = choices.length
    ? h("select", { required: true }, options([["", "Choose…"], ...choices.map((choice) => [choice, choice])]))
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
