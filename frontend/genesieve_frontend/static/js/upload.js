// Making a study from the user's files, or from the example.

import { post } from "./api.js";
import { button, fill, fillOrHide, h, loading, options, problem } from "./dom.js";
import { chosenFiles, droppedFiles, isOneSample } from "./folders.js";
import { bytes, count } from "./format.js";
import { go } from "./router.js";
import { send } from "./sending.js";

const ROLES = { matrix: "Expression matrix", sheet: "Sample sheet", annotation: "Gene annotation" };
const NEVER_MATRIX = /clinic|\.clin\.|pheno|sample.?sheet|metadata|coldata|\.cls|^GPL\d|annot(?!ated)/i;
const SHEET_NAME = /sample|sheet|pheno|clinic|patient|label|meta|design|coldata|target|series_matrix|\.cls/i;
const ANNOTATION_NAME = /annot|^GPL\d|platform|symbol|(^|[^a-z])(genes|probes|features)([^a-z]|$)/i;

/** A first guess, which the user sees and can change: the largest file is a matrix, and names tell the rest. */
function likelyRole(file, largest) {
  if (file === largest || isOneSample(file)) return "matrix";
  const telling = (name) => name.test(file.name) && !name.test(largest.name);
  if (telling(SHEET_NAME)) return "sheet";
  if (telling(ANNOTATION_NAME)) return "annotation";
  return NEVER_MATRIX.test(file.name) || file.size < largest.size / 10 ? "sheet" : "matrix";
}

export function showUpload(page, signal) {
  const files = new Map(); // each with the role that the user gave it, if any

  function roles() {
    const bySize = [...files.keys()].sort((a, b) => b.size - a.size);
    const largest = bySize.find((file) => !NEVER_MATRIX.test(file.name)) ?? bySize[0];
    return [...files].map(([file, role]) => [file, role ?? likelyRole(file, largest)]);
  }

  function list() {
    const line = ([file, role]) =>
      h(
        "li",
        {},
        h("span", { class: "grow" }, file.name, " ", h("small", { class: "one-line" }, bytes(file.size))),
        h("select", { "aria-label": `What ${file.name} holds`, onchange: ({ target }) => files.set(file, target.value) }, options(Object.entries(ROLES), role)),
        button("Remove", () => files.delete(file) && list(), { class: "quiet", "aria-label": `Remove ${file.name}` }),
      );
    fillOrHide(page.files, roles().map(line));
    fill(page.status);
    page.total.textContent = count(files.size, "file");
    page.actions.hidden = !files.size;
    (files.size ? page.submit : page.browse).focus();
  }

  function add(more) {
    const known = (file) => [...files.keys()].some((other) => ["name", "size", "lastModified"].every((key) => other[key] === file[key]));
    for (const file of more) if (!known(file)) files.set(file, null);
    page.picker.value = "";
    list();
    page.files.scrollTop = page.files.scrollHeight;
  }

  async function create(request) {
    const controls = [page.submit, page.example, page.browse, page.browseFolder, ...page.files.querySelectorAll("button, select")];
    for (const control of controls) control.disabled = true;
    try {
      go(`/studies/${(await request()).id}`);
    } catch (error) {
      fill(page.status, error.name !== "AbortError" && problem(error));
    }
    for (const control of controls) control.disabled = false;
  }

  const browse = (webkitdirectory) => Object.assign(page.picker, { webkitdirectory }).click();
  page.browse.onclick = () => browse(false);
  page.browseFolder.onclick = () => browse(true);
  page.picker.onchange = () => add(chosenFiles(page.picker));
  acceptDrops(page.drop, (dropped) => page.submit.disabled || add(dropped), signal);
  page.upload.onsubmit = (event) => {
    event.preventDefault();
    // With `ask`, files that raise a question are kept, and the study's page asks it.
    create(() => send("/datasets?ask=true", formOf(roles()), page.status, "Reading the files…", signal));
  };
  page.example.onclick = () => {
    fill(page.status, loading("Reading the example…"));
    create(() => post("/datasets/example", undefined, signal));
  };
}

function formOf(roles) {
  const form = new FormData();
  for (const [file, role] of roles) {
    if (role !== "matrix" && form.has(role)) throw new Error(`A study has one ${ROLES[role].toLowerCase()}: remove the other, or say what it holds.`);
    form.append(role, file);
  }
  if (!form.has("matrix")) throw new Error("None of the files is the expression matrix: add it, or say which one it is.");
  return form;
}

/** A drop anywhere on the page counts, since a near miss would make the browser open the file instead. */
function acceptDrops(zone, add, signal) {
  const listen = (type, over) =>
    addEventListener(type, (event) => {
      event.preventDefault();
      zone.classList.toggle("over", over);
      if (type === "drop") droppedFiles(event.dataTransfer).then(add);
    }, { signal });
  listen("dragover", true);
  listen("dragleave", false);
  listen("drop", false);
}
