"""`simenv run`, from its options to its exit code."""

import gc
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from simenv import exit_codes
from simenv.analysis.selection import failed_ids, smoke_ids
from simenv.analysis.summary import summarize
from simenv.errors import InputError
from simenv.loading import read_suite, validated
from simenv.report.outputs import write_outputs
from simenv.report.terminal.console import progress, say
from simenv.runner.folder import RunFolder
from simenv.runner.schedule import Run, new_folder
from simenv.scenario.model import Scenario
from simenv.settings import load_settings


@dataclass(frozen=True)
class Selection:
    paths: list[Path]
    tags: list[str]
    split: str | None
    failed: Path | None
    smoke: int | None
    past: list[Path]

    def scenarios(self) -> list[Scenario]:
        earlier = [RunFolder.open(path) for path in self._earlier_runs()]
        if not earlier:
            return read_suite(self.paths, self.tags, self.split)
        wanted = set(smoke_ids(earlier, self.smoke) if self.smoke else failed_ids(earlier[0]))
        if not wanted:
            raise InputError("no scenario failed there, so there is nothing to run.", self.failed)
        paths = self.paths or [file for name, file in _files_of(earlier).items() if name in wanted]
        if chosen := [s for s in read_suite(paths, self.tags, self.split or "all") if s.id in wanted]:
            return chosen
        raise InputError(f"none of these scenarios is among those that failed: {', '.join(sorted(wanted)[:5])}.")

    def _earlier_runs(self) -> list[Path]:
        if self.failed and self.smoke:
            raise InputError("give --failed or --smoke, not both.")
        if not self.smoke:
            return [self.failed] if self.failed else []
        if runs := self.past or [file.parent for file in sorted(Path("runs").glob("*/run.json"))]:
            return runs
        raise InputError("--smoke learns from past runs, and ./runs holds none. Give --past RUN.")


def run_and_report(
    selection: Selection, options: dict[str, Any], out: Path | None, resume: bool, baseline: Path | None
) -> int:
    if resume and not out:
        raise InputError("--resume needs the folder of the run to finish: simenv run --resume RUN")
    settings = load_settings(**options)
    if resume and out and (out / "run.json").exists() and not (selection.paths or options["agent"]):
        folder = RunFolder.open(out)
        settings = folder.settings.with_secrets_of(settings).replace(**options)
        scenarios = read_suite(list(_files_of([folder]).values()))
    else:
        scenarios = selection.scenarios()
    against = summarize(RunFolder.open(baseline)) if baseline else None
    run = Run([validated(scenario, settings.seed) for scenario in scenarios], settings)
    out = out or new_folder()
    gc.freeze()  # what is loaded by now stays, and the collector need not walk it again and again
    try:
        with progress(len(scenarios) * settings.k) as on_trial:
            folder = run.into(out, resume, on_trial)
    except KeyboardInterrupt:
        say(f"Interrupted. The finished trials are kept. To go on: {resume_command(out, baseline)}")
        return exit_codes.INTERRUPTED
    outputs = write_outputs(folder, against, settings.gate)
    outputs.print()
    if run.budget.exhausted and outputs.summary.tally.missing:
        say(f"Stopped early: {run.budget.exhausted}. To go on, add a larger budget to: {resume_command(out, baseline)}")
    say(f"Report: {out / 'report.html'}")
    return outputs.decision.exit_code


def resume_command(out: Path, baseline: Path | None) -> str:
    """The folder keeps every setting, but not the baseline."""
    against = ["--baseline", str(baseline)] if baseline else []
    return shlex.join(["simenv", "run", "--resume", "--out", str(out), *against])


def _files_of(folders: list[RunFolder]) -> dict[str, Path]:
    return {name: s.source.file for folder in folders for name, s in folder.scenarios.items() if s.source.file}
