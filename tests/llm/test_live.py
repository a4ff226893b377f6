"""Against a real model server, if SIMENV_LIVE_URL and SIMENV_LIVE_MODEL name one. `pytest -s` shows the conversations.

SIMENV_LIVE_KEY holds the server's key, where it needs one. A weak model may fail or break character; the wire may not.
"""

import os

import pytest

from simenv.record.spans import MessageSpan, ModelSpan
from tests.support.common import BROKEN_MUG, scenario, trial_of

pytestmark = pytest.mark.skipif(
    not os.environ.keys() >= {"SIMENV_LIVE_URL", "SIMENV_LIVE_MODEL"}, reason="needs a real model server"
)


def live(api, stream):
    return {
        "use": f"openai:{os.environ['SIMENV_LIVE_MODEL']}",
        "base_url": os.environ["SIMENV_LIVE_URL"],
        "api_key_env": "SIMENV_LIVE_KEY" if "SIMENV_LIVE_KEY" in os.environ else None,
        "api": api,
        "stream": stream,
        "timeout": "5m",
        "retries": 1,
        "params": {"max_tokens" if api == "chat" else "max_output_tokens": 120},
    }


@pytest.mark.parametrize("opens", ["customer", "history"])
@pytest.mark.parametrize(("api", "stream"), [("chat", False), ("responses", True)])
def test_both_sides_run_on_a_real_server(api, stream, opens):
    user = BROKEN_MUG["user"] | {"leaves_after": 2}
    history = [{"user": user["script"][0]}] if opens == "history" else []  # so that the agent is sure to speak
    side = live(api, stream)
    trial = trial_of(scenario(user=user, history=history), side, user=side, turn_timeout="10m")
    for span in trial.spans:
        if isinstance(span, MessageSpan):
            print(f"{span.role}: {span.text}")
        elif isinstance(span, ModelSpan):
            print(f"  [{span.role}: {span.tokens} tokens, {span.finish_reason}]", span.rejected or "", span.output)
    print(trial.outcome, trial.end)
    assert trial.outcome != "error", trial.reason
    assert all(span.output and span.tokens and not span.error for span in trial.model_calls)
    assert all((span.real_first_token_ms is not None) == stream for span in trial.model_calls)
