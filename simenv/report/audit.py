"""What `simenv check` prints."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from simenv.runner.audit import Audit
from simenv.text import printable
from simenv.words import counted

_IDS_SHOWN = 20


def problem_lines(audit: Audit) -> Iterator[str]:
    if audit.problems:
        yield printable(f"FAIL {audit.scenario.id}")
    for problem in audit.problems:
        yield printable(f"  {audit.scenario.source.error(problem.place, f'{problem.kind}: {problem.message}')}")
        yield printable(f"    mend: {problem.mend}")


def summary_lines(audits: Sequence[Audit]) -> Iterator[str]:
    by_kind: dict[str, list[str]] = defaultdict(list)
    for audit in audits:
        for kind in dict.fromkeys(problem.kind for problem in audit.problems):
            by_kind[kind].append(audit.scenario.id)
    if by_kind:
        yield ""
    for kind, ids in by_kind.items():
        shown = ", ".join(ids[:_IDS_SHOWN]) + (", ..." if ids[_IDS_SHOWN:] else "")
        yield printable(f"{kind} ({len(ids)}): {shown}")
    flawed = sum(bool(audit.problems) for audit in audits)
    fates = ("killed", "survived", "equivalent", "refused")
    mutants = ", ".join(f"{sum(getattr(audit, fate) for audit in audits)} {fate}" for fate in fates)
    yield (
        f"{counted(len(audits), 'scenario')}: {len(audits) - flawed} sound, {flawed} with problems. Mutants: {mutants}."
    )
