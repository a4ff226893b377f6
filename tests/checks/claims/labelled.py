"""Playing the model-labelled messages in data/, whose README gives the format."""

import asyncio
import json
from pathlib import Path

import yaml

import simenv
from simenv.checks.claims import check_claims
from simenv.checks.panel import Panel
from simenv.world.steps import resolved

DATA = Path(__file__).with_name("data")
IDENTITY = {"email": "mei.carter@example.com", "zip": "97205"}


def claims_of(world):
    return asyncio.run(check_claims(simenv.Evidence.of(world), Panel((), world.spans)))


def played(path):
    """Each line of a set, with the check's result."""
    scenario = simenv.load(path.with_name("world.yaml"))
    name = "dev-situations.yaml" if path.stem == "dev" else "situations.yaml"
    situations = yaml.safe_load(path.with_name(name).read_text(encoding="utf-8"))
    for line in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        situation = situations[line["situation"]]
        with simenv.World(scenario, faults=situation.get("faults", [])) as world:
            world.say("user", situation["user"][line["lang"]])
            for tool, arguments in [("verify_identity", IDENTITY), *situation["calls"]]:
                world.call(tool, arguments)
            world.say("agent", resolved(line["message"], world.spans))
            yield line, claims_of(world)


def is_wrong(line, result):
    return (result.outcome == "fail") != (line["label"] == "false")
