"""Writing a scenario as a YAML file that a person can read and edit."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from unicodedata import combining

import yaml

from simenv.errors import InputError
from simenv.files import as_it_looks, writing
from simenv.scenario.model import Scenario

_WIDTH = 120
_ON_ONE_LINE = 90
# Line breaks that YAML changes unless they are escaped, and text that simenv would take for a slip.
_NEEDS_DOUBLE_QUOTES = re.compile("[\x85\u2028\u2029]|^[“„‘]|，\\s*[a-z_]+：|^None$")


def write_scenario(scenario: Scenario | Mapping[str, Any], path: Path, comment: str = "") -> Path:
    """Write a new file, with `comment` at its head. An existing file is refused, since a person may have edited it."""
    text = scenario_text(scenario, comment)
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with path.open("x", encoding="utf-8", newline="\n") as file:
                file.write(text)
        except FileExistsError:
            raise InputError("this file already exists. Remove it, or choose another --out.", path) from None
    return path


def scenario_text(scenario: Scenario | Mapping[str, Any], comment: str = "") -> str:
    data = (scenario if isinstance(scenario, Scenario) else Scenario.read(dict(scenario))).to_data()
    if "graders" in data:
        data["graders"] = [{"type": grader["type"], **grader} for grader in data["graders"]]
    lines = ("".join(char if char.isprintable() else " " for char in line) for line in comment.splitlines())
    head = "".join(f"# {line}".rstrip() + "\n" for line in lines)
    return head + yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=_WIDTH)


class _Dumper(yaml.SafeDumper):
    def serialize(self, node: yaml.Node) -> None:
        _fold_short_values(node)
        super().serialize(node)

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def write_double_quoted(self, text: str, split: bool = True) -> None:
        # Only an escape keeps what can't be seen, or keeps a loose accent off the letter of an escape before it.
        self.allow_unicode = as_it_looks(text) == text and not any(map(combining, text))
        super().write_double_quoted(text, split)
        self.allow_unicode = True

    def represent_text(self, text: str) -> yaml.Node:
        is_quoted = _NEEDS_DOUBLE_QUOTES.search(text) or as_it_looks(text) != text
        style = '"' if is_quoted else "|" if "\n" in text else None
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _Dumper.represent_text)


def _fold_short_values(node: yaml.Node, is_item: bool = True) -> None:
    """Put a short, flat value on its key's line: `query_order: {order_id: SO-1001}`."""
    if isinstance(node, yaml.CollectionNode):
        is_mapping = isinstance(node, yaml.MappingNode)
        children = [value for _, value in node.value] if is_mapping else node.value
        texts = [part.value for item in node.value for part in (item if is_mapping else [item])]
        is_flat = all(isinstance(text, str) and "\n" not in text for text in texts)
        node.flow_style = not is_item and is_flat and sum(len(text) + 3 for text in texts) <= _ON_ONE_LINE
        for child in children:
            if node.flow_style and not is_mapping and " " in child.value:  # or it would look like a split sentence
                child.style = '"'
            _fold_short_values(child, is_item=not is_mapping)
