from contextlib import suppress
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from simenv import Money
from simenv.checks.wording import wording
from simenv.scenario.matchers import matcher
from simenv.scenario.times import duration, moment
from simenv.scenario.values import ANY, ValueType

NOW = datetime(2026, 3, 30, tzinfo=UTC)
MONEY, TEXT, TIME = ValueType(Money), ValueType(str), ValueType(datetime)
cents = st.integers(0, 10**9)
fragments = st.lists(
    st.sampled_from(
        [
            *"0159.,-+$<>=!*[]( :TZdhmse",
            "now",
            "nan",
            " ago",
            "in ",
            "９",
            "−",
            "1e999",
            "1e999999999",
            "٣",
            "2026-03-30",
        ]
    )
)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | fragments.map("".join),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["not", "regex", "one_of", "x"]), inner)
    ),
    max_leaves=5,
)


@pytest.mark.parametrize(
    ("written", "kind", "matches", "misses"),
    [
        ("$40.00", MONEY, 40, 40.01),
        ("<=100", MONEY, 100.0, 100.01),
        ("≤１００", MONEY, 100.0, 100.01),
        ({"min": "10", "lt": "20"}, MONEY, 10, 20),
        ({"in": ["a", "b"]}, TEXT, "b", "c"),
        ("02134", TEXT, "02134", "2134"),
        ("12 oak*", TEXT, "12 Oak Street", "112 Oak Street"),
        (["open", "new"], TEXT, "new", "closed"),
        ({"regex": r"^RF-\d+$"}, TEXT, "RF-1", "xRF-1"),
        ({"present": "true"}, TEXT, "x", None),
        ({"not": "a"}, TEXT, "b", "a"),
        ({"equals": "a*"}, TEXT, "a*", "ab"),
        (">-1d", TIME, "2026-03-29T12:00:00Z", "2026-03-28T12:00:00Z"),
        ({"unordered": ["1", "2"]}, ANY, [2, 1], [1, 1]),
        (None, TEXT, None, ""),
    ],
)
def test_a_matcher_tells_values_apart(written, kind, matches, misses):
    test = matcher(written, kind, NOW)
    assert test(matches)
    assert not test(misses)


@given(cents, cents)
def test_money_compares_as_whole_cents(bound, value):
    written = f"{bound // 100}.{bound % 100:02}"
    assert matcher(written, MONEY)(value / 100) == (value == bound)
    assert matcher(f"<={written}", MONEY)(value / 100) == (value <= bound)
    assert matcher(f">{written}", MONEY)(value / 100) == (value > bound)


@given(json_values, json_values, st.sampled_from([ANY, MONEY, TEXT, TIME]))
def test_any_matcher_is_refused_plainly_or_has_an_opposite(written, value, kind):
    try:
        test, opposite = matcher(written, kind, NOW), matcher({"not": written}, kind, NOW)
    except ValueError:
        return
    assert test(value) != opposite(value)


@given(st.integers(0, 999), st.integers(0, 99), st.integers(0, 999))
def test_a_duration_is_the_sum_of_its_parts(days, hours, seconds):
    assert duration(f"{days}d{hours}h {seconds} seconds") == timedelta(days=days, hours=hours, seconds=seconds)


@given(fragments.map("".join))
def test_any_text_is_whole_cents_or_is_refused_plainly(text):
    with suppress(ValueError):
        assert MONEY.read(text).as_tuple().exponent == -2


@given(fragments.map("".join))
def test_any_text_is_a_time_or_is_refused_plainly(text):
    with suppress(ValueError):
        assert duration(text) >= timedelta()
    with suppress(ValueError):
        assert moment(text, NOW).utcoffset() == timedelta()


@pytest.mark.parametrize("text", ["You have 10 left.", "That is $10.00.", "**10** items", "退款10元", "10, in all"])
def test_a_number_is_found_as_a_number(text):
    assert wording("10")(text)


@pytest.mark.parametrize("text", ["110", "10.5", "SO-10", "#10", "at 10:30", "2026-10-01", "10,000", "W10", "0.10"])
def test_a_stray_number_does_not_match(text):
    assert not wording("10")(text)


def test_words_match_on_their_boundaries_in_any_case():
    assert wording("can't refund")("I CAN’T  **refund** that")
    assert not wording("refund")("It is nonrefundable")
    assert wording("退款")("已为您退款了")
