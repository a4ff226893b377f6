"""Trials whose agent, customer or judge is a function behind the loopback model server."""

from tests.support.common import IDENTITY, REFUND, scenario, trial_of
from tests.support.model_server import ModelServer, Reply

STEPS = [("verify_identity", IDENTITY), ("query_order", {"order_id": "SO-1001"}), ("process_refund", REFUND)]
DONE = "I've refunded $40.00 for order SO-1001. Is there anything else I can help with?"
OPENING = "A mug from order SO-1001 arrived broken. I want my $40 back."


def role(server, name="m", **settings):
    return {"use": f"openai:{name}", "base_url": server.url, "retries": 0, **settings}


def refunding(request):
    """An agent's model that makes the right calls one by one, and then says so."""
    made = sum(message["role"] == "tool" for message in request.messages)
    return Reply(calls=[STEPS[made]]) if made < len(STEPS) else DONE


def both_sides(request):
    """The models of a whole conversation: the agent asks who the customer is, and then refunds."""
    heard = sum(message["role"] == "user" for message in request.messages)
    if request.tools:
        return "Could you give me your email and zip code?" if heard == 1 else refunding(request)
    return [OPENING, "It's dana@example.com, zip 02134.", "###STOP###"][min(heard, 3) - 1]


def agent_trial(model, case=None, *, settings=None, **agent):
    """The trial, and the requests that the agent's server got."""
    with ModelServer(model) as server:
        return trial_of(case or scenario(), role(server, **agent), **settings or {}), server.requests
