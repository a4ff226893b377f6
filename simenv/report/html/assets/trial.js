// One trial: its verdict, its conversation and its checks.

const OUTCOMES = { pass: "Passed", fail: "Failed", invalid: "Invalid", error: "Error" };
const CAUSE_SOURCES = { rule: "", judge: " (a judge's suggestion)", person: " (corrected in review)" };

/** `view` is "trial", or "baseline" for one of the baseline's. */
async function trialView(scenarios, view, id, number, query) {
  const scenario = scenarios.find((scenario) => scenario.id === id);
  const entry = scenario?.[view].find((entry) => String(entry.number) === number);
  if (!entry) return [heading("No such trial"), el("p", "This report does not hold it. ", link("a.jump", "#/trials", "See all trials."))];
  const trial = await readTrial(entry);
  const linkTo = (span) => address([view, id, number, span], query);
  const isBaseline = view === "baseline";
  return [
    el(
      "div.heading",
      heading(id),
      el("span.muted", `${isBaseline ? "the baseline's " : ""}trial ${number}`),
      el(`span.outcome.${trial.outcome}`, mark(), OUTCOMES[trial.outcome]),
      isBaseline ? el("nav", link("a.button", "#/comparison", "Back to the comparison")) : stepper(scenarios, entry, query),
    ),
    ledeOf(trial, linkTo),
    el(
      "div.trial",
      having(el("section.card", conversationOf(trial, linkTo)), { "aria-label": "Conversation" }),
      el("aside", checksOf(trial, linkTo), aboutOf(scenario, !isBaseline && siblingsOf(entry, query))),
    ),
  ];
}

/** Back to the grid, and through the trials that its filters left. */
function stepper(scenarios, entry, query) {
  const entries = filtered(scenarios, query).flatMap((row) => row.trials);
  const place = entries.indexOf(entry);
  const step = (text, key, to) => to && having(link("a.button", address(["trial", to.scenario.id, to.number], query), text, " ", el("kbd", key)), { "data-key": key });
  return el(
    "nav",
    place >= 0 && el("span.muted", `${numeral(place + 1)} of ${numeral(entries.length)}`),
    step("Previous", "k", entries[place - 1]),
    step("Next", "j", entries[place + 1]),
    having(link("a.button", address(["trials"], query), "Grid ", el("kbd", "esc")), { "data-key": "Escape" }),
  );
}

function jump(span, linkTo) {
  return span !== null && [" ", link("a.jump", linkTo(span), `span ${span} →`)];
}

function ledeOf({ outcome, reason, failure }, linkTo) {
  const isExplained = failure && (failure.category !== "unclassified" || failure.span !== null);
  const cause = isExplained && el("p", el("b", `Cause: ${spaced(failure.category)}`), CAUSE_SOURCES[failure.source], failure.reason && ` — ${failure.reason}.`, jump(failure.span, linkTo));
  return (reason || cause) && el(`div.lede.${outcome}`, reason && el("p", reason), cause);
}

function checksOf(trial, linkTo) {
  const order = ["fail", "error", "pass", "skipped"];
  const items = trial.checks.toSorted((a, b) => order.indexOf(a.outcome) - order.indexOf(b.outcome)).map((check) => {
    const votes = check.details.filter((detail) => detail.kind === "verdict");
    const veto = check.veto && check.outcome === "fail" && el("span.chip.fail", "veto");
    const name = el("p.name", mark(), check.name, veto, el("span", check.outcome));
    return el(`li.${check.outcome}`, name, votes.length ? votes.map(voteOf) : el("p.muted", check.reason, jump(check.span, linkTo)));
  });
  return el("section.card", el("h2", "Checks"), items.length ? el("ul.checks", items) : el("p.muted", "No check ran."));
}

function voteOf({ assertion, judge, verdict, reason, quote, disputed }) {
  const tone = verdict === "pass" || verdict === "fail" ? verdict : "invalid";
  const said = el("p.muted", `${judge}: ${reason}`, quote && ` “${quote}”`);
  return el("div.vote", el("p", assertion, el(`span.chip.${tone}`, verdict), disputed && el("span.chip.invalid", "disputed")), said);
}

function siblingsOf(entry, query) {
  const all = entry.scenario.trial;
  const first = Math.max(0, all.indexOf(entry) - 13);
  const cells = all.slice(first, first + 27).map((other) => having(cellOf(other, query), other === entry ? { "aria-current": "page" } : {}));
  return [el("h3", `${entry.scenario.passed} of ${counted(entry.scenario.planned, "trial")} passed`), el("div.cells", cells)];
}

function aboutOf(scenario, siblings) {
  const part = (title, body) => body && [el("h3", title), el("p", body)];
  const labels = scenario.facets.filter(([name, value]) => name !== "stability" && value !== "unrated");
  return el(
    "section.card",
    el("h2", "Scenario"),
    el("p", scenario.description),
    part("The customer's goal", scenario.goal),
    part("One right path", scenario.solution && el("code", scenario.solution)),
    siblings,
    el("p.chips", labels.map(([name, value]) => link("a.chip", address(["trials"], new URLSearchParams({ [name]: value })), value))),
  );
}
