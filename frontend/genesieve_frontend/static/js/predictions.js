// The panel on new samples.

import { badge, fill, h, items, meter, options, swatch, tile } from "./dom.js";
import { chosenFiles } from "./folders.js";
import { amount, fixed, percent } from "./format.js";
import { showStored } from "./stored.js";
import { plainTable, Table } from "./table.js";

export function showPredictions(section, run, classes, signal) {
  const colours = new Map(classes.map(({ name, colour }) => [name, colour]));
  const metrics = JSON.parse(section.querySelector("[data-metrics]").dataset.metrics);
  const describe = (prediction) => describePrediction(prediction, colours, metrics);
  const questions = section.querySelector("[data-questions]");
  // The answers belong to the files that raised the questions.
  for (const input of section.querySelectorAll("[type=file]")) input.onchange = () => fill(questions);
  section.querySelector("form").onreset = () => fill(questions);
  section.querySelector("[data-folder]").onclick = () => chooseFolder(section.querySelector("[name=matrix]"));
  const onRefusal = ({ option, choices }, form) => option && !form.elements[option] && questions.append(question(option, choices));
  showStored(section, `${run}/predictions`, { file: "predictions.csv", working: "Predicting…", describe, onRefusal }, signal);
}

/** Put a folder's files into a file input, which cannot take both files and folders itself. */
function chooseFolder(input) {
  const picker = Object.assign(h("input", { type: "file" }), { webkitdirectory: true });
  picker.onchange = () => {
    const chosen = new DataTransfer();
    for (const file of chosenFiles(picker)) chosen.items.add(file);
    input.files = chosen.files;
    input.onchange();
  };
  picker.click();
}

function question(option, choices) {
  if (option === "fill_missing") {
    const tick = h("input", { type: "checkbox", name: option, value: "true" });
    return h("label", { class: "check" }, tick, "Predict anyway, with the missing genes at their mean in the training samples");
  }
  if (!choices?.length) return "";
  return h("label", { class: "field" }, `Choose the ${option}`, h("select", { name: option }, options(choices.map((choice) => [choice, choice]))));
}

function describePrediction({ summary: [verdict, ...rest], outcome, names, samples, validation, notes }, colours, metrics) {
  const isClasses = outcome === "classes";
  const value = (said) => (isClasses ? [colours.has(said) && swatch(colours.get(said)), said] : amount(said));
  const chance = (name, k) => ({
    title: `Probability of ${name}`,
    number: true,
    value: (row) => row.probabilities?.[k],
    show: (row) => row.predicted != null && [percent(row.probabilities[k]), names.length < 5 && meter(row.probabilities[k], colours.get(name))],
  });
  const wrong = (row) => isClasses && row.label && row.predicted != null && row.label !== row.predicted;
  const columns = [
    { title: "Sample", value: (row) => row.sample },
    { title: "Predicted", number: !isClasses, value: (row) => row.predicted, show: (row) => (row.predicted == null ? badge("not scored", "bad") : value(row.predicted)) },
    validation && { title: "Label", number: !isClasses, value: (row) => row.label, show: (row) => [value(row.label), " ", wrong(row) && badge("differs", "warn")] },
    ...(isClasses ? names.map(chance) : []),
    samples.some((row) => row.note) && { title: "Note", value: (row) => row.note, show: (row) => h("small", {}, row.note) },
  ];
  const confusion = validation?.confusion?.map((counts, k) => [value(names[k]), ...counts]);
  const scores = metrics.filter(([key]) => Number.isFinite(validation?.metrics[key])).map(([key, title]) => tile(title, (isClasses ? fixed : amount)(validation.metrics[key])));
  return [
    h("div", { class: "stack tight" }, h("h3", {}, verdict), h("p", {}, rest.join(" "))),
    notes.length > 0 && h("ul", { class: "notice" }, items(notes)),
    scores.length > 0 && h("dl", { class: "tiles scores" }, scores),
    confusion && plainTable("Labels against predictions", ["Label", ...names.map((name) => `Predicted ${name}`)], confusion),
    new Table("Predictions", columns, samples).element,
  ];
}
