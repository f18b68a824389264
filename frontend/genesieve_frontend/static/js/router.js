// Moving between pages without loading the document again.

export function go(url, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", url);
  dispatchEvent(new Event("navigated"));
}

const here = () => location.pathname + location.search;

/** Call `show()` now and whenever the address comes to name another page. `isPage(path)` tells links to ours. */
export function follow(show, isPage) {
  let shown;
  const showHere = () => {
    shown = here();
    show();
  };
  addEventListener("navigated", showHere);
  addEventListener("popstate", () => here() !== shown && showHere());
  addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='/']");
    if (!link || !isPage(link.pathname) || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(link.href);
  });
  showHere();
}
