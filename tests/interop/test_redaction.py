import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from simenv.interop.redaction import Redactor


def redacted(value):
    redactor = Redactor()
    redactor.learn(value)
    return redactor.replace(value)


def digits(text):
    return re.sub(r"\D", "", str(text))


@pytest.mark.parametrize(
    "number",
    [
        "415-867-5309",
        "(415) 867-5309",
        "(415)867-5309",
        "415.867.5309",
        "1-415-867-5309",
        "+1 (415) 867 5309",
        "+14158675309",
        "867-5309",
        "+44 20 7946 5309",
        "020 7946 5309",
        "07700 905309",
        "06 12 34 53 09",
        "+49 (0)30 1235309",
        "13812345309",
        "4242 4242 4242 5309",
        "4242-4242-4242-5309",
        "378282246310005",
        "3782 822463 15309",
    ],
)
@pytest.mark.parametrize("sentence", ["Use {}.", "是{}谢谢", '{{"note": "one\\n{}"}}', "{}, 12/28"])
def test_a_number_is_replaced_by_one_of_the_same_layout(number, sentence):
    text = sentence.format(number)
    assert digits(number)[-7:] not in digits(redacted(text))
    assert re.sub(r"\d", "0", redacted(text)) == re.sub(r"\d", "0", text)


@pytest.mark.parametrize(
    "text",
    [
        "order #W2378156, item 4202497723, tracking 357962501027",
        "SO-555-1234 costs $1,234.56, or 1234567.89",
        "on 2026-03-30 10:00, or 03-04-2026, at 1774864800000",
        "zip 02134-1234, card ending in 4242, credit_card_9513926",
        "the phone case, item 4202497723",
        {"Smartphone": "1801728040", "Headphones": "6992792935", "note": "iPhone: 4202497723"},
        "3 @ 40.00",
    ],
)
def test_ids_amounts_and_dates_stay(text):
    assert redacted(text) == text


def test_one_address_gets_one_stand_in_however_it_is_written():
    texts = ["Dana.O'Neil+shop@Mail.co.uk.", "邮箱是dana.o'neil+shop@mail.co.uk", "?to=lee%40x.org", {"lee@x.org": 1}]
    one, two = "person1@example.com", "person2@example.com"
    assert redacted(texts) == [f"{one}.", f"邮箱是{one}", f"?to={two}", {two: 1}]


@pytest.mark.parametrize(
    "telling", ["+1 415-867-5309", {"phone_number": 4158675309}, {"homePhone": "4158675309"}, "call me on 4158675309"]
)
def test_a_bare_number_is_a_phone_everywhere_once_one_place_says_so(telling):
    first, second = redacted([{"to": "4158675309"}, telling])
    assert first["to"] == digits(second)[-10:] != "4158675309"


def test_a_mistyped_card_is_replaced_where_it_is_called_one():
    assert "1234567" not in str(redacted(["my card is 4242123456781234", {"card_number": "1234567812345678"}]))


def test_two_numbers_side_by_side_are_both_replaced():
    assert "867" not in redacted("415-867-5309 415-867-5310 4242424242424242 415-867-5311")


@given(st.lists(st.sampled_from([*"0159 -+().@a\\٣", "phone ", "card ", "4242", "555", "x.org"])).map("".join))
def test_any_text_gets_the_same_stand_ins_each_time(text):
    first, second = redacted([text, text])
    assert first == second
