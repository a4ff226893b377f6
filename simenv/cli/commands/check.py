from typing import Annotated

from typer import Exit, Option

from simenv import exit_codes
from simenv.cli import options


def check(
    paths: options.Paths = None,
    tags: options.Tags = None,
    split: Annotated[str, Option(help="dev, test or all.")] = "all",
    seed: options.Seed = None,
) -> None:
    """Prove that scenarios can pass and can fail."""
    from simenv.loading import read_suite
    from simenv.report.audit import problem_lines, summary_lines
    from simenv.runner.audit import audit_all
    from simenv.settings import load_settings

    audits = []
    for audit in audit_all(read_suite(paths or (), tags or (), split), load_settings(seed=seed).seed):
        audits.append(audit)
        for line in problem_lines(audit):
            print(line, flush=True)
    print(*summary_lines(audits), sep="\n")
    raise Exit(exit_codes.FAILED if any(audit.problems for audit in audits) else exit_codes.PASSED)
