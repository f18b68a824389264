// The tables and tiles that the server describes: it says what they hold, and this draws them.

import { badge, button, h, tile } from "./dom.js";
import { amount, fixed, percent } from "./format.js";
import { Table } from "./table.js";

const FORMATS = {
  text: (value) => h("span", { class: "clipped", title: value.length > 16 && value }, value),
  integer: String,
  decimal: (value) => fixed(value, 3),
  amount,
  p_value: (value) => (value < 0.001 ? "< 0.001" : fixed(value, 3)),
  percent,
  flag: (value, column) => value && badge(column.title.toLowerCase(), "good"),
};

/** A table whose gene or sample column, if it has one, is linked through `chosen`. */
export function describedTable({ title, columns, rows }, chosen, empty) {
  const linked = chosen && columns.find(({ key }) => key === "gene" || key === "sample")?.key;
  const column = (described) => ({
    key: described.key,
    title: described.title,
    help: described.help,
    number: !["text", "flag"].includes(described.format),
    ascending: described.key === "rank",
    flexible: described.key === "description",
    value: (row) => row[described.key],
    show(row) {
      const value = row[described.key];
      const shown = value == null ? "–" : FORMATS[described.format](value, described);
      return described.key === linked ? button(shown, null, { class: "link" }) : shown;
    },
  });
  const rowAttributes = (row) => (linked ? chosen.marks(linked, row[linked]) : {});
  return new Table(title, columns.map(column), rows, { rowAttributes, empty });
}

export const tableCard = (table, chosen) =>
  h(
    "section",
    { class: table.columns.length > 4 || table.columns.some(({ key }) => key === "description" || key === "sample") ? "card wide" : "card" },
    h("div", { class: "stack tight" }, h("h3", {}, table.title), table.caption && h("small", {}, table.caption)),
    table.rows.length ? describedTable(table, chosen).element : h("p", { class: "muted" }, "None."),
  );

export const tiles = (facts) => facts.map(({ label, value, detail }) => tile(label, value, detail));
