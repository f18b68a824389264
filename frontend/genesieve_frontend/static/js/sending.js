// Sending files, with a progress bar that can be cancelled.

import { upload } from "./api.js";
import { button, fill, h } from "./dom.js";
import { bytes } from "./format.js";

/** POST `form` while `status` shows how far it is. `then` names what the server does once it has the files. */
export async function send(path, form, status, then, signal) {
  const cancel = new AbortController();
  const bar = h("progress", { "aria-label": "Upload", value: 0, max: 1 });
  const words = h("span", { class: "small", role: "status" }, "Uploading…");
  const stop = button("Cancel", () => cancel.abort(), { class: "quiet" });
  fill(status, h("div", { class: "stack tight" }, h("div", { class: "row spread" }, words, stop), bar));

  function onProgress(sent, total) {
    bar.value = sent / total;
    words.textContent = sent < total ? `Uploading: ${bytes(sent)} of ${bytes(total)}` : then;
    if (sent < total) return;
    bar.removeAttribute("value");
    stop.hidden = true;
  }

  const warn = (event) => event.preventDefault();
  addEventListener("beforeunload", warn);
  try {
    return await upload(path, form, onProgress, AbortSignal.any([signal, cancel.signal]));
  } finally {
    removeEventListener("beforeunload", warn);
    fill(status);
  }
}

/** A form's data without the fields that were left empty. */
export function filledIn(form) {
  const data = new FormData();
  for (const [name, value] of new FormData(form)) if (value.name ?? value) data.append(name, value);
  return data;
}
