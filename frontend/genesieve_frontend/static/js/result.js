// The result of a run or a comparison: the verdict, then the genes or methods, then the evidence.

import { get, query } from "./api.js";
import { Chosen } from "./chosen.js";
import { copy } from "./dialogs.js";
import { facts, fill, fillOrHide, h, items, mount, options, showWhenReady, swatch } from "./dom.js";
import { fetchedCard, figureCard } from "./figure.js";
import { whole } from "./format.js";
import { showCard, showGenes } from "./genes.js";
import { showPathways } from "./pathways.js";
import { showPredictions } from "./predictions.js";
import { describedTable, tableCard, tiles } from "./tables.js";

export async function showResult(parent, run, signal) {
  const path = `/runs/${run.id}`;
  const result = await get(`${path}/result`, signal);
  const page = mount(parent, run.kind);
  const chosen = run.kind === "analysis" ? new Chosen(page.root) : null;
  const figures = (wanted) => figureCards(path, result.figures.filter(wanted), chosen, signal);

  showVerdict(page, result);
  page.caption.textContent = result.main.caption;
  if (chosen) {
    showGenes(page, path, result.main, chosen, signal);
    showCard(page, path, result.main.rows[0], chosen, signal);
    fill(page.geneFigures, figures(({ section }) => section === "genes"));
    showSample(page, path, result.samples, chosen, signal);
    showPathways(page.pathways, path, signal);
    showPredictions(page.predictions, path, result.classes, signal);
  } else {
    fill(page.table, describedTable(result.main).element);
  }
  const evidence = figures(({ section }) => !chosen || section === "evidence");
  fill(page.evidence, evidence, result.tables.map((table) => tableCard(table, chosen)), notesCard(result.notes));
  showDownloads(page, path, result.downloads);
  showMethods(page, result);
  markChapters(page.root, signal);
  document.getElementById(location.hash.slice(1))?.scrollIntoView();
}

/** Keep the link to the section that is being read marked. */
function markChapters(root, signal) {
  const links = [...root.querySelectorAll(".chapters [href^='#']")];
  const mark = () => {
    const reading = links.findLast((link) => root.querySelector(link.hash).getBoundingClientRect().top < innerHeight / 3);
    for (const link of links) link.ariaCurrent = link === reading ? "location" : null;
  };
  addEventListener("scroll", mark, { passive: true, signal });
}

function showVerdict(page, { verdict, classes, ...result }) {
  page.verdict.classList.add(verdict.tone);
  page.headline.textContent = verdict.headline;
  fillOrHide(page.sentences, verdict.sentences.join(" "));
  fillOrHide(page.warnings, verdict.warnings.map((warning) => h("p", { class: "notice warn" }, warning)));
  fillOrHide(page.tiles, tiles(result.facts));
  fillOrHide(page.classes, classes.map(({ name, colour, samples }) => h("span", {}, swatch(colour), `${name} (${whole(samples)})`)));
}

function figureCards(path, figures, chosen, signal) {
  const groups = Map.groupBy(figures, (figure) => figure.group ?? figure.name);
  return [...groups.values()].map((group) => {
    const alternatives = group.map(({ name, title }) => ({ path: `${path}/figures/${name}`, title }));
    return fetchedCard(alternatives, { chosen, wide: group[0].wide, signal });
  });
}

function showSample(page, path, samples, chosen, signal) {
  const show = (id) =>
    showWhenReady(page.waterfall, async () => {
      const { sentence, figures } = await get(query(`${path}/sample`, { id }), signal);
      return [h("p", {}, sentence), figures.map((figure) => figureCard(figure, { chosen }))];
    });
  fill(page.sample, options(samples.map((sample) => [sample, sample])));
  page.sample.onchange = () => chosen.choose("sample", page.sample.value);
  chosen.on("sample", async (id) => {
    page.sample.value = id;
    await show(id);
    page.waterfall.scrollIntoView({ block: "nearest" });
  });
  show(samples[0]);
}

function showDownloads(page, path, downloads) {
  const link = ({ name, title, description }) =>
    h("li", {}, h("a", { href: `/api${path}/${name}`, download: true }, h("span", {}, title), h("code", {}, name), h("small", {}, description)));
  const groups = [...Map.groupBy(downloads, (download) => download.group)];
  fill(page.downloads, groups.map(([group, files]) => h("div", { class: "stack tight" }, h("h3", {}, group), h("ul", { class: "lines" }, files.map(link)))));
  for (const shortcut of page.root.querySelectorAll("[data-file]")) shortcut.href = `/api${path}/${shortcut.dataset.file}`;
}

const notesCard = (notes) => notes.length > 0 && h("section", { class: "card wide" }, h("h3", {}, "Notes on this run"), h("ul", {}, items(notes)));

function showMethods(page, { methods, command, citations, provenance }) {
  page.methods.textContent = methods;
  // A word is one box, so that no line ends at a flag's hyphen.
  fill(page.command, command.split(" ").map((word, i) => [i > 0 && " ", h("span", {}, word)]));
  page.copyMethods.onclick = () => copy([methods, ...citations].join("\n\n"), "the methods and citations");
  page.copyCommand.onclick = () => copy(command, "the command");
  fill(page.citations, items(citations));
  fill(page.provenance, facts(provenance.map(({ label, value }) => [label, value])));
}
