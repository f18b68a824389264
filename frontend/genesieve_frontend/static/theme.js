// Runs before the first paint, so that a chosen theme never flashes the other one.
{
  const system = matchMedia("(prefers-color-scheme: dark)");
  const apply = () => {
    document.documentElement.dataset.theme = localStorage.getItem("theme") ?? (system.matches ? "dark" : "light");
    dispatchEvent(new Event("themechange"));
  };
  system.onchange = apply;
  apply();
  addEventListener("click", (event) => {
    if (!event.target.closest("#theme")) return;
    const dark = document.documentElement.dataset.theme === "light";
    if (dark === system.matches) localStorage.removeItem("theme");
    else localStorage.setItem("theme", dark ? "dark" : "light");
    apply();
  });
}
