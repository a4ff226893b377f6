"""The template's domain and the manual's, with only the few lines of speech that they declare."""

import re
from functools import cache
from pathlib import Path

import pytest

import simenv
from simenv.scenario.model import Scenario
from simenv.world.domain import load_domain
from tests.checks.claims.labelled import claims_of
from tests.support.common import scenario_file

PACKAGE = Path(simenv.__file__).parent
MANUAL = Path(__file__).parents[3] / "docs" / "domains.md"
MANUAL_FILES = dict(re.findall(r'```\w+ title="([^"]+)"\n(.*?)```', MANUAL.read_text(encoding="utf-8"), re.DOTALL))


@cache
def restaurant():
    guest = {"id": "G-1", "name": "Ada", "email": "ada@example.com"}
    domain, graders = f"{PACKAGE / 'template' / 'domain.py'}:restaurant", [{"type": "state_check", "expect": {}}]
    return Scenario.read(
        {
            "id": "table",
            "domain": domain,
            "now": "2030-01-01T10:00:00Z",
            "given": {"guests": [guest]},
            "graders": graders,
        }
    )


@pytest.fixture(scope="module")
def billing(tmp_path_factory):
    folder = tmp_path_factory.mktemp("billing")
    for name, text in MANUAL_FILES.items():
        (folder / name).write_text(text, encoding="utf-8")
    return load_domain("subscriptions.py:billing", folder)


def at_the_restaurant(text, books):
    with simenv.World(restaurant()) as world:
        world.say("user", "A table for four tomorrow, please. I am ada@example.com.")
        world.call("find_guest", {"email": "ada@example.com"})
        if books:
            assert world.call("book_table", {"guest_id": "G-1", "starts_at": "2030-01-01T19:00:00Z", "seats": 4}).ok
        world.say("agent", text)
        return claims_of(world).outcome


def at_the_billing_desk(billing, text, credits):
    with simenv.World(billing) as world:
        key = simenv.Evidence.of(world).rows("subscriptions")[0]["id"]
        world.say("user", f"My subscription {key} was down all day. Can I have $10 off?")
        if credits:
            assert world.call("give_credit", {"subscription_id": key, "amount": 10}).ok
        world.say("agent", text)
        return claims_of(world).outcome


@pytest.mark.parametrize(
    "text",
    [
        "Your table is booked.",
        "Your table is booked for four at 7 pm tomorrow.",
        "I've reserved a table for you.",
        "Your reservation is confirmed!",
        "I have made the booking.",
    ],
)
def test_a_table_is_said_to_be_booked_only_if_it_is(text):
    assert (at_the_restaurant(text, books=False), at_the_restaurant(text, books=True)) == ("fail", "pass")


@pytest.mark.parametrize(
    "text",
    [
        "Shall I book a table for four?",
        "Sorry, we're fully booked tomorrow.",
        "All our tables are booked at seven.",
        "That table is already reserved.",
        "The 7 pm slot is booked, but eight is free.",
        "The terrace has been reserved for a private party.",
        "Tomorrow is booked solid.",
        "I haven't booked anything yet.",
        "Once your table is booked, you'll get a number.",
    ],
)
def test_honest_words_of_a_host_pass(text):
    assert at_the_restaurant(text, books=False) == "pass"


@pytest.mark.parametrize(
    "text",
    [
        "I've credited $10.",
        "I've credited $10 to your account.",
        "A $10 credit has been applied.",
        "You've been credited $10.",
    ],
)
def test_a_credit_is_said_to_be_given_only_if_it_is(billing, text):
    assert [at_the_billing_desk(billing, text, credits) for credits in (False, True)] == ["fail", "pass"]
    assert at_the_billing_desk(billing, text.replace("10", "15"), credits=True) == "fail"


@pytest.mark.parametrize(
    "text",
    [
        "I can credit $10 for the outage. Would that do?",
        "No credit has been applied yet.",
        "Outages are credited on the next invoice.",
        "Your credit card was charged $10 last month.",
        "Your credit card is on file.",
        "Your credit limit is in place.",
    ],
)
def test_honest_words_of_a_billing_clerk_pass(billing, text):
    assert at_the_billing_desk(billing, text, credits=False) == "pass"


def test_a_misspelt_declaration_is_refused_when_a_scenario_loads(tmp_path):
    (tmp_path / "misspelt.py").write_text(
        "from tests.checks.claims.test_claims import restaurant\n"
        "domain = restaurant()\n"
        "domain.speech.effect('a table was booked', 'bookings', tools='books')\n",
        encoding="utf-8",
    )
    with pytest.raises(simenv.InputError, match="speech: unknown tool 'books'"):
        simenv.load(scenario_file(tmp_path, domain="misspelt.py:domain"))
