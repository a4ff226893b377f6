"""Production logs in OpenAI's chat format, as a run folder and drafts of scenarios."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import AliasChoices, Field

from simenv.errors import InputError
from simenv.interop.drafts import write_draft
from simenv.interop.messages import Message, spans_of
from simenv.interop.names import Names
from simenv.interop.reading import Document, Foreign, documents
from simenv.interop.redaction import Redactor
from simenv.interop.unstaged import write_run
from simenv.record.spans import Span
from simenv.record.trial import End, Trial
from simenv.runner.folder import RunFolder
from simenv.runner.traces import NO_DOMAIN, read_graders, unseen_tools
from simenv.scenario.model import Scenario
from simenv.settings import Settings
from simenv.words import counted

_EXPECTED = "conversations, each a list of OpenAI-style messages or an object with 'messages'"
_CONVERSATION_KEYS = ("conversation_id", "session_id", "thread_id")
_WRITTEN_BY_PEOPLE = {"message": ["text"], "tool": ["arguments", "data", "error"]}


class Conversation(Foreign):
    id: str | None = Field(default=None, validation_alias=AliasChoices(*_CONVERSATION_KEYS, "id"))
    model: str | None = None
    messages: list[Message] = Field(min_length=1)


@dataclass
class ImportedChat:
    folder: RunFolder
    notes: list[str]


def import_chat(source: Path, out: Path, graders: Path | None = None, settings: Settings | None = None) -> ImportedChat:
    """`settings` gives the judges, for an llm_rubric."""
    template = read_graders(graders) if graders else Scenario()
    if (out / "drafts").exists():
        raise InputError("this folder already holds drafts. Choose another --out.", out)
    logs = [(log.id, spans_of(log.messages, log.model)) for log in _conversations(documents(source, "chat", _EXPECTED))]
    redactor, names = Redactor(), Names()
    _redact([span for _, spans in logs for span in spans], redactor)
    trials = [
        _trial(names.new(redactor.replace(name) or f"chat-{number}"), spans)
        for number, (name, spans) in enumerate(logs, 1)
    ]
    counts = counted(len(redactor.emails), "email"), counted(len(redactor.phones), "phone number")
    notes = [f"Replaced {', '.join(counts)} and {counted(len(redactor.cards), 'card number')}."]
    # A grader that names an email must name its stand-in, or it would never match.
    shared = redactor.replace(template.to_data()) | {"domain": NO_DOMAIN}
    scenarios = [Scenario.read({"id": trial.scenario, **shared}, template.source) for trial in trials]
    folder = write_run(out, "chat", scenarios, trials, settings or Settings())
    drafts = sum(write_draft(trial, out / "drafts") is not None for trial in trials)
    notes.append(f"Wrote {counted(drafts, 'draft scenario')} to {out / 'drafts'}, for a person to finish.")
    if unseen := unseen_tools(template, {call.tool for trial in trials for call in trial.calls}):
        notes.append(f"The graders name tools that no conversation calls. Check the spelling: {', '.join(unseen)}.")
    return ImportedChat(folder, notes)


def _conversations(read: list[Document]) -> Iterator[Conversation]:
    loose: dict[str | None, tuple[Document, list[Any]]] = {}
    found = 0
    for document in read:
        value = document.value
        value = value["conversations"] if isinstance(value, dict) and "conversations" in value else value
        if len(read) > 1 and isinstance(value, list) and value and _is_message(value[0]):
            value = [value]
        for entry in value if isinstance(value, list) else [value]:
            if _is_message(entry):  # one message to a line or an item, perhaps of interleaved conversations
                name = next((str(entry[key]) for key in _CONVERSATION_KEYS if key in entry), None)
                document.read(Message, entry, "message")
                loose.setdefault(name, (document, []))[1].append(entry)
            else:
                found += 1
                entry = {"messages": entry} if isinstance(entry, list) else entry
                yield document.read(Conversation, entry, f"conversation {found}")
    if not (found or loose):
        raise read[0].error(f"the file is empty. It should hold {_EXPECTED}.")
    for name, (document, messages) in loose.items():
        yield document.read(Conversation, {"id": name, "messages": messages}, "conversation")


def _is_message(entry: Any) -> bool:
    return isinstance(entry, dict) and "role" in entry and "messages" not in entry


def _redact(spans: list[Span], redactor: Redactor) -> None:
    places = [(span, name) for span in spans for name in _WRITTEN_BY_PEOPLE.get(span.kind, ())]
    for span, name in places:
        redactor.learn(getattr(span, name))
    for span, name in places:
        setattr(span, name, redactor.replace(getattr(span, name)))


def _trial(name: str, spans: list[Span]) -> Trial:
    trial = Trial(scenario=name, trial=0, spans=spans)
    if not trial.calls and not any(message.role == "agent" for message in trial.messages):
        trial.end = End(reason="no_agent", blame="test", detail="the log holds nothing that the agent said or did")
    return trial
