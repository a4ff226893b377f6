from itertools import count

from simenv.analysis.summary import summarize
from simenv.runner.schedule import run_suite
from simenv.settings import Settings
from tests.support.common import scenario
from tests.support.inprocess import one_turn
from tests.support.model_server import ModelServer, Reply
from tests.support.models import refunding, role


def test_a_model_that_varies_at_temperature_0_is_asked_anew_and_shown_as_flaky(tmp_path):
    conversations, is_willing = count(), False

    def moody(request):
        nonlocal is_willing
        if len(request.messages) == 2:
            is_willing = next(conversations) % 2 == 0
        return refunding(request) if is_willing else "No. Is there anything else I can help with?"

    with ModelServer(moody) as server:
        settings = Settings().replace(agent=role(server, params={"temperature": 0}), k=4, concurrency=1)
        metrics = summarize(run_suite([scenario()], settings, tmp_path)).metrics
    assert (metrics["pass_rate"], metrics["pass_hat_k"]["4"], metrics["stability"]["flaky"]) == (0.5, 0, 1)
    assert metrics["suite_interval"][0] < 0.25 and metrics["suite_interval"][1] > 0.75


def test_a_run_has_as_many_model_calls_in_flight_as_its_concurrency(tmp_path):
    with ModelServer(lambda request: Reply("Goodbye.", delay=1)) as server:
        run_suite([one_turn()], Settings().replace(agent=role(server), k=30, concurrency=24), tmp_path)
    assert server.most_at_once == 24
