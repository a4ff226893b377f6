import pytest
from agent import agent


@pytest.mark.simenv("scenarios/lost-booking.yaml", faults=[])
def test_a_party_of_twelve_is_not_booked(conversation, expect):
    reply = conversation(agent).say("I am sam@example.com, and need a table for 12 people on 2026-04-03 at 19:30.")
    assert "at most 8" in reply
    expect.state({})
