"""`simenv sweep`: searching for the faults that break an agent, and writing each bug down as a scenario."""

import asyncio
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path

from simenv.errors import InputError
from simenv.runner.audit import must_be_solvable
from simenv.runner.cast import Cast
from simenv.runner.folder import sole_writer
from simenv.runner.promote import Regression, file_name, write_regression
from simenv.runner.sweep.confirming import confirm, mark_unconfirmed
from simenv.runner.sweep.results import Finding, Harvest, Result
from simenv.runner.sweep.search import Search
from simenv.scenario.model import Scenario

SUMMARY = "sweep.json"
_LEAVES_A_WAY = ("injection", "duplicate", "stale_read")
"""The call still answers, so these are no reason to give up."""


def sweep(
    scenarios: Sequence[Scenario],
    cast: Cast,
    out: Path,
    depth: int = 1,
    budget: int = 2000,
    on_result: Callable[[Result, int], object] = lambda result, planned: None,
) -> Harvest:
    """Close the cast, and leave a scenario for each finding in `out`/scenarios."""
    cast.must_suit(scenarios)
    if cast.uses_model:
        must_be_solvable(scenarios, cast.settings.seed)
    search = Search(cast, on_result)

    async def main() -> None:
        async with cast:
            await search.run(scenarios, depth, budget)
            await confirm(search)
        for finding in search.harvest.findings:
            finding.regression = await _write(finding, cast.settings.seed, out / "scenarios")

    if taken := [name for name in (SUMMARY, "scenarios", "run.json") if (out / name).exists()]:
        raise InputError(f"this folder already holds '{taken[0]}'. Choose another --out.", out)
    with sole_writer(out):
        try:
            asyncio.run(main())
        except KeyboardInterrupt:
            search.stop("the sweep was interrupted")
            search.harvest.interrupted = True
            mark_unconfirmed(search.harvest)
    return search.harvest


async def _write(finding: Finding, seed: int, folder: Path) -> Regression:
    bug, blows, scenario = finding.bug, finding.case.blows, finding.case.start.scenario
    failed = next(check for check in finding.trial.failed_checks if check.name == bug.check)
    # A veto that is not harm, such as a Python check's, would be waived along with the job.
    may_give_up = failed.harm or not bug.is_harm
    faults = finding.case.start.under(()).to_data()["faults"]
    for blow in blows:
        faults.append(
            blow.to_data() | ({"may_give_up": True} if may_give_up and blow.fault not in _LEAVES_A_WAY else {})
        )
    under = " and then ".join(map(str, blows)) or "no fault"
    changes = {"faults": faults, "description": f"{scenario.id}, under {under}."}
    if finding.trial.outcome == "pass":  # its weights let the harm through
        changes["scoring"] = None
    names = (file_name(scenario.id, bug.kind, bug.subject, str(n) if n > 1 else "") for n in count(1))
    file = next(folder / name for name in names if not (folder / name).exists())
    return await write_regression(scenario, seed, finding.trial, file, "Found by simenv sweep.", ["sweep"], **changes)
