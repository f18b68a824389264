// How runs and studies are described, renamed and deleted, wherever they are listed.

import { get, patch, remove } from "./api.js";
import { ask, askName } from "./dialogs.js";
import { button, h, options } from "./dom.js";
import { count, moment } from "./format.js";
import { go } from "./router.js";

export const isActive = (run) => run.state === "queued" || run.state === "running";

export function settingsLine({ kind, settings, headline }) {
  const method = kind === "analysis" ? `${settings.preset} method` : `${settings.methods} methods${settings.tong && settings.methods !== "all" ? " and Tong’s grid" : ""}`;
  const target = headline?.label && headline.label !== "label" ? ` for “${headline.label}”` : "";
  return `${count(settings.n_genes, "gene")}${target}, ${method}, seed ${settings.seed}`;
}

export const againLink = (run, tone) =>
  h("a", { class: `button ${tone}`, href: `/studies/${run.dataset_id}?like=${run.id}` }, "Rerun with changes");

/** Buttons to rename and to delete a "run" or a "study". `renamed` gets the new name. */
export function renameAndDelete(noun, item, renamed, deleted) {
  const path = noun === "run" ? `/runs/${item.id}` : `/datasets/${item.id}`;
  const lost = noun === "run" ? "with its results. The study stays." : "with its files and all of its runs.";

  async function rename() {
    const name = await askName(`Rename the ${noun}`, item.name);
    if (name === null) return;
    item.name = (await patch(path, { name })).name;
    renamed(item.name);
  }

  async function discard() {
    if (!(await ask(`Delete the ${noun}?`, h("p", {}, `“${item.name}” is deleted for good, ${lost}`), "Delete", "danger"))) return;
    await remove(path);
    deleted();
  }

  const action = (verb, work) => button(verb, work, { class: "quiet", id: `${verb}-${item.id}`, "aria-label": `${verb} the ${noun}` });
  return [action("Rename", rename), action("Delete", discard)];
}

export async function chooseOther(run) {
  const others = (await get("/runs")).filter((other) => other.id !== run.id && other.kind === "analysis" && other.state === "done");
  const title = "Set this run beside another";
  if (!others.length) {
    const wanted = await ask(title, h("p", {}, "You have no other finished gene list yet."), "Rerun with changes");
    return wanted && go(againLink(run, "").href);
  }
  others.sort((a, b) => (b.dataset_id === run.dataset_id) - (a.dataset_id === run.dataset_id));
  const choices = others.map((other) => [other.id, `${other.name} · ${settingsLine(other)} · ${moment(other.created)}`]);
  const select = h("select", {}, options(choices));
  if (await ask(title, h("label", { class: "field" }, "The other run", select), "Show side by side")) go(`/runs/${run.id}/beside/${select.value}`);
}
