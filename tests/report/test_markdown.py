import pytest
from markdown_it import MarkdownIt

from simenv.analysis.compare import compare
from simenv.analysis.gate import decision_on
from simenv.record.trial import CheckResult
from simenv.report.markdown import comparison_markdown
from simenv.settings import Gate
from tests.analysis.runs import run, trial


def tokens_of(path, text):
    keys = {text: {"difficulty": text}}
    failed = trial("F", checks=[CheckResult(name="claims", outcome="fail", reason=text)])
    comparison = compare(run(path / "a", {text: "P"}, keys), run(path / "b", {text: [failed]}, keys))
    markdown = comparison_markdown(comparison, decision_on(comparison.candidate, Gate(), comparison))
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(markdown)


@pytest.mark.parametrize(
    "text",
    [
        "<img src=x onerror=alert(1)> <!-- &amp;",
        "![a](http://shop.simenv.test/a.png) www.simenv.test",
        "**a** _b_ ~~c~~ `d` ``e",
        "a | b \\",
        "# a\n\n---\n```",
        "- a",
        "1. a",
        "> @team :tada: $x$ #12",
    ],
)
def test_markup_stays_text(tmp_path, text):
    tokens, plain = tokens_of(tmp_path / "1", text), tokens_of(tmp_path / "2", "plain")
    assert [token.type for token in tokens] == [token.type for token in plain]
    inline = [token.children for token in tokens if token.children]
    assert {child.type for children in inline for child in children} <= {"text", "code_inline"}
    lines = ["".join(child.content for child in children) for children in inline]
    assert {" ".join(text.split()), "claims: " + " ".join(text.split())} <= set(lines)
    prose = "".join(child.content for children in inline for child in children if child.type == "text")
    assert not any(active in prose for active in ("@", "http:", "www.", ":tada:", "$", "#"))
