"""From a message to its sentences: markdown lists, tables, quotations and code are undone here."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

_BULLET = re.compile(r"(?:[-*+]\s|[•·▪●]|\d{1,2}[.)]\s|\d{1,2}[、）]|\d{1,2}\.(?=[^\d\s]))\s*")
_RULE = re.compile(r"[-:|\s]+")
_END = re.compile(
    r"""[.!?](?=["”*)\s])(?<!\b[Nn]o\.)(?<!e\.g\.)(?<!i\.e\.)(?<!\b(?:Mr|Ms|Dr|St)\.)["”*)]{0,3}\s|[。！？]["”」]?"""
)
_QUOTE = re.compile('["“”]')
_STRUCK = re.compile(r"~~[^~]{1,200}~~")


class Sentence(NamedTuple):
    text: str
    """As it was written."""
    wording: str
    """As it is read. A table's row has its column names put in."""
    place: Literal["paragraph", "line", "item", "inline"]
    """What it begins."""
    is_heading: bool = False


def sentences(message: str) -> Iterator[Sentence]:
    columns: list[str] = []
    after_blank, in_code = True, False
    lines = [line.strip() for line in message.splitlines()]
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        in_code ^= line.startswith("```")
        if not line or in_code or line.startswith((">", "```")) or _RULE.fullmatch(line):
            after_blank, columns = True, columns if "|" in line else []
            continue
        if "|" in line and "|" in following and _RULE.fullmatch(following):
            columns = _cells(line)
        elif "|" in line and columns:
            yield Sentence(line, _row(columns, _cells(line)), "item")
        elif _is_heading(line, following):
            yield Sentence(line, line.lstrip("# "), "paragraph" if after_blank else "line", is_heading=True)
        elif not (bullet := _BULLET.match(line)):
            yield from _split(line, after_blank)
        elif not line.startswith("[ ]", bullet.end()):
            yield from _split(line[bullet.end() :].removeprefix("[x]"), None)
        after_blank = False


def _is_heading(line: str, following: str) -> bool:
    if len(line) >= 60:
        return False
    is_marked = line.startswith(("# ", "##")) or (line.startswith("**") and line.endswith("**"))
    return bool(is_marked or _BULLET.match(following)) and not _END.search(f"{line} ") and not _BULLET.match(line)


def _split(line: str, after_blank: bool | None) -> Iterator[Sentence]:
    place: Literal["paragraph", "line", "item", "inline"]
    place, start = "item" if after_blank is None else "paragraph" if after_blank else "line", 0
    for end in [*_ends(line), len(line)]:
        if text := line[start:end].strip():
            yield Sentence(text, _STRUCK.sub("", text) if "~~" in text else text, place)
            place = "inline"
        start = end


def _ends(line: str) -> Iterator[int]:
    """A quotation of several sentences stays in one piece."""
    has_quotations = ('"' in line or "”" in line) and len(_QUOTE.findall(line)) % 2 == 0
    marks = start = 0
    for end in map(re.Match.end, _END.finditer(line)):
        if has_quotations:
            marks, start = marks + len(_QUOTE.findall(line, start, end)), end
        if marks % 2 == 0:
            yield end


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.strip("|").split("|")]


def _row(columns: list[str], cells: list[str]) -> str:
    if len(columns) == 2 and not any(map(str.isdecimal, cells[0])):
        return ": ".join(cells)  # a field and its value
    # A cell with no letter or digit, such as a dash, says that its column does not apply.
    filled = (pair for pair in zip(columns, cells, strict=False) if re.search(r"[\w✅✔✓]", pair[1]))
    return "; ".join(f"{column[:60]}: {cell}" for column, cell in filled)
