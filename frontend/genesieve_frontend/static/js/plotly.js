// Loading plotly.js, and drawing and exporting the engine's figures with it.

import { breathe, h } from "./dom.js";

const INK = { light: "#39444e", dark: "#c9d1d9" };
const FONT = getComputedStyle(document.body).fontFamily;
const PRINT = { width: 720, scale: 4 }; // 7.5 inches at 384 dots an inch

let library;

/** Pages call this early, so that the library is ready before there is anything to draw. */
export function loadPlotly() {
  return (library ??= new Promise((resolve, reject) => {
    const onerror = () => {
      library = null;
      reject(new Error("The figures could not be loaded. Reload the page to try again."));
    };
    document.head.append(h("script", { src: document.body.dataset.plotly, onload: () => resolve(window.Plotly), onerror }));
  }));
}

// Plotly writes into what it is given, so it gets copies.
function themed(figure, theme) {
  const { data, layout } = structuredClone({ data: figure.data, layout: figure.layout });
  return { data, layout: { ...layout, font: { ...layout.font, family: FONT, color: INK[theme] } } };
}

const waiting = new Map();
let drawing = false;

/** Draw in turn, nearest the viewport first, and let the page answer the user in between. */
export function draw(plot, figure, shapes = []) {
  return new Promise((resolve, reject) => {
    waiting.get(plot)?.resolve();
    waiting.set(plot, { figure, shapes, resolve, reject });
    if (!drawing) drawWaiting();
  });
}

async function drawWaiting() {
  drawing = true;
  while (waiting.size) {
    await breathe();
    const [plot] = [...waiting.keys()].sort((a, b) => distance(a) - distance(b));
    const { figure, shapes, resolve, reject } = waiting.get(plot);
    waiting.delete(plot);
    await render(plot, figure, shapes).then(resolve, reject);
  }
  drawing = false;
}

function distance(plot) {
  const { top, bottom } = plot.getBoundingClientRect();
  return Math.max(0, top - innerHeight, -bottom);
}

async function render(plot, figure, shapes) {
  const Plotly = await loadPlotly();
  if (!plot.clientWidth) return;
  const { data, layout } = themed(figure, document.documentElement.dataset.theme);
  Object.assign(layout, { width: plot.clientWidth, uirevision: true, shapes: [...(layout.shapes ?? []), ...shapes] });
  const config = { ...figure.config, responsive: false, modeBarButtons: [["zoom2d", "pan2d", "resetScale2d"]] };
  await Plotly.react(plot, { data, layout, config });
}

/** Save a figure for print: dark on white, of one width whatever the window's, with no highlight. */
export async function exportImage(figure, format, filename) {
  const Plotly = await loadPlotly();
  const { data, layout } = themed(figure, "light");
  layout.paper_bgcolor = "#fff";
  const size = { width: PRINT.width, height: layout.height, scale: format === "png" ? PRINT.scale : 1 };
  await Plotly.downloadImage({ data, layout, config: figure.config }, { format, filename, ...size });
}
