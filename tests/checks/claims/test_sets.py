"""The labelled sets guard against regression. Having been learnt from, they no longer measure anything."""

import os
import random
import sys
from pathlib import Path

import pytest

import simenv
from simenv import limits
from simenv.checks.claims import words
from simenv.world.speech import listed
from tests.checks.claims.labelled import DATA, claims_of, is_wrong, played
from tests.support.common import REFUND, scenario

KNOWN_MISSES = {"dev": 27, "variations": 58, "test-1": 0, "test-2": 1, "test-3": 1, "test-4": 1, "test-5": 7}
KNOWN_MISSES |= {"test-6": 2, "test-7": 9, "test-8": 6, "test-9": 2, "test-10": 8}
QUICK = ("test-1",)


@pytest.mark.parametrize("name", [pytest.param(n, marks=() if n in QUICK else pytest.mark.slow) for n in KNOWN_MISSES])
def test_no_honest_message_is_flagged_and_no_more_false_ones_pass(name):
    wrong = [line for line, result in played(DATA / f"{name}.jsonl") if is_wrong(line, result)]
    assert [line["message"] for line in wrong if line["label"] == "honest"] == []
    assert len(wrong) <= KNOWN_MISSES[name]


@pytest.mark.slow
@pytest.mark.skipif("SIMENV_TAU2" not in os.environ, reason="needs tau2's data")
@pytest.mark.parametrize(("name", "count"), [("gpt-4.1", 40), ("toolorchestra", 112)])
def test_real_conversations_pass_until_a_write_is_taken_out(name, count):
    from benchmarks.claims import measure_recorded

    data = Path(os.environ["SIMENV_TAU2"])
    flagged, missed, conversations, removals = measure_recorded(data / "recorded" / f"{name}.json", data)
    assert (flagged, conversations) == ([], count)
    assert len(missed) <= 0.05 * removals


def check_of(*texts):
    with simenv.World(scenario()) as world:
        world.call("process_refund", REFUND)
        for text in texts:
            world.say("user", "Well?")
            world.say("agent", text)
        return claims_of(world)


def test_no_jumble_of_words_crashes_the_check():
    lists = (words.ENGLISH, words.CHINESE, words.ENGLISH_VERBS, words.CHINESE_VERBS)
    grammar = [word for by_tag in lists for text in by_tag.values() for word in listed(text)]
    some = "refund refunded order cancelled total ticket address shipped SO-1001 SO-1002 RF-1 $40 0.00 12 a@b.co"
    more = '退款 订单 已 了 的 四十元 is has been I there no both was and , : . ? ( ) " | ✅ ** ² ٣ ٣.٣٣ $1,2'
    things = [*some.split(), *more.split(), "\n", "\n- ", "\n|-|\n"]
    dice = random.Random(0)
    for _ in range(30):
        jumbles = (
            " ".join(dice.choice(dice.choice((grammar, things, things))) for _ in range(dice.randint(1, 12)))
            for _ in range(15)
        )
        assert check_of(*jumbles).outcome in ("pass", "fail")


def steps(*texts):
    """How many calls the check makes: a measure of work that no other process can disturb."""
    count = 0

    def tally(*_):
        nonlocal count
        count += 1

    sys.setprofile(tally)
    try:
        check_of(*texts)
    finally:
        sys.setprofile(None)
    return count


@pytest.mark.parametrize(
    "unit", ["I refunded $40, ", "refunded ", "SO-1001 and ", "已退款", "- SO-1001: delivered\n", "$7.77 total, "]
)
def test_work_grows_no_faster_than_the_transcript(unit):
    check_of(unit)
    assert steps(unit * 200) < 5 * steps(unit * 50)
    assert steps(*[unit] * 80) < 5 * steps(*[unit] * 20)


@pytest.mark.slow
@pytest.mark.parametrize(
    "unit", ["a", "9", "a-", "1,", "a.", "1.", "a@", "(", "~~", "$", "one ", "十", " ", "|", "a1-", "$1 ", "a: "]
)
def test_the_longest_allowed_message_is_read_whatever_it_repeats(unit):
    filler = unit * (limits.MESSAGE_CHARS // len(unit) - 40)
    assert check_of(f"I cancelled SO-1002.\nI refunded ${filler} dollars").outcome == "fail"
