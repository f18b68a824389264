// The study as it was read, and every correction. A correction is a change to the engine's ReadOptions.

import { button, fill, fillOrHide, h, items, mount, options, tile } from "./dom.js";
import { fetchedCard } from "./figure.js";
import { count, fixed, whole } from "./format.js";
import { showAssign, showClasses, showKeep } from "./labels.js";
import { plainTable } from "./table.js";

const SCALES = { counts: "Counts", intensities: "Intensities", logged: "Logged" };
const MOST_NAMES = 200;

/** `correct(changes)` reads the study again with them. */
export function showReview(parent, study, correct, signal) {
  const page = mount(parent, "review");
  fill(page.tiles, summary(study));
  fillOrHide(page.notes, items(study.notes));
  page.unlabelled.hidden = study.labels !== null;
  showChoices(parent, study, correct);
  showClasses(page.classes, study, correct);
  showKeep(page, study, correct);
  showAssign(page, study, correct);
  fillOrHide(page.pca, study.pca && fetchedCard([{ path: `/datasets/${study.id}/pca` }], { signal }));
  fill(page.corner, corner(study.corner));
  fillOrHide(page.aside, setAside(study, correct), leftOut(study));
  page.exclude.onsubmit = (event) => {
    event.preventDefault();
    correct({ exclude: [...study.options.exclude, page.exclude.elements.id.value.trim()] });
  };
}

function summary(study) {
  const { classes, quantity, n_subjects, n_samples } = study;
  const unusable = study.constant_genes + study.mostly_missing_genes;
  const outcome = classes ? count(Object.keys(classes).length, "class", "classes") : quantity ? "A quantity" : "None yet";
  return [
    tile("Samples", whole(n_samples), n_subjects < n_samples && `from ${count(n_subjects, "subject")}`),
    tile("Genes", whole(study.n_genes), unusable > 0 && `${whole(unusable)} constant or mostly missing, to be dropped`),
    tile("Label", outcome, quantity ? `${study.label}: ${fixed(quantity.minimum)} to ${fixed(quantity.maximum)}` : study.label && `from “${study.label}”`),
    tile("Scale", SCALES[study.scale], [study.given.scale ? "as you set it" : "guessed", study.missing_values > 0 && `; ${count(study.missing_values, "value")} missing`]),
  ];
}

function showChoices(parent, study, correct) {
  const { columns, options: now } = study;
  const names = (wanted) => columns.filter(wanted).map((column) => column.name);
  const grouping = names((column) => column.kind !== "constant" && column.name !== now.label);
  const choices = {
    label: [...study.label_choices, ...names((column) => column.kind !== "constant")],
    subject: grouping,
    batch: grouping,
    worksheet: study.worksheets,
    measure: study.measures,
  };
  const relevant = {
    outcome: study.labels?.every((label) => Number.isFinite(Number(label))),
    worksheet: study.worksheets.length > 1,
    measure: study.measures.length > 1,
    decimal: study.given.decimal,
    codes: study.given.codes,
  };
  for (const field of parent.querySelectorAll("[data-field]")) {
    const select = field.querySelector("select");
    const { name } = select;
    const listed = new Set([...(choices[name] ?? []), name in choices && now[name]].filter(Boolean));
    if (name === "label" && now.label) select.replaceChildren();
    select.append(...options([...listed].map((choice) => [choice, choice])));
    select.value = now[name] ?? "";
    field.hidden = name in relevant && !relevant[name];
    // What was said about one label's classes does not hold for another's.
    const forgotten = name === "label" ? { outcome: null, drop: [], merge: {} } : {};
    select.onchange = () => correct({ ...forgotten, [name]: name === "batch" ? select.value || null : select.value });
  }
}

function corner({ samples, genes, values }) {
  const row = (sample, i) => [sample, ...values[i].map((value) => (value === null ? "missing" : String(+value.toPrecision(6))))];
  const short = (name) => h("span", { class: "clipped", title: name }, name);
  return h("div", { class: "dense corner" }, plainTable("The first samples and genes", ["Sample", ...genes.map(short)], samples.map(row)));
}

function setAside({ set_aside, options: { include, exclude } }, correct) {
  const without = (names, name) => names.filter((other) => other !== name);
  const line = (name, reason, action, changes) =>
    h("li", {}, h("strong", {}, name), h("small", { class: "grow" }, reason), action && button(action, () => correct(changes), { class: "quiet", "aria-label": `${action}: ${name}` }));
  const guessed = set_aside.filter(({ name }) => !exclude.includes(name));
  const lines = [
    ...exclude.map((name) => line(name, "You set it aside.", "Take it back", { exclude: without(exclude, name) })),
    ...include.map((name) => line(name, "You took it as expression values.", "Set it aside", { include: without(include, name) })),
    ...guessed.slice(0, MOST_NAMES).map(({ name, reason, numeric }) => line(name, reason, numeric && "Take it as values", { include: [...include, name] })),
  ];
  const title = `Set aside or taken back (${whole(exclude.length + include.length + guessed.length)})`;
  return lines.length > 0 && h("details", { open: lines.length <= 5, id: "set-aside" }, h("summary", {}, title), h("ul", { class: "lines small" }, lines));
}

function leftOut({ left_out, unmatched }) {
  const groups = Object.entries(left_out).map(([reason, samples]) => [`${count(samples.length, "sample")} left out: ${reason}`, samples]);
  if (unmatched.length) groups.push([`${count(unmatched.length, "name")} in the sheet that the matrix lacks`, unmatched]);
  return groups.map(([title, names]) => h("details", {}, h("summary", {}, title), h("p", { class: "small muted" }, names.join(", "))));
}
