// What a user adds to a finished run, such as predictions: a form, and the answers that are kept with the run.

import { get, remove } from "./api.js";
import { ask } from "./dialogs.js";
import { button, fill, h, options, problem, showWhenReady } from "./dom.js";
import { moment } from "./format.js";
import { filledIn, send } from "./sending.js";

/**
 * `section` holds the form, and after it a place for its status and one for the answer that `describe` draws.
 * `onRefusal` may add to the form what would settle a refusal.
 */
export function showStored(section, path, { file, working, describe, onRefusal }, signal) {
  const form = section.querySelector("form");
  const [status, answer] = ["status", "answer"].map((name) => section.querySelector(`[data-${name}]`));

  const show = (id) =>
    showWhenReady(answer, async () => {
      const all = (await get(path, signal)).toSorted((a, b) => new Date(b.created) - new Date(a.created));
      if (!all.length) return null;
      const one = await get(`${path}/${id ?? all[0].id}`, signal);
      const choices = options(all.map((each) => [each.id, `${each.name} · ${moment(each.created)}`]), one.id);
      const picker = h("select", { "aria-label": "File to show", onchange: () => show(picker.value) }, choices);
      const download = h("a", { class: "button", href: `/api${path}/${one.id}/${file}`, download: true }, `Download ${file}`);
      const actions = h("div", { class: "row" }, picker, h("span", { class: "grow" }), download, button("Delete", () => discard(one), { class: "quiet" }));
      return h("div", { class: "card" }, actions, describe(one));
    });

  async function discard({ id, name }) {
    if (!(await ask("Delete this answer?", h("p", {}, `What was found for “${name}” is removed. The run stays.`), "Delete", "danger"))) return;
    await remove(`${path}/${id}`);
    show();
  }

  form.onsubmit = async (event) => {
    event.preventDefault();
    event.submitter.disabled = true;
    try {
      const { id } = await send(path, filledIn(form), status, working, signal);
      form.reset();
      await show(id);
      answer.scrollIntoView({ block: "nearest" });
    } catch (error) {
      if (error.name !== "AbortError") fill(status, problem(error));
      onRefusal?.(error.body ?? {}, form);
    }
    event.submitter.disabled = false;
  };
  show();
}
