// The forms that start a run or a comparison, each with its time estimate.

import { post } from "./api.js";
import { debounced, fill, options, problem } from "./dom.js";
import { count, duration } from "./format.js";
import { go } from "./router.js";

const ROUTES = { analysis: "/runs", comparison: "/comparisons" };

function valuesOf(form) {
  const given = [...form.elements].filter((input) => input.name && input.value !== "");
  const value = (input) => ({ checkbox: input.checked, number: input.valueAsNumber })[input.type] ?? input.value;
  return Object.fromEntries(given.map((input) => [input.name, value(input)]));
}

function setValues(form, values) {
  const folded = form.querySelector("details");
  for (const input of form.querySelectorAll("[name]")) {
    const property = input.type === "checkbox" ? "checked" : "value";
    const usual = input[property];
    input[property] = values[input.name] ?? "";
    if (input[property] !== usual && folded.contains(input)) folded.open = true;
  }
}

/**
 * The forms start from the settings of `earlier`, a run, if there is one. `correction()` waits for a correction
 * that is under way, and gives its refusal if it has one. Gives the function to call with each new reading of the study.
 */
export function showSettings(page, earlier, correction, signal) {
  const switches = [...page.jobs.querySelectorAll(".switch button")];
  let kind, study, asked;
  const request = () => ({ dataset_id: study.id, kind, ...valuesOf(page[kind]) });
  const part = (name) => page[kind].querySelector(`[data-${name}]`);

  const estimate = debounced(async () => {
    if (!study || signal.aborted || page[kind].querySelector(":invalid")) return;
    const mine = (asked = Symbol());
    const answer = study.labels === null ? new Error("Choose what to predict first.") : await post("/estimates", request(), signal).catch((error) => error);
    if (asked !== mine) return;
    fill(part("status"), answer instanceof Error && problem(answer));
    fill(part("estimate"), answer instanceof Error ? null : estimateText(answer));
  }, 120);

  function switchTo(chosen) {
    kind = chosen;
    for (const each of switches) {
      each.setAttribute("aria-pressed", each.value === kind);
      page[each.value].hidden = each.value !== kind;
    }
    estimate();
  }

  async function start(event) {
    event.preventDefault();
    const starter = page[kind].querySelector("button.primary");
    starter.disabled = true;
    try {
      if (!(await correction())) go(`/runs/${(await post(ROUTES[kind], request(), signal)).id}`);
    } catch (error) {
      fill(part("status"), problem(error));
    }
    starter.disabled = false;
  }

  for (const each of switches) {
    const form = page[each.value];
    each.onclick = () => switchTo(each.value);
    form.oninput = estimate;
    form.onsubmit = start;
    // A field that is folded away cannot show the browser's complaint about it.
    form.querySelector("details").addEventListener("invalid", ({ currentTarget }) => (currentTarget.open = true), true);
  }
  if (earlier) setValues(page[earlier.kind], earlier.settings);
  const { methods, tong } = page.comparison.elements;
  methods.onchange = () => (tong.closest(".field").hidden = methods.value === "all"); // which includes it
  methods.onchange();
  switchTo(earlier?.kind ?? "analysis");

  return (reading) => {
    const { up } = page.analysis.elements;
    const chosen = study ? up.value : earlier?.settings.up;
    study = reading;
    const classes = Object.keys(study.classes ?? {});
    fill(up, options([["", "Choose for me"], ...classes.map((name) => [name, name])], chosen));
    up.closest(".field").hidden = !classes.length;
    estimate();
  };
}

const estimateText = ({ seconds, workers }) =>
  workers ? `About ${duration(seconds)} on ${count(workers, "worker")}` : "No worker is alive: the run would wait for one.";
