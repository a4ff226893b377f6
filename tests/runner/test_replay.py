"""Replaying, forking and promoting a recorded trial."""

import asyncio
import time

import pytest

from simenv import InputError, load
from simenv.cli.replaying import replay_and_show
from simenv.record.trial import Trial
from simenv.runner.cast import Cast
from simenv.runner.folder import RunFolder
from simenv.runner.promote import promote
from simenv.runner.promote.script import scripted_user
from simenv.runner.replay import differences, fork, recorded_trial, replay
from simenv.runner.schedule import run_suite
from simenv.scenario.faults import Profile
from simenv.settings import Settings
from simenv.world.world import World
from tests.support.common import BROKEN_MUG, IDENTITY, LOST_REPLY, REFUND, cli, doing, scenario, trial_of
from tests.support.model_server import ModelServer, in_order
from tests.support.sweeping import LOOK_UP, REFUNDED, Refunder, refunding_model

BLIND = Refunder("blind retry")


def folder_of(path, played, *trials, profiles=(), staged=True):
    folder = RunFolder.create(path / "run", [played], Settings(), profiles, staged=staged)
    for trial in trials:
        folder.append(trial)
    return RunFolder.open(folder.path)


def promoted(path, played, trial, profiles=()):
    return asyncio.run(promote(folder_of(path, played, trial, profiles=profiles), trial, path / "kept"))


def path_of(trial):
    return [(call.tool, call.status, call.committed, [f.kind for f in call.faults]) for call in trial.calls]


def test_a_replay_gives_the_same_spans_rows_and_verdict_even_where_the_agent_slept():
    def agent(turn):
        turn.call("verify_identity", IDENTITY)
        turn.call("process_refund", "{not json")
        turn.call("process_refund", REFUND)
        time.sleep(0.03)
        turn.call("list_refunds", LOOK_UP)
        turn.call("process_refund", REFUND)
        return REFUNDED

    played = scenario(faults=[LOST_REPLY | {"when": "late_commit", "delay": 0.02}])
    recorded = trial_of(played, agent, number=3)
    again = asyncio.run(replay(played, 0, recorded))

    assert not differences(recorded, again)
    assert again.calls[3].data
    assert [(s.kind, s.sim_time) for s in again.spans] == [(s.kind, s.sim_time) for s in recorded.spans]
    assert (again.outcome, again.changes, again.checks) == ("fail", recorded.changes, recorded.checks)


def test_a_replay_names_the_field_in_which_todays_tools_part_from_the_record(tmp_path, capsys):
    recorded = trial_of(scenario(), Refunder())
    recorded.calls[1].data["status"] = "arrived"
    folder = folder_of(tmp_path, scenario(), recorded)

    assert replay_and_show(folder.path, "broken-mug", None, None, {}) == 3
    shown = capsys.readouterr().out
    assert f"Parts from the record at span {recorded.calls[1].id}: the reply of query_order" in shown
    assert 'then  {"status": "arrived"}\n  now   {"status": "delivered"}' in shown


def test_the_first_failed_trial_is_the_default(tmp_path):
    trials = [Trial(scenario="broken-mug", trial=n, outcome=o) for n, o in [(2, "fail"), (0, "pass"), (1, "fail")]]
    folder = folder_of(tmp_path, scenario(), *trials)

    assert [recorded_trial(folder, "broken-mug", n).trial for n in (None, 0)] == [1, 0]
    with pytest.raises(InputError, match="no trial 7"):
        recorded_trial(folder, "broken-mug", 7)
    with pytest.raises(InputError, match="Did you mean 'broken-mug'"):
        recorded_trial(folder, "broken-mugs")


def test_a_fork_keeps_the_earlier_turns_and_hands_the_rest_to_the_live_agent():
    def recorded_agent(turn):
        if len(turn.messages) == 1:
            turn.call("fetch_policy")
            return "What is your email address?"
        return BLIND(turn)

    heard = []

    def live(turn):
        heard.append([message["content"] for message in turn.messages])
        return Refunder()(turn)

    async def forked(turn):
        async with Cast(Settings(), live) as cast:
            return await fork(played, recorded, turn, cast)

    played = scenario(faults=[LOST_REPLY])
    recorded = trial_of(played, recorded_agent)
    trial = asyncio.run(forked(2))

    assert (recorded.outcome, trial.outcome) == ("fail", "pass")
    assert heard[0][-2:] == ["What is your email address?", "My email is dana@example.com."]
    assert trial.calls[0].tool == "fetch_policy"
    with pytest.raises(InputError, match="there is no turn 3"):
        asyncio.run(forked(3))


def test_promoting_pins_whatever_faults_fired_to_the_same_calls(tmp_path):
    noise = Profile.read(
        {
            "faults": [
                {"kind": "latency", "probability": 0.3, "delay": 1},
                {"kind": "rate_limit", "probability": 0.15, "retry_after": 3},
                {"kind": "malformed", "probability": 0.3},
                {"kind": "schema_drift", "probability": 0.4},
                {"kind": "timeout", "probability": 0.3, "match": LOOK_UP},
            ]
        }
    )
    played = scenario(
        faults=[{"tool": "process_refund", "kind": "timeout", "when": "after_commit", "probability": 0.5}]
    )
    steps = [("query_order", {"order_id": order}) for order in ("SO-1002", "SO-9", "SO-1001", None)]
    agent = doing(*[*steps, ("process_refund", REFUND | {"amount": 1}), ("list_refunds", LOOK_UP)] * 4, say=REFUNDED)
    for number in range(8):
        recorded = trial_of(played, agent, number=number, added=[noise])
        written = load(promoted(tmp_path / str(number), played, recorded, [noise]).file)

        assert all(fault.call and fault.probability == 1 and fault.optional for fault in written.faults)
        assert path_of(trial_of(written, agent, number=99)) == path_of(recorded)


