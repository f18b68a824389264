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
  let reading = null; // the last correction, while it is under way
  const updateSettings = showSettings(page, earlier, () => reading, signal);

  function showName(name) {
    page.name.textContent = name;
    setTitle(name);
  }

  function show() {
    fill(page.files, facts(Object.entries(FILES).map(([role, title]) => study.files[role]?.length > 0 && [title, study.files[role].join(", ")])));
    page.jobs.hidden = Boolean(study.question);
    if (study.question) return fill(page.review, question(page, study.question, correct));
    keepingFocus(() => showReview(page.review, study, correct, signal));
    updateSettings(study);
  }

  /** Read the study again with `changes`, and with one more `file` in the given `role`. Corrections take turns. */
  async function correct(changes, role, file) {
    page.review.setAttribute("aria-busy", "true");
    const mine = (reading = Promise.resolve(reading).then(() => read(changes, role, file)));
    const refusal = await mine;
    if (reading !== mine || signal.aborted) return;
    reading = null;
    page.review.removeAttribute("aria-busy");
    show();
    const retry = (answer) => correct({ ...changes, ...answer }, role, file);
    fill(page.status, refusal && refusal.name !== "AbortError" && refusalCard(page, refusal, changes, retry));
  }

  /** Resolves to the refusal, if there is one. */
  async function read(changes, role, file) {
    fill(page.status, loading("Reading the files again…"));
    try {
      if (file) study = await send(`${path}/files`, formOf(changes, role, file), page.status, "Reading the files…", signal);
      else study = await patch(path, { options: changes }, signal);
    } catch (refusal) {
      return refusal;
    }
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

function refusalCard(page, refusal, changes, retry) {
  const isQuestion = refusal.body?.choices?.length > 0 && changes[refusal.body.option] == null;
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
