"""A short refund in the shop: the scenario, the model server's play of it, and a function that makes the same calls."""

_IDENTITY = {"email": "dana@example.com", "zip": "02134"}
_CALLS = {"verify_identity": _IDENTITY, "process_refund": {"order_id": "SO-1001", "amount": 40}}
_REQUEST = "A mug from order SO-1001 arrived broken. I want my $40 back. I'm dana@example.com, zip 02134."
_REPORT = "I have refunded $40.00 for order SO-1001."

SCENARIO = {
    "given": {
        "customers": [{"id": "C-1", **_IDENTITY}],
        "orders": [{"id": "SO-1001", "status": "delivered", "delivered_at": "-9d"}],
        "order_items": [{"name": "Stoneware mug", "quantity": 3, "unit_price": 40}],
    },
    "user": {"knows": _IDENTITY, "script": [_REQUEST]},
    "solution": [{name: arguments} for name, arguments in _CALLS.items()],
}
PLAY = {
    "id": "refund",
    "file": "refund.yaml",
    "cues": [],
    "customer": [_REQUEST, "###STOP###"],
    "agent": [[{"name": name, "arguments": arguments} for name, arguments in _CALLS.items()], _REPORT],
}


def agent(turn):
    for name, arguments in _CALLS.items():
        turn.call(name, arguments)
    return _REPORT


def busy(turn):
    """It first computes for about 20 ms, holding the GIL."""
    sum(number * number for number in range(500_000))
    return agent(turn)
