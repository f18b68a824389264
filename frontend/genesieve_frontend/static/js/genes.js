// The gene table with its search, and the card of the chosen gene.

import { get, query } from "./api.js";
import { copy } from "./dialogs.js";
import { badge, button, debounced, facts, fill, h, showWhenReady, tile } from "./dom.js";
import { figureCard } from "./figure.js";
import { count, fixed } from "./format.js";
import { pasteable, Table } from "./table.js";
import { describedTable } from "./tables.js";

const FATES = { selected: "Selected", represented: "Represented", filtered: "Filtered out", dropped: "Dropped" };

const MOST_MATCHES = 20; // that the server answers with

const fateBadge = ({ fate }) => badge(FATES[fate], fate === "selected" ? "good" : "");

const nameOf = ({ gene, symbol }) => symbol || gene;

const aboutOf = ({ gene, symbol, description }) => [symbol && symbol !== gene && gene, description].filter(Boolean).join(" · ");

const FATE_COLUMNS = [
  { title: "Gene", value: nameOf, show: (row) => [button(nameOf(row), null, { class: "link" }), " ", h("small", {}, aboutOf(row))] },
  { title: "Fate", value: (row) => row.fate, show: fateBadge },
  { title: "Why", value: (row) => row.sentence, flexible: true },
];

export function showGenes(page, path, main, chosen, signal) {
  const table = describedTable(main, chosen, "No selected gene matches.");
  fill(page.table, table.element);

  function filter() {
    const words = page.search.value.trim().toLowerCase();
    const named = (row) => [row.gene, row.symbol, row.description].some((name) => name?.toLowerCase().includes(words));
    const matches = (row) => named(row) || ` ${row.marker.toLowerCase()} `.includes(` ${words} `);
    table.show(main.rows.filter((row) => matches(row) && (row.core || !page.core.checked)));
    page.shown.textContent = `${table.rows.length} of ${count(main.rows.length, "gene")}`;
  }

  async function others() {
    const words = page.search.value.trim();
    if (!words) return null;
    const found = await get(query(`${path}/genes`, { q: words }), signal);
    const rest = found.filter((each) => each.fate !== "selected");
    if (!found.length && !table.rows.length) return h("p", { class: "muted" }, `No gene of the upload matches “${words}”.`);
    const unlisted = new Table("Genes that are not in the list", FATE_COLUMNS, rest, { rowAttributes: (row) => chosen.marks("gene", row.gene) });
    const more = found.length === MOST_MATCHES && h("small", {}, "Only the closest matches are shown: type more to find others.");
    return [rest.length > 0 && [h("h3", {}, "Not in the list"), unlisted.element], more];
  }

  const search = debounced(() => showWhenReady(page.fates, others));
  page.search.oninput = () => {
    filter();
    search();
  };
  page.core.onchange = filter;
  page.copyIds.onclick = () => copy(table.rows.map((row) => pasteable(row.gene)).join("\n"), count(table.rows.length, "gene id"));
  page.copyTable.onclick = () => copy(table.text(), "the table");
  filter();
}

/** The card stands beside the page and starts on the best gene; on a narrow screen it slides over it when asked. */
export function showCard(page, path, first, chosen, signal) {
  let opener;
  const show = (id) => showWhenReady(page.gene, async () => card(await get(query(`${path}/gene`, { id }), signal), chosen));
  const close = () => {
    page.card.classList.remove("open");
    opener?.focus({ preventScroll: true });
  };
  chosen.on("gene", (id) => {
    if (!page.card.contains(document.activeElement)) opener = document.activeElement;
    page.card.classList.add("open");
    page.card.scrollTop = 0;
    if (page.close.checkVisibility()) page.close.focus();
    show(id);
  });
  page.close.onclick = close;
  addEventListener("keydown", (event) => event.key === "Escape" && close(), { signal });
  if (first) show(first.gene);
}

function card(gene, chosen) {
  const standIn = (each) => button([nameOf(each), h("small", {}, fixed(each.correlation))], null, chosen.marks("gene", each.gene));
  const ncbi = h("a", { href: gene.ncbi, target: "_blank", rel: "noreferrer", class: "small", title: "Look it up at NCBI, in a new tab" }, "NCBI");
  const explained = gene.facts.filter(({ detail }) => detail).map(({ label, detail }) => [label, detail]);
  return [
    h(
      "div",
      { class: "stack tight" },
      h("div", { class: "row" }, h("h2", {}, nameOf(gene)), fateBadge(gene), h("span", { class: "grow" }), ncbi),
      h("small", {}, aboutOf(gene)),
    ),
    h("p", { class: "small" }, gene.sentence),
    gene.represented_by && button("Open the gene that represents it", null, { class: "link", "data-gene": gene.represented_by }),
    gene.facts.length > 0 && h("dl", { class: "tiles" }, gene.facts.map(({ label, value }) => tile(label, value))),
    explained.length > 0 && h("details", {}, h("summary", {}, "What these mean"), facts(explained)),
    gene.figures.map((figure) => figureCard(figure, { chosen })),
    gene.stand_ins.length > 0 && [
      h("div", { class: "stack tight" }, h("h3", {}, "Stand-ins"), h("small", {}, "Genes that it represents, with their correlation.")),
      h("div", { class: "chips" }, gene.stand_ins.map(standIn)),
    ],
  ];
}
