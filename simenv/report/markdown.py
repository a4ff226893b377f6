"""A comparison in GitHub's Markdown, for a pull request."""

import re

from simenv.analysis.compare import Comparison
from simenv.analysis.gate import Decision
from simenv.analysis.trend import Trend
from simenv.report.outline import Section, comparison_sections, trend_section
from simenv.text import one_line

# Words that a renderer could take for markup, a link, a mention, an emoji or a formula. A backslash does not stop
# GitHub from making links and mentions, so they go in code spans, where nothing is read.
_ACTIVE = re.compile(r"[\\`*\[\]<&|~#@$]|:\S|www\.|(?<![^\W_])_|_(?![^\W_])", re.IGNORECASE)
_STARTS_A_BLOCK = re.compile(r"[-+>=]|\d+[.)](?!\S)")


def comparison_markdown(comparison: Comparison, decision: Decision, trend: Trend | None = None) -> str:
    sections = [*comparison_sections(comparison), *([trend_section(trend)] if trend else [])]
    blocks = [f"## simenv: {decision.verdict}", _items([[reason] for reason in decision.reasons])]
    blocks += [block for section in sections for block in _section(section)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _section(section: Section) -> list[str]:
    rows = [[_text(cell).replace("|", "\\|") for cell in row] for row in section.table]
    rows[1:1] = [["---"] * len(rows[0])] if rows else []
    return [f"### {section.title}", "\n".join(f"| {' | '.join(row)} |" for row in rows), _items(section.items)]


def _items(items: list[list[str]]) -> str:
    lines = ((bool(index), one_line(line)) for item in items for index, line in enumerate(item))
    return "\n".join(
        f"{'  ' * is_detail}- {_code(line) if _STARTS_A_BLOCK.match(line) else _text(line)}"
        for is_detail, line in lines
    )


def _text(text: str) -> str:
    return " ".join(_code(word) if _ACTIVE.search(word) else word for word in one_line(text).split(" "))


def _code(text: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if len(fence) > 1 else f"`{text}`"
