// The scenario-by-trial grid. It draws a page of rows and cells at a time, so its cost does not grow with the run.

const ROWS = 60;
const CELLS = 60;
const TRIAL_FILTERS = { outcome: "Outcome", cause: "Cause", check: "Failed check", fault: "Fault", hit: "Fault on tool" };
const SCENARIO_FILTERS = { tag: "Tag", difficulty: "Difficulty", persona: "Persona", stability: "Stability" };

/** The rows that the address's filters leave: each a scenario with its matching trials. */
function filtered(scenarios, query) {
  const test = (filters) => {
    const wanted = [...query].filter(([name]) => Object.hasOwn(filters, name));
    return ({ facets }) => wanted.every(([name, value]) => valuesOf(facets, name).includes(value));
  };
  const [fitsTrial, fitsScenario] = [test(TRIAL_FILTERS), test(SCENARIO_FILTERS)];
  const words = (query.get("q") ?? "").toLowerCase().split(/\s+/);
  const showsMissing = fitsTrial({ facets: [] });
  return scenarios
    .filter((s) => fitsScenario(s) && words.every((word) => `${s.id} ${s.description} ${s.goal}`.toLowerCase().includes(word)))
    .map((scenario) => ({ scenario, trials: scenario.trial.filter(fitsTrial), missing: showsMissing ? scenario.missing : 0 }))
    .filter((row) => row.trials.length || row.missing);
}

function gridView(scenarios, query) {
  const results = el("section.card");
  const draw = () => results.replaceChildren(...gridOf(filtered(scenarios, query), query));
  const filters = filterBar(scenarios, query, () => {
    history.replaceState(null, "", address(["trials"], query));
    draw();
  });
  draw();
  return [heading("Trials"), filters, results];
}

function filterBar(scenarios, query, changed) {
  const control = (name, title, input) => {
    input.name = name;
    input.value = query.get(name) ?? "";
    input.classList.toggle("set", query.has(name));
    input.oninput = () => {
      if (input.classList.toggle("set", input.value !== "")) query.set(name, input.value);
      else query.delete(name);
      changed();
    };
    return el("label", el("span.label", title), input);
  };
  const facets = [...new Set(scenarios.flatMap((s) => [s.facets, ...s.trial.map((entry) => entry.facets)]))].flat();
  const selects = Object.entries({ ...TRIAL_FILTERS, ...SCENARIO_FILTERS }).map(([name, title]) => {
    const values = [...new Set([...valuesOf(facets, name), ...query.getAll(name)])].sort();
    const options = values.map((value) => having(el("option", value), { value }));
    const isUseful = query.has(name) || (values.length > 1 && name !== "hit");
    return isUseful && control(name, title, el("select", having(el("option", "All"), { value: "" }), options));
  });
  const search = control("q", "Scenario", having(el("input"), { type: "search", placeholder: "Search  ( / )" }));
  return having(el("div.filters", search, selects, link("a.button", "#/trials", "Clear")), { role: "search" });
}

function gridOf(rows, query) {
  const count = rows.reduce((sum, row) => sum + row.trials.length, 0);
  const status = having(el("span", `${counted(count, "trial")} in ${counted(rows.length, "scenario")}`), { role: "status" });
  const legend = ["pass", "fail", "invalid", "error"].map((outcome) => el("span", el(`span.cell.${outcome}`), outcome));
  const table = having(el("table.grid"), { "aria-label": "Trials by scenario. The arrow keys move between trials." });
  const more = paged(rows, ROWS, (row) => table.appendChild(rowOf(row, query)));
  table.querySelector("a.cell")?.setAttribute("tabindex", 0);
  table.onkeydown = moveInGrid;
  return [el("div.status", status, legend), rows.length ? table : el("p.muted", "No trial fits these filters."), more];
}

/** Adds the first page of the items, and gives the button that adds more. */
function paged(items, size, add) {
  let done = 0;
  const addPage = () => {
    const added = items.slice(done, (done += done ? 5 * size : size)).map(add);
    more.textContent = `${numeral(items.length - done)} more`;
    more.hidden = done >= items.length;
    return added[0];
  };
  const more = button("", () => {
    const first = addPage();
    (first.querySelector("a.cell") ?? first).focus();
  });
  addPage();
  return more;
}

function rowOf({ scenario, trials, missing }, query) {
  const cells = el("div.cells");
  const more = paged(trials, CELLS, (entry) => cells.appendChild(having(cellOf(entry, query), { tabindex: -1 })));
  const causes = [...new Set(trials.flatMap((entry) => valuesOf(entry.facets, "cause")))];
  const name = [el("span.name", scenario.id), scenario.mustPass && el("span.chip", "must pass")];
  return el(
    "tr",
    having(el("th", name, el("p", scenario.description || scenario.goal)), { scope: "row" }),
    el("td.passed", `${scenario.passed}/${scenario.planned}`),
    el("td", cells, el("div.cells", more, missing > 0 && el("span.chip", `${numeral(missing)} not run`))),
    el("td.causes", causes.map(spaced).join(", ")),
  );
}

function cellOf({ scenario, number, outcome, facets }, query) {
  const label = [`trial ${number}: ${outcome}`, ...valuesOf(facets, "cause").map(spaced), ...valuesOf(facets, "check")].join(", ");
  const cell = link(`a.cell.${outcome}`, address(["trial", scenario.id, number], query));
  return having(cell, { title: label, "aria-label": `${scenario.id}, ${label}` });
}

/** The grid is one stop for the Tab key, and the arrow keys move within it. */
function moveInGrid(event) {
  const cell = event.target.closest("a.cell");
  if (!cell || event.altKey || event.metaKey) return;
  const [row, column] = [cell.closest("tr"), [...cell.parentNode.children].indexOf(cell)];
  const inRow = (direction) => {
    let other = row[direction];
    while (other && !other.querySelector("a.cell")) other = other[direction];
    const cells = other?.querySelectorAll("a.cell") ?? [];
    return cells[Math.min(column, cells.length - 1)];
  };
  const target = {
    ArrowLeft: cell.previousElementSibling,
    ArrowRight: cell.nextElementSibling,
    ArrowUp: inRow("previousElementSibling"),
    ArrowDown: inRow("nextElementSibling"),
    Home: cell.parentNode.firstElementChild,
    End: cell.parentNode.lastElementChild,
  }[event.key];
  if (!target) return;
  event.preventDefault();
  event.currentTarget.querySelector("[tabindex='0']").tabIndex = -1;
  having(target, { tabindex: 0 }).focus();
}
