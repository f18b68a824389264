// Building the page. Text only ever goes in as text nodes, so a user's names cannot become markup.

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** An element. `onclick` and its kin are listeners; false, null and undefined leave a thing out. */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...present(children));
  return element;
}

/** Fill an element, and hide it if that leaves it empty. */
export function fillOrHide(element, ...children) {
  fill(element, children).hidden = !element.hasChildNodes();
}

/** Fill `parent` from a <template>, and give the elements that it marks with data-ref by name. */
export function mount(parent, template) {
  const content = document.getElementById(`template-${template}`).content.cloneNode(true);
  const marked = [...content.querySelectorAll("[data-ref]")];
  parent.replaceChildren(content);
  return Object.fromEntries(marked.map((element) => [element.dataset.ref, element]));
}

export const button = (text, onclick, attributes = {}) => h("button", { type: "button", onclick, ...attributes }, text);

export const options = (pairs, chosen) => pairs.map(([value, text]) => h("option", { value, selected: value === chosen }, text));

export const items = (texts) => texts.map((text) => h("li", {}, text));

export const loading = (text) => h("p", { class: "loading", role: "status" }, text);

export const problem = (error) => h("p", { class: "notice bad", role: "alert" }, error.message);

export const badge = (text, tone = "") => h("span", { class: `badge ${tone}` }, text);

export const swatch = (colour) => h("span", { class: "swatch", style: `background:${colour}` });

export const meter = (share, colour) =>
  h("span", { class: "meter" }, h("span", { style: `width:${100 * share}%;background:${colour}` }));

export const tile = (label, value, detail) =>
  h("div", { class: "tile" }, h("dt", {}, label), h("dd", { class: "value" }, value), detail && h("dd", {}, detail));

export const facts = (pairs) =>
  h("dl", { class: "facts" }, pairs.filter(Boolean).map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]));

export function setTitle(text) {
  document.title = `${text} · genesieve`;
}

/** Show in `element` what `work` gives, or why it failed. Of overlapping calls, the last one wins. */
export async function showWhenReady(element, work) {
  const turn = (element.turn = Symbol());
  element.setAttribute("aria-busy", "true");
  const content = await work().catch((error) => (error.name === "AbortError" ? null : problem(error)));
  if (element.turn !== turn) return;
  element.removeAttribute("aria-busy");
  fill(element, content);
}

/** Let the browser paint and answer input before going on. */
export const breathe = () => new Promise((resolve) => setTimeout(resolve));

export function debounced(work, milliseconds = 200) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(work, milliseconds);
  };
}

/** Redraw part of the page, and leave the keyboard on the control that has the same id or name as before. */
export function keepingFocus(redraw) {
  const { id, name } = document.activeElement;
  redraw();
  if (document.activeElement !== document.body) return;
  (id ? document.getElementById(id) : document.getElementsByName(name)[0])?.focus({ preventScroll: true });
}
