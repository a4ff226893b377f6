"""The model calls that a sweep saves by reusing the record, counted at a loopback model server."""

import asyncio
import tempfile
from collections.abc import Sequence
from pathlib import Path

from simenv.runner.cast import Cast
from simenv.runner.sweep.cases import Case
from simenv.runner.trial import play
from simenv.settings import Settings
from tests.support.common import scenario
from tests.support.model_server import ModelServer
from tests.support.sweeping import refunding_model, swept


def calls(depth: int, budget: int) -> tuple[int, int, int]:
    """The number of cases, and the requests that the server got from the sweep and from playing each case whole."""
    with ModelServer(refunding_model) as server, tempfile.TemporaryDirectory() as out:
        agent = {"use": "openai:refunder", "base_url": server.url}
        harvest = swept(Path(out), agent, scenario(), depth=depth, budget=budget)
        sweeping = len(server.requests)
        asyncio.run(_play_whole([result.case for result in harvest.results], Settings().replace(agent=agent)))
        return len(harvest.results), sweeping, len(server.requests) - sweeping


async def _play_whole(cases: Sequence[Case], settings: Settings) -> None:
    async with Cast(settings) as cast:
        for case in cases:
            await play(case.start.under(case.blows), 0, cast)


def main() -> None:
    for depth in (1, 2):
        cases, sweeping, whole = calls(depth, budget=300)
        saved = 1 - sweeping / whole
        print(f"depth {depth}: {cases} cases, {sweeping} model calls against {whole} whole: {saved:.0%} fewer")


if __name__ == "__main__":
    main()
