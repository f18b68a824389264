// The gene and the sample that the user has chosen, which every table and figure of a result highlights.

import { redraw, showsKind } from "./figure.js";

export class Chosen {
  gene = null;
  sample = null;
  listeners = { gene: [], sample: [] };

  /** Inside `root`, a click on anything marked data-gene or data-sample chooses it. */
  constructor(root) {
    this.root = root;
    root.addEventListener("click", (event) => {
      for (const kind of ["gene", "sample"]) {
        const marked = event.target.closest(`[data-${kind}]`);
        if (marked) this.choose(kind, marked.dataset[kind]);
      }
    });
  }

  on(kind, listener) {
    this.listeners[kind].push(listener);
  }

  /** The attributes of a row or button that stands for `id`. */
  marks(kind, id) {
    return { [`data-${kind}`]: id, "aria-current": String(id === this[kind]) };
  }

  choose(kind, id) {
    this[kind] = id;
    for (const marked of this.root.querySelectorAll(`[data-${kind}]`)) {
      marked.setAttribute("aria-current", marked.dataset[kind] === id);
    }
    for (const listener of this.listeners[kind]) listener(id);
    redraw(this.root, (figure) => showsKind(figure, kind));
  }
}
