// A table that sorts by any column.

import { button, fill, h } from "./dom.js";

const collator = new Intl.Collator("en", { numeric: true });
const compare = (a, b) => (typeof a === "string" ? collator.compare(a, b ?? "") : (a ?? -Infinity) - (b ?? -Infinity));

/**
 * A column is {title, value(row), show?(row), key?, help?, number?, ascending?, flexible?}: `value` sorts and copies,
 * and `show` draws. Numbers align right and sort largest first, unless `ascending`.
 * A flexible column takes the width that the others leave.
 */
export class Table {
  constructor(label, columns, rows, { rowAttributes = () => ({}), empty = "Nothing to show." } = {}) {
    Object.assign(this, { columns: columns.filter(Boolean), rowAttributes, empty, body: h("tbody") });
    this.headers = this.columns.map((column) =>
      h("th", { scope: "col", ...styled(column), title: column.help }, button(column.title, () => this.sortBy(column))),
    );
    const table = h("table", {}, h("thead", {}, h("tr", {}, this.headers)), this.body);
    this.element = scroller(label, table);
    this.show(rows);
  }

  sortBy(column) {
    this.sign = column === this.sorted ? -this.sign : column.number && !column.ascending ? -1 : 1;
    this.sorted = column;
    for (const header of this.headers) header.removeAttribute("aria-sort");
    this.headers[this.columns.indexOf(column)].setAttribute("aria-sort", this.sign > 0 ? "ascending" : "descending");
    this.show(this.rows);
  }

  show(rows) {
    const { sorted, sign, columns } = this;
    this.rows = sorted ? rows.toSorted((a, b) => sign * compare(sorted.value(a), sorted.value(b))) : rows;
    const cells = (row) => columns.map((column) => h("td", styled(column), (column.show ?? column.value)(row)));
    const nothing = h("tr", {}, h("td", { colspan: columns.length, class: "muted" }, this.empty));
    fill(this.body, rows.length ? this.rows.map((row) => h("tr", this.rowAttributes(row), cells(row))) : nothing);
  }

  /** The rows as shown, to paste into a spreadsheet. */
  text() {
    const lines = this.rows.map((row) => this.columns.map((column) => column.value(row)));
    return [this.columns.map((column) => column.title), ...lines].map((line) => line.map(pasteable).join("\t")).join("\n");
  }
}

/** A cell that a spreadsheet takes as text, never as a formula or as several cells. */
export function pasteable(value) {
  if (typeof value !== "string") return value ?? "";
  return value.replace(/\s+/g, " ").replace(/^(?=\s*[=+\-@"])/, "'");
}

const styled = (column) => ({ class: column.number ? "number" : column.flexible && "flexible", "data-key": column.key });

const scroller = (label, table) => h("div", { class: "scroller", role: "region", "aria-label": label, tabindex: 0 }, table);

/** A small table of ready cells, whose first column names the rows. */
export function plainTable(label, titles, rows) {
  const head = titles.map((title, i) => h("th", { scope: "col", class: i > 0 && "number" }, title));
  const line = ([name, ...cells]) => h("tr", {}, h("th", { scope: "row" }, name), cells.map((cell) => h("td", { class: "number" }, cell)));
  return scroller(label, h("table", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, rows.map(line))));
}
