// Sending files, with a progress bar that can be cancelled.

import { get, upload } from "./api.js";
import { button, fill, h } from "./dom.js";
import { bytes } from "./format.js";

/** POST `form` while `status` shows how far it is. `then` names what the server does once it has the files. */
export async function send(path, form, status, then, signal) {
  await checkRoom(form, signal);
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

/** The server refuses these too, but a browser shows its answer only after sending everything. */
async function checkRoom(form, signal) {
  const { max_file_bytes, storage_used, storage_quota } = await get("/session", signal);
  const files = [...form.values()].filter((value) => value instanceof File);
  const large = files.find((file) => file.size > max_file_bytes);
  if (large) throw new Error(`${large.name} is ${bytes(large.size)}, and this server takes ${bytes(max_file_bytes)} a file: send fewer samples or genes.`);
  const [size, room] = [files.reduce((sum, file) => sum + file.size, 0), Math.max(0, storage_quota - storage_used)];
  if (size > room) throw new Error(`This upload is ${bytes(size)}, and ${bytes(room)} of your storage quota is left: delete a study to make room.`);
}

/** A form's data without the fields that were left empty. */
export function filledIn(form) {
  const data = new FormData();
  for (const [name, value] of new FormData(form)) if (value.name ?? value) data.append(name, value);
  return data;
}
