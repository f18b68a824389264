// Corrections to the label: dropping and merging classes, keeping some samples, assigning labels by hand.

import { button, fill, fillOrHide, h, meter, options } from "./dom.js";
import { count, whole } from "./format.js";
import { Table } from "./table.js";

const MOST_ROWS = 500;

const own = (record, key) => (Object.hasOwn(record, key) ? record[key] : undefined);

export function showClasses(form, { file_classes, quantity, colours, options: { drop, merge } }, correct) {
  const rows = Object.entries(file_classes).map(([name, samples], k) => ({
    name,
    samples,
    tick: h("input", { type: "checkbox", id: `use-${k}`, checked: !drop.includes(name), onchange: () => form.requestSubmit() }),
    rename: h("input", { id: `rename-${k}`, value: own(merge, name), placeholder: name, "aria-label": `New name for ${name}` }),
  }));
  const most = Math.max(...rows.map((row) => row.samples));
  const colour = ({ name }) => (!drop.includes(name) && own(colours, own(merge, name) ?? name)) || "var(--edge)";
  const columns = [
    { title: "Class", value: (row) => row.name, show: (row) => h("label", { class: "check" }, row.tick, row.name) },
    { title: "Samples", number: true, value: (row) => row.samples, show: (row) => [whole(row.samples), meter(row.samples / most, colour(row))] },
    { title: "Call it", value: (row) => row.rename.value, show: (row) => row.rename },
  ];
  form.hidden = Boolean(quantity) || !rows.length;
  form.prepend(new Table("Classes", columns, rows).element);
  form.onsubmit = (event) => {
    event.preventDefault();
    const names = rows.map((row) => [row.name, row.rename.value.trim()]).filter(([, name]) => name);
    correct({ drop: rows.filter((row) => !row.tick.checked).map((row) => row.name), merge: Object.fromEntries(names) });
  };
}

export function showKeep(page, { columns, options: { keep } }, correct) {
  const usable = columns.filter((column) => column.distinct > 1);
  page.keepFold.hidden = !usable.length && !Object.keys(keep).length;
  page.keepFold.open = Object.keys(keep).length > 0;

  function keepOnly(name, values) {
    const filters = [...Object.entries(keep).filter(([other]) => other !== name), [name, values]];
    correct({ keep: Object.fromEntries(filters.filter(([, kept]) => kept.length)) });
  }

  function filter({ name, counts, distinct }) {
    const kept = own(keep, name);
    const tick = ([value, samples]) =>
      h("label", { class: "check" }, h("input", { type: "checkbox", value, checked: kept?.includes(value) }), `${value} (${whole(samples)})`);
    const onsubmit = (event) => {
      event.preventDefault();
      keepOnly(name, [...event.target.querySelectorAll(":checked")].map((box) => box.value));
    };
    const listed = Object.entries(counts);
    return h(
      "form",
      { class: "stack tight", onsubmit },
      h("fieldset", {}, h("legend", {}, `Keep the samples whose ${name} is`), h("div", { class: "checks" }, listed.map(tick))),
      listed.length < distinct && h("small", {}, `These are the commonest ${listed.length} of ${count(distinct, "value")}.`),
      h("div", { class: "row" }, h("button", {}, "Keep these"), kept && button("Keep all", () => keepOnly(name, []), { class: "quiet" })),
    );
  }

  const fresh = h("div");
  const unused = usable.filter(({ name }) => !own(keep, name));
  const onchange = ({ target }) => fillOrHide(fresh, target.value && filter(unused.find(({ name }) => name === target.value)));
  const picker = h("select", { onchange }, options([["", "Choose a column"], ...unused.map(({ name }) => [name, name])]));
  fresh.hidden = true;
  fill(page.keep, columns.filter(({ name }) => own(keep, name)).map(filter), h("label", { class: "row small" }, "By column", picker), fresh);
}

export function showAssign(page, study, correct) {
  const { containing, all, give, forget } = page.assign.elements;
  const assigned = new Map(Object.entries(study.options.assign));
  const current = new Map(study.samples.map((sample, i) => [sample, study.labels?.[i]]));
  const matching = () => study.file_samples.filter((sample) => sample.toLowerCase().includes(containing.value.toLowerCase()));
  const assign = (sample, label) => (label.trim() ? assigned.set(sample, label.trim()) : assigned.delete(sample));

  function list() {
    const input = (sample) =>
      h("input", { value: assigned.get(sample), placeholder: current.get(sample), list: "known-labels", "aria-label": `Label of ${sample}`, oninput: ({ target }) => assign(sample, target.value) });
    const columns = [
      { title: "Sample", value: (sample) => sample },
      { title: "Label", value: (sample) => String(assigned.get(sample) ?? current.get(sample) ?? ""), show: input },
    ];
    const samples = matching();
    const more = samples.length > MOST_ROWS && h("small", {}, `The first ${MOST_ROWS} of ${whole(samples.length)} are listed; “Give it to those shown” labels them all.`);
    fill(page.assign.querySelector("[data-samples]"), new Table("Samples to label", columns, samples.slice(0, MOST_ROWS), { empty: "No sample’s name has that." }).element, more);
  }

  fill(page.assign.querySelector("datalist"), options(Object.keys(study.file_classes).map((name) => [name, name])));
  page.assignFold.ontoggle = containing.oninput = list;
  page.assignFold.open = study.labels === null && !study.label_choices.length;
  give.onclick = () => {
    for (const sample of matching()) assign(sample, all.value);
    list();
  };
  // Enter in the two boxes above the list must not apply labels that are half made.
  containing.onkeydown = all.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    if (event.target === all) give.click();
  };
  forget.hidden = !assigned.size;
  forget.onclick = () => correct({ assign: {} });
  page.assign.onsubmit = (event) => {
    event.preventDefault();
    correct({ assign: Object.fromEntries(assigned) });
  };
}
