"""A conversation in the terminal, with its calls, faults, changes and checks."""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from simenv.analysis.story import note_on
from simenv.record.changes import Change, NetChange
from simenv.record.spans import EventSpan, MessageSpan, ModelSpan, Span, ToolSpan
from simenv.record.trial import Trial
from simenv.report.terminal.console import COLOURS, say
from simenv.text import shorten
from simenv.words import figure

_MARGIN = " " * 14
_WIDTH = 300
_JUDGED_WIDTH = 1500


def print_trial(trial: Trial) -> None:
    _print_conversation(trial, _WIDTH)
    print_verdict(trial)


def print_blind(trial: Trial) -> None:
    """What a judge saw of the trial, with nothing that hints at a verdict."""
    spans: list[Span] = [span for span in trial.spans if not isinstance(span, ModelSpan)]
    _print_conversation(replace(trial, checks=[], spans=spans), _JUDGED_WIDTH)


def _print_conversation(trial: Trial, width: int) -> None:
    say((f"{trial.scenario}  trial {trial.trial}", "bold"))
    landed: dict[int, list[Change]] = {}
    for change in trial.changes:
        landed.setdefault(max(change.span, change.landed), []).append(change)
    for span in trial.spans:
        print_span(span, width)
        print_changes(landed.pop(span.id, ()), _MARGIN)
        for check in trial.failed_checks:
            if check.span == span.id:
                say(_MARGIN, (f"^ fails {check.name}", "red"))
    print_changes((change for changes in landed.values() for change in changes), _MARGIN)


def print_verdict(trial: Trial) -> None:
    """The checks, the outcome and the cause."""
    say()
    for check in trial.checks:
        name = check.name + (" (veto)" if check.veto and check.outcome == "fail" else "")
        say((f"  {check.outcome:<8}", COLOURS[check.outcome]), f"{name}  {check.reason}".rstrip())
    say((trial.outcome.upper(), f"bold {COLOURS[trial.outcome]}"), f"  {trial.reason}" if trial.reason else "")
    if cause := trial.failure:
        place = "" if cause.span is None else f" at span {cause.span}"
        say(("  cause  ", "dim"), f"{cause.category.replace('_', ' ')}{place}: {cause.reason}".removesuffix(": "))


def print_span(span: Span, width: int = _WIDTH) -> None:
    """A model call is shown only where it went wrong."""
    match span:
        case MessageSpan():
            first, *rest = span.text.splitlines() or [""]
            _say_labelled(span, *(("customer", "cyan") if span.role == "user" else ("agent", "bold")), first)
            for line in rest:
                say(_MARGIN, line)
        case ToolSpan():
            _say_labelled(span, "call", "blue", f"{span.tool} {_json(span.arguments, width)}")
            reply = _json(span.data, width) if span.ok else f"{span.code}: {shorten(span.error or '', width)}"
            note = note_on(span) if span.fault or span.replayed else ""
            say(_MARGIN, (f"{span.status} {reply}", "dim" if span.ok else "red"), (note and f"  ({note})", "yellow"))
        case EventSpan():
            _say_labelled(span, "event", "yellow", span.description)
        case ModelSpan() if span.rejected or span.error:
            trouble = f"message rejected: {span.rejected}" if span.rejected else span.error
            _say_labelled(span, "model", "dim", f"{span.role} {span.model}, tokens {figure(span.tokens)}: {trouble}")


def print_changes(changes: Iterable[Change | NetChange], margin: str = "  ") -> None:
    for change in changes:
        row = f"{change.table} {'/'.join(map(str, change.key.values()))}"
        actor = f"  (by {change.actor})" if isinstance(change, Change) and change.actor != "agent" else ""
        before, after = change.before, change.after
        if after is None:
            say(margin, (f"- {row}", "red"), actor)
        elif before is None:
            values = {name: value for name, value in after.items() if value is not None and name not in change.key}
            say(margin, (f"+ {row}", "green"), f" {_json(values)}", actor)
        else:
            moved = (name for name in after if before.get(name) != after[name])
            moves = ", ".join(f"{name} {_json(before.get(name))} -> {_json(after[name])}" for name in moved)
            say(margin, (f"~ {row}", "yellow"), f" {moves}", actor)


def _say_labelled(span: Span, label: str, style: str, text: str) -> None:
    say((f"{span.id:>3}  ", "dim"), (f"{label:<9}", style), text, ("" if span.turn else "  (history)", "dim"))


def _json(value: Any, width: int = _WIDTH) -> str:
    return shorten(json.dumps(value, ensure_ascii=False, default=str), width)