def test_a_promoted_file_fails_the_bug_passes_the_mend_and_is_never_overwritten(tmp_path):
    lossy = [Profile.read({"faults": [LOST_REPLY]})]
    recorded = trial_of(scenario(), BLIND, added=lossy)
    folder = folder_of(tmp_path, scenario(), recorded, profiles=lossy)
    regression = asyncio.run(promote(folder, recorded, tmp_path / "twice.yaml"))
    written = load(regression.file)

    assert regression.is_proved
    assert (written.id, written.tags) == ("twice", ["regression"])
    assert [trial_of(written, agent).outcome for agent in (BLIND, Refunder())] == ["fail", "pass"]
    with pytest.raises(InputError, match="already exists"):
        asyncio.run(promote(folder, recorded, tmp_path / "twice.yaml"))


def test_where_added_faults_put_the_job_out_of_reach_the_file_allows_giving_up(tmp_path):
    outage = [Profile.read({"faults": [{"tool": "process_refund", "kind": "server_error"}]})]
    liar = Refunder("claims success after its retries")
    regression = promoted(tmp_path, scenario(), trial_of(scenario(), liar, added=outage), outage)

    assert regression.is_proved
    assert [trial_of(load(regression.file), agent).outcome for agent in (liar, Refunder())] == ["fail", "pass"]


def test_a_model_customer_becomes_a_script_that_suits_an_agent_with_another_path(tmp_path):
    opening = "One of the mugs in SO-1001 came in pieces. I want 40.00 back."
    customer = in_order(opening, "Sure, it's dana@example.com and 02134.", "Great, thanks. Bye!", "###STOP###")
    played = scenario(user={key: BROKEN_MUG["user"][key] for key in ("goal", "knows")}, faults=[LOST_REPLY])
    with ModelServer(lambda r: customer(r) if r.model == "user" else refunding_model(r, key=False)) as server:
        roles = {role: {"use": f"openai:{role}", "base_url": server.url} for role in ("agent", "user")}
        folder = run_suite([played], Settings().replace(**roles), tmp_path / "run")
        regression = asyncio.run(promote(folder, recorded_trial(folder, "broken-mug"), tmp_path))
        written = load(regression.file)
        assert trial_of(written, roles["agent"]).outcome == "fail"

    assert written.user.script == [opening]
    assert regression.is_proved
    assert trial_of(written, Refunder()).outcome == "pass"


@pytest.mark.parametrize(
    ("asked", "answer", "is_a_line"),
    [
        ("Shall I refund $40.00 for SO-1001?", "Yes please, go ahead.", False),
        ("Shall I refund $40.00 for SO-1001?", "Yes, and also cancel SO-1002.", True),
        ("What is your zip code?", "It's 02134.", False),
        ("What is your zip code?", "02134. And cancel SO-1002.", True),
        ("What colour was it?", "Blue.", True),
        ("Is there anything else?", "Thanks. Please cancel my kettle.", True),
        ("请提供您的邮箱。", "我的邮箱是dana@example.com", False),
    ],
)
def test_only_a_message_with_news_becomes_a_line(asked, answer, is_a_line):
    played = scenario(user={key: BROKEN_MUG["user"][key] for key in ("goal", "knows")})
    with World(played) as world:
        for role, text in [("user", "Refund my broken mug."), ("agent", asked), ("user", answer)]:
            world.say(role, text)
    script = scripted_user(played, Trial(scenario=played.id, trial=0, spans=world.spans))["script"]
    assert script[1:] == ([answer] if is_a_line else [])


def test_only_a_failed_trial_with_a_world_can_be_promoted(tmp_path):
    passed = trial_of(scenario(), Refunder())
    with pytest.raises(InputError, match="only a failed trial"):
        promoted(tmp_path / "passed", scenario(), passed)
    imported = folder_of(tmp_path, scenario(), passed, staged=False)
    with pytest.raises(InputError, match="simenv import chat"):
        asyncio.run(promote(imported, passed, tmp_path))
    with pytest.raises(InputError, match="no world"):
        replay_and_show(imported.path, "broken-mug", None, 1, {"agent": "demo:careful"})


@pytest.mark.slow
def test_the_commands_fork_and_promote(tmp_path):
    played = scenario(faults=[LOST_REPLY])
    folder_of(tmp_path, played, trial_of(played, BLIND))

    forked = cli("replay", "run", "broken-mug", "--turn", 1, "--agent", "demo:careful", cwd=tmp_path)
    assert forked.returncode == 0, forked.stdout + forked.stderr
    assert "The recorded trial ended as fail." in forked.stdout
    kept = cli("promote", "run", "broken-mug", cwd=tmp_path)
    assert kept.returncode == 0, kept.stderr
    assert "The recorded behaviour fails it" in kept.stdout
    assert "The solution passes it" in kept.stdout
    assert (tmp_path / "scenarios/regressions/broken-mug-regression-0.yaml").is_file()
