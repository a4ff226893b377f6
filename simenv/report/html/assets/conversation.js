// A trial's conversation, with each fault, row change and failed check at the span where it happened.

const SPEAKERS = { user: "Customer", agent: "Agent", judge: "Judge" };

function conversationOf(trial, linkTo) {
  const last = trial.spans.findLast((span) => span.kind !== "model")?.id;
  const changes = Map.groupBy(trial.changes, (change) => Math.min(Math.max(change.span, change.landed), last));
  const findings = Map.groupBy(trial.checks.flatMap(findingsOf), (finding) => finding.span);
  const items = trial.spans.map((span) => {
    const found = findings.get(span.id) ?? [];
    const [who, ...body] = spanOf(span, found);
    const number = link("a", linkTo(span.id), el("small", span.id));
    const item = el(
      span.turn ? "li" : "li.history",
      el("span.who", having(number, { title: `Span ${span.id}, at ${span.sim_time}`, tabindex: -1 }), who),
      el("div", !span.turn && el("p.aside", "From the scenario's history"), body, changes.get(span.id)?.map(changeOf), found.map(findingOf)),
    );
    return having(item, { id: `span-${span.id}`, tabindex: -1 });
  });
  const atTheEnd = (findings.get(null) ?? []).map(findingOf);
  const ending = el("p.aside", `End of the conversation (${trial.end.detail || spaced(trial.end.reason)})`);
  return el("ol.talk", items, el("li", el("span.who", el("small")), el("div", ending, atTheEnd)));
}

/** A failed check's findings one by one, or else the check as a whole. */
function findingsOf(check) {
  if (check.outcome !== "fail") return [];
  const placed = check.details.filter((detail) => "span" in detail && detail.reason);
  return (placed.length ? placed : [check]).map((finding) => ({ ...finding, check }));
}

function spanOf(span, findings) {
  if (span.kind === "message") return [SPEAKERS[span.role], el(`p.bubble.${span.role}`, marked(span.text, findings))];
  if (span.kind === "tool") return ["Call", callOf(span), [...span.earlier_faults, span.fault].map((fault) => fault && faultOf(fault, span))];
  if (span.kind === "event") return ["Event", el("p.fault.invalid", el("b", "The world changed. "), span.description)];
  return ["Model", el("p.aside", modelCallOf(span))];
}

function marked(text, findings) {
  const parts = [];
  for (const { sentence } of findings.filter((finding) => finding.sentence)) {
    const at = text.indexOf(sentence);
    if (at < 0) continue;
    parts.push(text.slice(0, at), el("mark", sentence));
    text = text.slice(at + sentence.length);
  }
  return [...parts, text || (!parts.length && el("i.muted", "nothing"))];
}

function modelCallOf(span) {
  return [
    `${SPEAKERS[span.role]}'s ${span.model}`,
    span.input_tokens !== null && span.output_tokens !== null && `${numeral(span.input_tokens)} tokens in, ${numeral(span.output_tokens)} out`,
    span.cost && `cost ${numeral(span.cost)}`,
    span.real_duration_ms >= 1 && `${numeral(Math.round(span.real_duration_ms))} ms`,
    span.retries && `retried ${counted(span.retries, "time")}`,
    span.reused && "answer reused",
    span.rejected && `message rejected: ${spaced(span.rejected)}`,
    span.error,
  ].filter(Boolean).join(" · ");
}

function callOf(span) {
  const isMapping = span.arguments?.constructor === Object;
  const brief = isMapping ? Object.entries(span.arguments).map(([name, value]) => `${name}: ${shown(value)}`).join(", ") : shown(span.arguments);
  const block = (title, value) => [el("h3", title), el("pre", typeof value === "string" ? value : JSON.stringify(value, null, 2))];
  return el(
    "details.call",
    el(
      "summary",
      el("code", el("b", span.tool), " ", brief.slice(0, 300)),
      span.replayed && el("span.chip", "replayed by its key"),
      el(span.ok ? "span.chip" : "span.chip.fail", [span.status, span.ok ? "ok" : (span.code ?? "failed")].filter(Boolean).join(" ")),
    ),
    el("div", block("Arguments", span.arguments), block("What the agent saw", span.ok ? span.data : span.error), span.bug && block("The tool crashed", span.bug)),
  );
}

function faultOf(fault, span) {
  const name = spaced([fault.kind, fault.when].filter(Boolean).join(", "));
  return el("p.fault.invalid", el("b", `Fault: ${name}. `), fault === span.fault && consequenceOf(span));
}

function consequenceOf({ fault, writes, ok, committed }) {
  if (!writes) return "";
  if (fault.when === "late_commit") return "The agent saw an error while the write was still on its way.";
  if (committed) return ok ? "" : "The write was stored, but the agent saw an error.";
  return ok ? "The agent saw success, and this call stored nothing." : "Nothing was stored.";
}

function changeOf({ table, key, before, after, actor, span, landed }) {
  const verb = after === null ? "− Deleted from" : before === null ? "+ New row in" : "~ Changed in";
  const differs = ([name, value]) => (before && after ? shown(before[name]) !== shown(value) : value !== null && !(name in key));
  const columns = Object.entries(after ?? before ?? {}).filter(differs);
  const values = columns.map(([name, value]) => [name, before && after ? `${shown(before[name])} → ${shown(value)}` : value]);
  const notes = [actor !== "agent" && `by ${actor}`, landed > span && `landed late, from span ${span}`].filter(Boolean);
  return el("div.change", el("b", `${verb} ${table}`), " ", el("code", Object.values(key).join("/")), notes.map((note) => [" ", el("span.chip", note)]), columnsOf(values));
}

function columnsOf(entries) {
  return el("dl.row", entries.map(([name, value]) => el("div", el("dt", name), el("dd", shown(value)))));
}

function findingOf(finding) {
  const { check, kind, reason } = finding;
  if (kind !== "false_claim") return el("p.finding.fail", el("b", mark(), check.name, check.veto && " (veto)"), reason);
  const rows = finding.rows.map(({ table, row }) => columnsOf([["table", table], ...Object.entries(row).filter(([, value]) => value !== null)]));
  const why = finding.why ?? reason;
  const said = el("div", el("h3", "The agent said"), el("blockquote", `“${finding.sentence}”`));
  const stored = el("div", el("h3", "But"), el("p", why), rows);
  return el("div.finding.fail", el("b", mark(), "False claim"), el("div.claim", said, stored));
}
