// Questions and passing messages.

import { button, fill, h } from "./dom.js";

export function toast(text, tone = "") {
  const message = h("p", { class: `toast ${tone}` }, text);
  fill(document.getElementById("toasts"), message);
  setTimeout(() => message.remove(), tone ? 10000 : 3000);
}

/** Resolves to whether the user agreed. */
export function ask(title, body, verb, tone = "primary", otherwise = "Cancel") {
  const actions = h("div", { class: "row end" }, button(otherwise, () => dialog.close()), h("button", { class: tone, value: "yes" }, verb));
  const form = h("form", { method: "dialog", class: "stack" }, h("h2", {}, title), body, actions);
  const dialog = h("dialog", { "aria-label": title }, form);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    };
  });
}

export async function askName(title, name) {
  const input = h("input", { value: name, required: true, pattern: ".*\\S.*", maxlength: 200, onfocus: () => input.select() });
  return (await ask(title, h("label", { class: "field" }, "Name", input), "Rename")) ? input.value.trim() : null;
}

export async function copy(text, what) {
  if (!isSecureContext) throw new Error("Browsers allow copying only over HTTPS or on this machine: use a download instead.");
  await navigator.clipboard.writeText(text);
  toast(`Copied ${what}.`);
}
