// Over-representation of the selected genes in the user's gene sets.

import { h } from "./dom.js";
import { fixed, probability } from "./format.js";
import { showStored } from "./stored.js";
import { Table } from "./table.js";

const SHOWN = 200;

const COLUMNS = [
  { title: "Gene set", key: "set", value: (row) => row.name, show: (row) => row.name.split(/(?<=_)/).map((word) => [word, h("wbr")]) },
  { title: "Selected", help: "Selected genes in the set, of its analysed genes", number: true, value: (row) => row.overlap, show: (row) => `${row.overlap} of ${row.size}` },
  { title: "Fold", help: "How many times more than chance would give", number: true, value: (row) => row.fold, show: (row) => fixed(row.fold, 1) },
  { title: "p", help: "Hypergeometric test", number: true, ascending: true, value: (row) => row.p_value, show: (row) => probability(row.p_value) },
  { title: "q", help: "Benjamini-Hochberg", number: true, ascending: true, value: (row) => row.q_value, show: (row) => probability(row.q_value) },
  { title: "Genes", key: "genes", value: (row) => row.genes.join(", "), show: (row) => h("small", {}, row.genes.join(", ")) },
];

function describe({ summary, pathways }) {
  const hit = pathways.filter((pathway) => pathway.overlap > 0);
  return [
    h("p", {}, summary),
    new Table("Gene sets", COLUMNS, hit.slice(0, SHOWN), { empty: "No set holds a selected gene." }).element,
    hit.length > SHOWN && h("small", {}, `These are the first ${SHOWN} sets; the download has all of them.`),
  ];
}

export const showPathways = (section, run, signal) =>
  showStored(section, `${run}/pathways`, { file: "pathways.csv", working: "Testing the gene sets…", describe }, signal);
