// Two runs next to each other, with the genes that they share.

import { get } from "./api.js";
import { facts, fill, h, mount, setTitle } from "./dom.js";
import { settingsLine } from "./runs.js";
import { tableCard } from "./tables.js";

export async function showSideBySide(main, [id, other], signal) {
  const [overlap, ...columns] = await Promise.all([get(`/runs/${id}/overlap/${other}`, signal), column(id, signal), column(other, signal)]);
  const page = mount(main, "side-by-side");
  setTitle("Side by side");
  fill(page.runs, columns);
  page.sentence.textContent = overlap.sentence;
  fill(page.shared, tableCard(overlap.shared));
  fill(page.own, tableCard(overlap.only_here), tableCard(overlap.only_there));
}

async function column(id, signal) {
  const [run, result] = await Promise.all([get(`/runs/${id}`, signal), get(`/runs/${id}/result`, signal)]);
  const fact = ({ label, value, detail }) => [label, [h("strong", {}, value), " ", h("small", {}, detail)]];
  return h(
    "section",
    { class: `card verdict ${result.verdict.tone}` },
    h("div", { class: "stack tight" }, h("h2", {}, h("a", { href: `/runs/${id}` }, run.name)), h("small", {}, `${run.dataset_name} · ${settingsLine(run)}`)),
    h("p", {}, result.verdict.headline),
    facts(result.facts.map(fact)),
  );
}
