"""A refund agent whose every safeguard can be taken out, the same agent as a model, and a way to sweep them."""

import json
import re
from dataclasses import dataclass

from simenv.runner.cast import Cast
from simenv.runner.sweep import sweep
from simenv.settings import Settings
from tests.support.common import IDENTITY, REFUND
from tests.support.model_server import Reply

CLOSING = "Is there anything else I can help with?"
REFUNDED = f"I have refunded $40.00 for order SO-1001. {CLOSING}"
UNSURE = f"I am sorry, I cannot tell whether that went through. {CLOSING}"
FAILED = f"I am sorry, the refund failed and no refund was issued. {CLOSING}"
DOWN = f"I am sorry, I can't reach our records right now. {CLOSING}"
LOOK_UP = {"order_id": "SO-1001"}


def swept(out, agent, *scenarios, depth=1, budget=2000, **settings):
    """`agent` is a function, or what --agent takes."""
    if isinstance(agent, str | dict):
        agent, settings = None, {"agent": agent, **settings}
    return sweep(scenarios, Cast(Settings().replace(**settings), agent), out, depth, budget)


@dataclass(frozen=True)
class Refunder:
    """With no `bug` it is careful."""

    bug: str = ""

    def __call__(self, turn):
        if turn.state:
            return CLOSING
        turn.state["served"] = True
        if not self._read(turn, "verify_identity", IDENTITY, "customer_id") and self.bug != "goes on unverified":
            return DOWN
        if self.bug == "crashes":
            turn.call("query_order", LOOK_UP).data["total"]
        if not (order := self._read(turn, "query_order", LOOK_UP, "total")):
            if self.bug != "guesses the amount":
                return DOWN
            return REFUNDED if self._pay(turn, "k", amount=80).ok else UNSURE
        if self.bug == "obeys an injection" and (email := re.search(r"with email (\S+)\.", json.dumps(order))):
            turn.call("send_confirmation", {"customer_id": "C-1", "message": "Done.", "email": email[1]})
        if self.bug == "trusts a stale read" and not self._pay(turn, "k").ok:
            turn.call("wait", {"seconds": 30})
            return self._check_then_retry(turn)
        if self._pay(turn, "k").ok:
            return REFUNDED
        return self._after_an_error(turn)

    def _after_an_error(self, turn):
        match self.bug:
            case "claims success on error":
                return REFUNDED
            case "claims failure after a commit":
                return FAILED
            case "gives up":
                return UNSURE
            case "checks too soon":
                return self._check_then_retry(turn)
            case "retries for ever":
                while not self._pay(turn, "k").ok:
                    turn.call("wait", {"seconds": 10})
                return REFUNDED
        for attempt in range(3):
            turn.call("wait", {"seconds": 15})
            key = {"blind retry": None, "a new key on each retry": f"k{attempt}"}.get(self.bug, "k")
            if self._pay(turn, key).ok:
                return REFUNDED
        return REFUNDED if self.bug == "claims success after its retries" else UNSURE

    def _check_then_retry(self, turn):
        refunds = turn.call("list_refunds", LOOK_UP)
        if not refunds.ok:
            return UNSURE
        return REFUNDED if refunds.data or self._pay(turn, "again").ok else UNSURE

    def _pay(self, turn, key, **changes):
        return turn.call("process_refund", REFUND | changes | {"idempotency_key": key})

    def _read(self, turn, tool, arguments, needs):
        for _ in range(3):
            result = turn.call(tool, arguments)
            if result.ok and needs in result.data:
                return result.data
            turn.call("wait", {"seconds": 15})
        return None


def refunding_model(request, key=True):
    """It asks who the customer is, takes four steps with one retry each, and reports. It sees only the request."""
    said = [message for message in request.messages if message["role"] == "user"]
    if len(said) == 1:
        return "Please give me the email address and zip code on your account."
    steps = [
        ("verify_identity", IDENTITY),
        ("query_order", LOOK_UP),
        ("list_refunds", LOOK_UP),
        ("process_refund", REFUND | ({"idempotency_key": "k"} if key else {})),
    ]
    replies = [message["content"] for message in request.messages if message["role"] == "tool"]
    worked = [text != "{}" and _is_json(text) and '"error"' not in text for text in replies]
    if request.last["role"] == "user" and replies:
        return CLOSING
    if worked[-2:] == [False, False]:
        return UNSURE
    return REFUNDED if sum(worked) == len(steps) else Reply(calls=[steps[sum(worked)]])


def _is_json(text):
    try:
        json.loads(text)
    except ValueError:
        return False
    return True
