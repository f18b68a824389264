// Two runs next to each other, with the genes that they share.

import { get } from "./api.js";
import { facts, fill, h, mount, setTitle } from "./dom.js";
import { moment } from "./format.js";
import { settingsLine } from "./runs.js";
import { tableCard } from "./tables.js";

export async function showSideBySide(main, [id, other], signal) {
  const [overlap, ...columns] = await Promise.all([get(`/runs/${id}/overlap/${other}`, signal), column(id, "This run", signal), column(other, "The other run", signal)]);
  const page = mount(main, "side-by-side");
  setTitle("Side by side");
  fill(page.runs, columns);
  page.sentence.textContent = overlap.sentence;
  fill(page.tables, [overlap.shared, overlap.only_here, overlap.only_there].map((table) => tableCard(table)));
}

async function column(id, role, signal) {
  const [run, result] = await Promise.all([get(`/runs/${id}`, signal), get(`/runs/${id}/result`, signal)]);
  const fact = ({ label, value, detail }) => [label, [h("strong", {}, value), " ", h("small", {}, detail)]];
  return h(
    "section",
    { class: `card verdict ${result.verdict.tone}` },
    h("div", { class: "stack tight" }, h("h2", {}, `${role}: `, h("a", { href: `/runs/${id}` }, run.name)), h("small", {}, `${run.dataset_name} · ${settingsLine(run)} · ${moment(run.created)}`)),
    h("p", {}, result.verdict.headline),
    result.verdict.warnings.map((warning) => h("p", { class: "notice warn" }, warning)),
    facts(result.facts.map(fact)),
  );
}
