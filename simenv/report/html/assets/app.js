// The address decides what is shown, so every view can be linked to: #/VIEW[/SCENARIO/TRIAL[/SPAN]][?FILTERS]

const panes = [...document.querySelectorAll("main > div")];
const drawn = document.getElementById("drawn");
const TABS = { trials: "trials", trial: "trials", baseline: "comparison", comparison: "comparison" };
let index;
let lastPlace;

async function route() {
  const { hash } = location;
  const [path, search] = hash.slice(2).split(/\?(.*)/);
  // URLSearchParams decodes a cut-off link as best it can, where decodeURIComponent would throw.
  const decoded = (part) => new URLSearchParams(`part=${part}`).get("part");
  const [view, id, number, span] = path.split("/").map(decoded);
  const place = JSON.stringify([view, id, number, search]);
  if (place !== lastPlace || view === "trials") {
    const content = await contentOf(view, id, number, new URLSearchParams(search));
    if (hash !== location.hash) return;
    show(view, content);
    lastPlace = place;
  }
  document.getElementById(`span-${span}`)?.focus();
}

async function contentOf(view, id, number, query) {
  if (!["trials", "trial", "baseline"].includes(view)) return null;
  const scenarios = await (index ??= readIndex());
  return view === "trials" ? gridView(scenarios, query) : trialView(scenarios, view, id, number, query);
}

function show(view, content) {
  const pane = content ? drawn : (panes.find((pane) => pane !== drawn && pane.id === view) ?? panes[0]);
  drawn.replaceChildren(...(content ?? []).filter(Boolean));
  for (const other of panes) other.hidden = other !== pane;
  for (const tab of document.querySelectorAll("[data-view]")) {
    tab.ariaCurrent = tab.dataset.view === (content ? TABS[view] : pane.id) ? "page" : null;
  }
  if (lastPlace) pane.querySelector("h1").focus({ preventScroll: true });
  scrollTo(0, 0);
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  const search = drawn.querySelector("input");
  if (event.key === "/" && search) {
    event.preventDefault();
    search.focus();
  }
  [...drawn.querySelectorAll("[data-key]")].find((link) => link.dataset.key === event.key)?.click();
}

document.getElementById("theme").onclick = () => {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
};
addEventListener("keydown", onKey);
addEventListener("hashchange", route);
route();
