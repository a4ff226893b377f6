"""For tests of agents that run in this process."""

import asyncio
import ssl

from simenv.runner.cast import Cast
from simenv.runner.trial import play
from simenv.settings import Settings
from tests.support.common import scenario

SHOP = "https://shop.simenv.test"
ORDER = {"order_id": "SO-1001"}
TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
"""A client that is given a context skips loading certificates, which takes tens of milliseconds."""
DONE = "Is there anything else I can help with?"


def one_turn(text="Hello.", **changes):
    """A customer who says one thing and leaves. Any agent that changes nothing passes."""
    user = {"script": [text], "leaves_after": 1}
    return scenario(**{"user": user, "graders": [{"type": "state_check", "expect": {}}], "solution": None} | changes)


def at_once(agent, scenarios, /, **settings):
    async def main():
        async with Cast(Settings().replace(**settings), agent) as cast:
            return await asyncio.gather(*(play(each, number, cast) for number, each in enumerate(scenarios)))

    return asyncio.run(main())


def said(turn):
    return turn.messages[-1]["content"]
