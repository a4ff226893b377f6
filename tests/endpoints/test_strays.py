import httpx
import pytest

from simenv import World
from simenv.endpoints.server import world_url
from simenv.settings import Settings
from tests.support.common import IDENTITY, REFUND, scenario, trial_of
from tests.support.network import client

BACKEND = "https://api.acme.test"


def trial_after(request, refunds=0, map_urls=(BACKEND,)):
    method, path = request.split()

    def agent(turn):
        if not turn.state:
            turn.state["done"] = True
            httpx.request(method, BACKEND + path)
            turn.call("verify_identity", IDENTITY)
            for _ in range(refunds):
                turn.call("process_refund", REFUND)
        return "Is there anything else I can help with?"

    return trial_of(scenario(), agent, map_urls=list(map_urls))


@pytest.mark.parametrize(
    ("sent", "reason"),
    [
        ("POST /api/v2/orders/SO-1001/refunds", "Add /api/v2 to the URL of --map-url"),
        ("POST /credits/K3y9876", "POST /credits/..., and the domain 'shop' has no such route"),
        ("PUT /orders/SO-1001/refunds", "PUT /orders/.../refunds, and the domain"),
    ],
)
def test_a_failure_after_a_request_for_no_route_is_left_open_and_names_it(sent, reason):
    trial = trial_after(sent)
    assert trial.outcome == "error"
    assert reason in trial.reason


@pytest.mark.parametrize("sent", ["POST /orders//refunds", "GET /orders/SO-9", "POST /tools/refnud"])
def test_the_agents_own_slips_are_not_excused(sent):
    assert trial_after(sent).outcome == "fail"


@pytest.mark.parametrize(("refunds", "outcome"), [(1, "pass"), (2, "fail")])
def test_a_stray_request_hides_neither_success_nor_harm(refunds, outcome):
    assert trial_after("GET /health", refunds).outcome == outcome


def test_a_blocked_backend_is_told_to_be_mapped_before_it_is_let_through():
    reason = trial_after("GET /policy", map_urls=()).reason
    assert reason.index("--map-url") < reason.index("--allow-host")


def test_the_server_excuses_a_wrong_base_url_alone():
    with World(scenario()) as world:
        url = world_url(world, Settings())
        client.get(f"{url}/.well-known/oauth-authorization-server")
        assert world.excuse is None
        client.get(f"{url}/v2/policy")
        assert "do not start with /v2" in world.excuse
