// A figure in the page, with its title, caption and exports, linked to the chosen gene and sample.

import { get } from "./api.js";
import { button, fill, h, loading, options, problem } from "./dom.js";
import { draw, exportImage } from "./plotly.js";

const MARK = { color: "#10b3a3", width: 2.5 };

const redraws = new WeakMap();

/** Draw again the figures under `root`, or those of them for which `affected(figure)` holds. */
export function redraw(root, affected = () => true) {
  for (const plot of root.querySelectorAll(".plot")) redraws.get(plot)?.(affected);
}

addEventListener("themechange", () => redraw(document));

/** `chosen`, where given, holds the `gene` and `sample` to highlight, and its `choose(kind, id)` hears clicks. */
export function figureCard(figure, { chosen }) {
  const card = h("figure", { class: "card" });
  showFigure(card, figure, chosen);
  return card;
}

/** A card for the figure at `path`, or for one of several alternatives, [{path, title}], with a picker. */
export function fetchedCard(alternatives, { chosen, wide, signal }) {
  const card = h("figure", { class: wide ? "card wide" : "card" }, loading("Drawing…"));
  const picker = h("select", { "aria-label": "Figure to show", onchange: () => load(true) }, options(alternatives.map((each) => [each.path, each.title])));
  async function load(refocus) {
    const path = picker.value;
    try {
      const figure = await get(path, signal);
      if (path === picker.value) showFigure(card, figure, chosen, alternatives.length > 1 && picker);
      if (refocus) picker.focus();
    } catch (error) {
      fill(card, problem(error));
    }
  }
  load();
  return card;
}

/** `picker`, where given, stands in place of the title. */
function showFigure(card, figure, chosen, picker) {
  const plot = h("div", { class: "plot", style: `height:${figure.layout.height}px` });
  const filename = figure.title.toLowerCase().replace(/[^a-z0-9]+/g, "-").replace(/^-|-$/g, "");
  const exports = ["SVG", "PNG"].map((format) =>
    button(format, () => exportImage(figure, format.toLowerCase(), filename), { class: "quiet", "aria-label": `Save as ${format}: ${figure.title}` }),
  );
  const header = h("header", {}, h("h3", { class: "grow" }, picker || figure.title), exports);
  fill(card, header, plot, h("figcaption", {}, figure.caption));

  async function update() {
    await draw(plot, figure, chosen ? highlights(figure, chosen) : []).catch((error) => plot.replaceWith(problem(error)));
    if (!plot.on || "drawn" in plot.dataset) return;
    plot.dataset.drawn = "";
    if (chosen) plot.on("plotly_click", ({ points: [point] }) => chooseFrom(point, figure, chosen));
  }
  redraws.set(plot, (affected) => affected(figure) && update());
  // This also makes the first drawing, as soon as the plot has a width.
  const sizes = new ResizeObserver(() => (plot.isConnected ? update() : sizes.disconnect()));
  sizes.observe(plot);
}

function chooseFrom(point, figure, chosen) {
  const { meta } = point.data;
  if (meta === "gene" || meta === "sample") chosen.choose(meta, point.customdata);
  else if (Array.isArray(point.pointIndex)) {
    const [row, column] = point.pointIndex;
    const onGenes = figure.rows && point.yaxis._id === "y";
    if (onGenes) chosen.choose("gene", figure.rows[row]);
    else if (figure.columns) chosen.choose("sample", figure.columns[column]);
  }
}

export const showsKind = (figure, kind) =>
  Boolean(figure[kind === "gene" ? "rows" : "columns"]) || figure.data.some((trace) => trace.meta === kind);

function highlights(figure, chosen) {
  return [
    figure.rows ? band("y", figure.rows.indexOf(chosen.gene)) : rings(figure, "gene", chosen.gene),
    figure.columns ? band("x", figure.columns.indexOf(chosen.sample)) : rings(figure, "sample", chosen.sample),
  ].flat();
}

function band(axis, at) {
  if (at < 0) return [];
  const across = axis === "x" ? "y" : "x";
  const along = { [`${axis}0`]: at - 0.5, [`${axis}1`]: at + 0.5 };
  return { name: "chosen", type: "rect", ...along, [`${across}ref`]: `${across} domain`, [`${across}0`]: 0, [`${across}1`]: 1, line: MARK };
}

function rings(figure, kind, id) {
  const ring = { name: "chosen", type: "circle", xsizemode: "pixel", ysizemode: "pixel", x0: -9, x1: 9, y0: -9, y1: 9, line: MARK };
  return figure.data.flatMap((trace) => {
    const at = trace.meta === kind ? trace.customdata.indexOf(id) : -1;
    if (at < 0 || trace.x?.[at] == null || trace.y?.[at] == null) return [];
    return { ...ring, xref: trace.xaxis ?? "x", yref: trace.yaxis ?? "y", xanchor: trace.x[at], yanchor: trace.y[at] };
  });
}
