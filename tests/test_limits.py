import os
import sys
import threading
from pathlib import Path

import pytest

import simenv
from simenv import InputError, World, limits
from simenv.loading import read_suite
from simenv.scenario.matchers import matcher
from simenv.settings import Settings
from tests.support.common import REFUND, check, doing, scenario, trial_of

ENDLESS = {"regex": r"^(a|aa|a\w?)+\1$"}
STUBBORN = "a" * 80 + "!"


def test_a_regex_that_never_ends_is_an_error_and_not_a_verdict(monkeypatch):
    monkeypatch.setattr(limits, "REGEX_SECONDS", 0.05)
    graders = [{"type": "transcript", "never_says": ENDLESS}]
    trial = trial_of(scenario(graders=graders, solution=None), doing(say=STUBBORN))
    assert trial.outcome == "error"
    assert "ran past the limit of 0.05 seconds" in check(trial, "transcript").reason
    with World(scenario(faults=[{"kind": "timeout", "match": {"reason": ENDLESS}}])) as world:
        assert world.call("process_refund", REFUND | {"reason": STUBBORN}).status == 500
        assert "ran past the limit" in world.spans[-1].bug


def test_a_regex_too_large_to_compile_is_refused():
    with pytest.raises(ValueError, match="repeats more than the limit"):
        matcher({"regex": "(a{60000}){60000}"})


def test_sql_stops_at_the_size_of_its_result(monkeypatch):
    monkeypatch.setattr(limits, "SQL_RESULT_BYTES", 1_000_000)
    with World(scenario()) as world, pytest.raises(ValueError, match="more than the limit"):
        world.sql("select zeroblob(100000) from orders")


@pytest.mark.parametrize(
    ("more", "code"), [({"reason": "张" * 400_000}, "too_large"), ({"amount": "1e999999999"}, "bad_value")]
)
def test_an_argument_past_a_limit_is_a_tool_error(more, code):
    with World(scenario()) as world:
        assert world.call("process_refund", REFUND | more).code == code


@pytest.mark.parametrize("options", [{"k": 10**11}, {"concurrency": 10**8}, {"workers": 10**6}, {"turn_timeout": 0}])
def test_a_setting_that_no_run_could_keep_is_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        Settings().replace(**options)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a named pipe")
def test_a_pipe_is_read_only_up_to_the_limit(tmp_path):
    os.mkfifo(pipe := tmp_path / "case.yaml")
    writer = threading.Thread(target=pipe.write_bytes, args=[b"#" * (limits.FILE_BYTES + 1)])
    writer.start()
    with pytest.raises(InputError, match="larger than the limit"):
        simenv.load(pipe)
    writer.join()


def test_a_name_too_long_for_a_file_is_an_input_error():
    with pytest.raises(InputError, match="no such file"):
        read_suite([Path("x" * 300)])
    with pytest.raises(InputError, match="unknown fault profile"):
        World(scenario(), faults=["x" * 300])
