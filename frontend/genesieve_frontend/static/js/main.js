// The app: which address shows which page.

import { get, post, remove } from "./api.js";
import { toast } from "./dialogs.js";
import { fill, h, loading, mount, problem, setTitle } from "./dom.js";
import { showHome } from "./home.js";
import { follow, go } from "./router.js";
import { showRun } from "./run.js";
import { showSideBySide } from "./side-by-side.js";
import { showStudy } from "./study.js";

// A page is called with the ids in its address, and a signal that aborts when the user leaves it.
const PAGES = [
  [/^\/$/, showHome],
  [/^\/studies\/([\w-]+)$/, showStudy],
  [/^\/runs\/([\w-]+)$/, showRun],
  [/^\/runs\/([\w-]+)\/beside\/([\w-]+)$/, showSideBySide],
];

const main = document.getElementById("main");
const signOut = document.getElementById("sign-out");
const pageAt = (path) => PAGES.find(([pattern]) => pattern.test(path));
let visit;

function leave() {
  visit?.abort();
  visit = new AbortController();
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  for (const plot of main.querySelectorAll(".js-plotly-plot")) window.Plotly.purge(plot);
}

async function show() {
  if (visit) main.focus({ preventScroll: true });
  leave();
  const { signal } = visit;
  fill(main, loading("Loading…"));
  const [pattern, page] = pageAt(location.pathname) ?? [];
  try {
    if (!page) throw new Error("There is no page at this address.");
    await page(main, location.pathname.match(pattern).slice(1), signal);
  } catch (error) {
    if (signal.aborted) return;
    setTitle("Not shown");
    fill(main, h("div", { class: "card narrow" }, h("h1", {}, "This page cannot be shown"), problem(error), h("a", { href: "/" }, "Back to your studies")));
    if (error instanceof TypeError) console.error(error);
  }
}

function showSignIn() {
  if (main.querySelector("[data-ref=token]")) return;
  leave();
  signOut.hidden = true;
  setTitle("Sign in");
  const page = mount(main, "signed-out");
  if (location.search === "?signin=failed") fill(page.status, problem({ message: "That link is no longer valid: use the newest one, or paste a token." }));
  page.form.onsubmit = async (event) => {
    event.preventDefault();
    const pasted = page.token.value.trim();
    const token = URL.canParse(pasted) ? new URL(pasted).searchParams.get("token") : null;
    try {
      greet(await post("/session", { token: token ?? pasted }));
      go(location.pathname, { replace: true });
    } catch (error) {
      fill(page.status, problem(error));
    }
  };
}

function greet({ name }) {
  signOut.hidden = false;
  signOut.title = `Signed in as ${name}`;
}

signOut.onclick = async () => {
  await remove("/session");
  showSignIn();
};
addEventListener("signedout", showSignIn);
// An action that fails, and has no place of its own to say so.
addEventListener("unhandledrejection", (event) => {
  if (event.reason.name !== "AbortError") toast(event.reason.message, "bad");
  if (!(event.reason instanceof TypeError)) event.preventDefault();
});
follow(show, pageAt);
get("/session").then(greet, () => {});
