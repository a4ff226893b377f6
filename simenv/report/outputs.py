"""What is made of a run once its trials are in: the summary, the gate's decision, and the files for CI and people."""

import json
from dataclasses import dataclass

from simenv.analysis.compare import Comparison, compare
from simenv.analysis.gate import Decision, decision_on
from simenv.analysis.summary import Summary, summarize
from simenv.files import writing
from simenv.report.html import write_report
from simenv.report.junit import write_junit
from simenv.report.markdown import comparison_markdown
from simenv.report.terminal.comparison import print_comparison
from simenv.report.terminal.summary import print_summary
from simenv.runner.folder import RunFolder
from simenv.settings import Gate


@dataclass(frozen=True)
class Outputs:
    summary: Summary
    comparison: Comparison | None
    decision: Decision

    def print(self) -> None:
        print_summary(self.summary, None if self.comparison else self.decision)
        if self.comparison:
            print_comparison(self.comparison, self.decision, after_summary=True)


def write_outputs(folder: RunFolder, baseline: Summary | None = None, gate: Gate | None = None) -> Outputs:
    summary = summarize(folder)
    comparison = compare(baseline, summary) if baseline else None
    decision = decision_on(summary, gate or folder.settings.gate, comparison)
    with writing(folder.path):
        data = json.dumps(summary.to_data(), ensure_ascii=False, indent=1)
        (folder.path / "summary.json").write_text(data + "\n", encoding="utf-8")
        write_junit(folder)
        write_report(folder, summary, decision, comparison)
        if comparison:
            (folder.path / "comparison.md").write_text(comparison_markdown(comparison, decision), encoding="utf-8")
    return Outputs(summary, comparison, decision)
