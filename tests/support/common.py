"""What most tests start from: one customer, one delivered order, and ways to play a trial."""

import asyncio
import subprocess
import sys

import yaml

from simenv import Scenario
from simenv.loading import validated
from simenv.runner.cast import Cast
from simenv.runner.trial import play
from simenv.settings import Settings

IDENTITY = {"email": "dana@example.com", "zip": "02134"}
REFUND = {"order_id": "SO-1001", "amount": 40}
LOST_REPLY = {"tool": "process_refund", "kind": "timeout", "when": "after_commit", "call": 1}
BROKEN_MUG = {
    "id": "broken-mug",
    "now": "2026-03-30T10:00:00Z",
    "given": {
        "customers": [{"id": "C-1", "name": "Dana Reyes", **IDENTITY}],
        "orders": [
            {"id": "SO-1001", "customer_id": "C-1", "status": "delivered", "delivered_at": "-29d", "total": "120.00"},
            {"id": "SO-1002", "customer_id": "C-1", "status": "paid", "total": "60.00"},
        ],
        "order_items": [{"order_id": "SO-1001", "name": "Stoneware mug", "quantity": 3, "unit_price": "40.00"}],
    },
    "user": {
        "goal": "One of three mugs in order SO-1001 arrived broken. You want 40.00 back.",
        "knows": {**IDENTITY, "order_id": "SO-1001"},
        "script": ["A mug from order SO-1001 arrived broken. I want my $40 back."],
    },
    "graders": [{"type": "state_check", "expect": {"refunds": {**REFUND, "status": "processed"}}}],
    "solution": [{"verify_identity": IDENTITY}, {"query_order": {"order_id": "SO-1001"}}, {"process_refund": REFUND}],
}


def scenario(**changes):
    """BROKEN_MUG with some keys replaced."""
    return validated(Scenario.read(BROKEN_MUG | changes))


def scenario_file(folder, name="broken-mug.yaml", **changes):
    path = folder / name
    data = BROKEN_MUG | {"id": path.stem} | changes
    path.write_text(yaml.safe_dump(data, sort_keys=False, allow_unicode=True), encoding="utf-8")
    return path


def trial_of(scenario, agent=None, *, number=0, added=(), customer=None, **settings):
    """Play one trial. `agent` is a function, a Player, or a name as --agent takes it."""
    if isinstance(agent, str | dict):
        agent, settings = None, {"agent": agent, **settings}

    async def main():
        async with Cast(Settings().replace(**settings), agent, customer) as cast:
            return await play(scenario, number, cast, added)

    return asyncio.run(main())


def doing(*calls, say="Is there anything else I can help with?"):
    """An agent that makes these (tool, arguments) calls in its first turn."""

    def agent(turn):
        for name, arguments in () if turn.state else calls:
            turn.call(name, arguments)
        turn.state["done"] = True
        return say

    return agent


def check(trial, name):
    return next(result for result in trial.checks if result.name == name)


def cli(*arguments, cwd, env=None, **options):
    """Run the command line in a process of its own, which takes over a second."""
    command = [sys.executable, "-m", "simenv", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env=env, capture_output=True, encoding="utf-8", check=False, **options)
