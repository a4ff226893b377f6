"""YAML read as text with line numbers. A scalar gets its type later, from the key, column or parameter it fills."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from simenv import limits
from simenv.errors import InputError, sentence
from simenv.files import as_it_looks, read_text
from simenv.scenario.scalars import Place as Place
from simenv.scenario.scalars import Unquoted, mend_for
from simenv.text import shorten

_LINE_BREAK = re.compile("[\n\x85\u2028\u2029]")  # as the parser counts them
_ANY_MEND = "Check the indentation and brackets, and quote text that holds ': ' or starts with a symbol."


@dataclass(frozen=True)
class Source:
    """Where a document came from, so that an error can name the line of any value in it."""

    file: Path | None = None
    lines: dict[Place, int] = field(default_factory=dict)

    def error(self, place: Place, message: str) -> InputError:
        known: Place = ()
        for step in place:
            if (*known, step) in self.lines:  # validators add steps of their own, such as a union's tag
                known = (*known, step)
        return InputError(message, self.file, self.lines.get(known))

    @contextmanager
    def at(self, *place: str | int) -> Iterator[None]:
        """Give the file and line of `place` to a ValueError, or an InputError with none, that the block raises."""
        try:
            yield
        except ValueError as error:
            raise self.error(place, sentence(str(error))) from None
        except InputError as error:
            raise (error if error.file else self.error(place, error.message)) from None


def read_yaml(path: Path) -> tuple[Any, Source]:
    text = as_it_looks(read_text(path))
    try:
        return _Builder(text, path).document()
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        if error.context_mark and error.context and ("flow" in error.context or "scanning" in error.context):
            mark = error.context_mark  # an unclosed bracket or quote is noticed far below where it opens
        line = mark.line + 1 if mark else None
        raise InputError(f"not valid YAML: {error.problem}. {_mend(text, line)}", path, line) from None
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + 1
        raise InputError("the file holds a control character. Save it as plain UTF-8 text.", path, line) from None


def read_keyed(path: Path, key: str) -> tuple[Any, Source]:
    """A file that may be written as nothing but the list under its main key."""
    raw, source = read_yaml(path)
    if not isinstance(raw, list):
        return raw, source
    return {key: raw}, Source(path, {(key, *place): line for place, line in source.lines.items()})


def _mend(text: str, line: int | None) -> str:
    """The parser may stumble a line before or after the cause."""
    lines = dict(enumerate(_LINE_BREAK.split(text), 1))
    return (line and mend_for(*(lines.get(line + near, "") for near in (0, -1, 1)))) or _ANY_MEND


class _Builder:
    """Builds from parser events, so that depth and alias expansion are refused before they cost anything."""

    def __init__(self, text: str, path: Path) -> None:
        self.events: Iterator[Any] = yaml.parse(text, Loader=yaml.CSafeLoader)
        self.lines = [*_LINE_BREAK.split(text), "", ""]
        self.source = Source(path)
        self.anchors: dict[str, tuple[Any, int, int]] = {}
        self.size = 0
        self.deepest = 0
        self.in_brackets = False

    def document(self) -> tuple[Any, Source]:
        next(self.events)
        if isinstance(next(self.events), yaml.StreamEndEvent):
            raise InputError("the file is empty.", self.source.file, 1)
        data = self.value(next(self.events), ())
        for event in self.events:
            if isinstance(event, yaml.NodeEvent) and getattr(event, "value", None) != "":
                raise self.refusal(event, "a second document starts here. Keep one to a file.")
        return data, self.source

    def value(self, event: Any, place: Place) -> Any:
        self.source.lines.setdefault(place, _line(event))
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise self.refusal(event, f"'*{event.anchor}' names no earlier anchor. If it is text, quote it.")
            data, size, depth = self.anchors[event.anchor]
            self.grow(event, size, len(place) + depth)
            return data
        if event.tag and not event.tag.startswith("tag:yaml.org,2002:str"):
            raise self.refusal(event, f"YAML reads '{event.tag}' as a tag. Put the value in quotes.")
        size_before, deepest_before, self.deepest = self.size, self.deepest, 0
        self.grow(event, 1 + len(getattr(event, "value", "")) // 100, len(place))
        data = self.scalar(event, place) if isinstance(event, yaml.ScalarEvent) else self.collection(event, place)
        if event.anchor:
            self.anchors[event.anchor] = data, self.size - size_before, self.deepest - len(place)
        self.deepest = max(self.deepest, deepest_before)
        return data

    def collection(self, event: Any, place: Place) -> Any:
        outside, self.in_brackets = self.in_brackets, bool(event.flow_style)
        if isinstance(event, yaml.SequenceStartEvent):
            data: Any = [self.value(item, (*place, index)) for index, item in enumerate(self.children())]
        else:
            data = self.mapping(place)
        self.in_brackets = outside
        return data

    def children(self) -> Iterator[Any]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield event

    def mapping(self, place: Place) -> dict[str, Any]:
        own: dict[str, Any] = {}
        for event in self.children():
            if not isinstance(event, yaml.ScalarEvent):
                raise self.refusal(event, "a key must be plain text. If the value holds braces, put it in quotes.")
            key = event.value
            if key in own:
                first = self.source.lines[(*place, key)]
                raise self.refusal(event, f"the key '{shorten(key)}' is already given on line {first}. Keep one.")
            self.source.lines[(*place, key)] = _line(event)
            own[key] = self.value(next(self.events), (*place, key))
        bases = own.pop("<<", [])
        merged: dict[str, Any] = {}
        for base in reversed(bases) if isinstance(bases, list) else [bases]:
            if not isinstance(base, dict):
                raise self.source.error((*place, "<<"), "'<<' merges mappings only.")
            merged |= base
        return merged | own

    def scalar(self, event: Any, place: Place) -> Any:
        if event.style or event.tag:
            return event.value
        line, column = event.end_mark.line, event.end_mark.column
        after = self.lines[line][column : column + 200]
        try:
            return Unquoted(event.value, place, self.in_brackets, after, self.lines[line + 1]).read()
        except ValueError as error:
            raise self.source.error(place, str(error)) from None

    def grow(self, event: Any, size: int, depth: int) -> None:
        self.size += size
        self.deepest = max(self.deepest, depth)
        if depth > limits.NESTING:
            raise self.refusal(event, f"values are nested deeper than the limit of {limits.NESTING}.")
        if self.size > limits.YAML_VALUES:
            raise self.refusal(event, f"the file expands to more than the limit of {limits.YAML_VALUES:,} values.")

    def refusal(self, event: Any, message: str) -> InputError:
        return InputError(message, self.source.file, _line(event))


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1
