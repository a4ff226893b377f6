"""Reading another tool's JSON or JSON Lines, with errors that name the cause."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from simenv import limits
from simenv.errors import InputError
from simenv.files import read_text
from simenv.scenario.values import problem
from simenv.text import storable

M = TypeVar("M", bound=BaseModel)

_DECODER = json.JSONDecoder(parse_constant=lambda _: None, strict=True)
_START = re.compile(r"[^\s\ufeff]")  # files that were joined with `cat` have a byte order mark inside
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


class Foreign(BaseModel):
    """The part of another tool's format that simenv reads."""

    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=True, allow_inf_nan=False, defer_build=True)


@dataclass(frozen=True)
class Document:
    """A JSON file's value, or one line of JSON Lines."""

    value: Any
    file: Path
    line: int | None

    def error(self, message: str) -> InputError:
        return InputError(message, self.file, self.line)

    def read(self, model: type[M], value: Any, what: str) -> M:
        try:
            return model.model_validate(value)
        except ValidationError as error:
            detail = error.errors()[0]
            place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in detail["loc"])
            cause = {"missing": "it is missing", "model_type": "it must be an object"}.get(detail["type"])
            raise self.error(f"{what}{place}: {(cause or problem(detail)).rstrip('.')}.") from None


def documents(file: Path, kind: str, expected: str) -> list[Document]:
    """The file's JSON values. One that belongs to another kind of import, or to none, is refused."""
    if file.is_dir():
        raise InputError(f"this is a folder. Name the file, which holds {expected}.", file)
    found = list(_values(read_text(file, limits.IMPORT_BYTES), file))
    if not found or (len(found) == 1 and found[0][0] == []):
        raise InputError(f"the file is empty. It should hold {expected}.", file)
    read = [Document(value, file, line if len(found) > 1 else None) for value, line in found]
    if (actual := _kind_of(read[0].value)) != kind:
        mend = f"It looks like a file for `simenv import {actual}`." if actual else f"It should hold {expected}."
        raise read[0].error(f"this is not a file for `simenv import {kind}`. {mend}")
    return read


def entries(read: list[Document]) -> Iterator[tuple[Document, Any]]:
    """The items of a JSON list, or the lines of JSON Lines."""
    for document in read:
        for entry in document.value if isinstance(document.value, list) else [document.value]:
            yield document, entry


def _values(text: str, file: Path) -> Iterator[tuple[Any, int]]:
    counted, end, line = 0, 0, 1
    while found := _START.search(text, end):
        start = found.start()
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, end = _DECODER.raw_decode(text, start)
            if _SURROGATE.search(text, start, end):  # half an emoji, from a logger that cuts text short
                value = json.loads(storable(json.dumps(value, ensure_ascii=False)))
        except json.JSONDecodeError as error:
            raise _unreadable(error, text, start, line, file) from None
        except (RecursionError, ValueError):
            raise InputError("a value is nested too deeply, or is a number with too many digits.", file, line) from None
        yield value, line


def _unreadable(error: json.JSONDecodeError, text: str, start: int, line: int, file: Path) -> InputError:
    rest = text[error.pos :].strip()
    if line == 1 and text[start] not in "[{":
        return InputError("this is not JSON or JSON Lines.", file, line)
    is_cut = error.msg.startswith("Unterminated") or not re.search(r"[\n,\]}]", rest)
    if line > 1 and "\n" not in text[start:].strip() and (is_cut or not rest.endswith(("}", "]"))):
        return InputError("the last line is cut off. Remove it, or copy the file again.", file, line)
    if is_cut:
        return InputError("the file is cut off before its end. Copy it again.", file, error.lineno)
    # In JSON Lines, a line that stops short is noticed only on the next one.
    place = line if line > 1 else error.lineno
    return InputError(f"not valid JSON: {error.msg.removesuffix(' at').lower()}.", file, place)


def _kind_of(value: Any) -> str | None:
    while isinstance(value, list) and value:
        value = value[0]
    marks = {
        "tau2-results": {"simulations"},
        "tau2-tasks": {"user_scenario"},
        "tau-results": {"traj"},
        "chat": {"messages", "role", "conversations"},
    }
    return next((kind for kind, keys in marks.items() if isinstance(value, dict) and keys & value.keys()), None)
