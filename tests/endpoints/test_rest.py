import json

import jsonschema
import pytest
from pydantic import BaseModel

from simenv import Context, Domain, World, limits
from simenv.endpoints.rest import answer
from tests.support.common import LOST_REPLY, REFUND, scenario

REFUNDS = "/orders/SO-1001/refunds"
FORM = {"content-type": "application/x-www-form-urlencoded"}

library = Domain("library", [])


class Shelf(BaseModel):
    room: str


@library.tool(route="GET /books/{isbn}")
def query_book(ctx: Context, isbn: str) -> dict:
    return {"isbn": isbn}


@library.tool(route="GET /books/recent")
def recent_books(ctx: Context, years: list[int], lent: bool = False, limit: int = 10, title: str = "any") -> dict:
    return {"years": years, "lent": lent, "limit": limit, "title": title}


@library.tool()
def find_shelf(ctx: Context, shelf: Shelf) -> str:
    return shelf.room


@pytest.fixture
def world():
    with World(scenario()) as world:
        yield world


def send(world, line, body=b"", headers=None):
    method, target = line.split()
    path, _, query = target.partition("?")
    reply = answer(
        world, method, path, query, headers or {}, body if type(body) is bytes else json.dumps(body).encode()
    )
    return reply, json.loads(reply.body)


@pytest.mark.parametrize(
    ("line", "body", "headers"),
    [
        ("POST /tools/process_refund", REFUND, None),
        (f"POST {REFUNDS}", {"amount": 40}, None),
        (f"POST {REFUNDS}/", REFUND, None),
        (f"POST {REFUNDS}?amount=40", b"", None),
        (f"POST {REFUNDS}", {"order_id": None, "amount": 40}, None),
        (f"POST {REFUNDS}", b"amount=40", FORM),
        (f"POST {REFUNDS}", {"amount": 40}, FORM),
        (f"POST {REFUNDS}", b'\xef\xbb\xbf{"amount": 40}', None),
    ],
)
def test_each_way_to_write_a_request_is_the_same_call(world, line, body, headers):
    assert send(world, line, body, headers)[0].status == 200
    assert [(span.tool, span.arguments) for span in world.spans] == [("process_refund", REFUND)]


@pytest.mark.parametrize(
    ("line", "body", "status", "code"),
    [
        ("GET /scenario", b"", 404, "unknown_route"),
        ("POST /tools/refund", REFUND, 404, "unknown_tool"),
        (f"DELETE {REFUNDS}", b"", 405, "method_not_allowed"),
        ("GET /tools/process_refund?order_id=SO-1001&amount=40", b"", 405, "method_not_allowed"),
        ("POST /openapi.json", b"", 405, "method_not_allowed"),
        (f"POST {REFUNDS}", b'{"amount": 4', 400, "malformed_arguments"),
        (f"POST {REFUNDS}", b'{"amount": NaN}', 400, "malformed_arguments"),
        (f"POST {REFUNDS}", b'{"amount": 40, "reason": "\xff"}', 400, "malformed_arguments"),
        (f"POST {REFUNDS}", [40], 400, "malformed_arguments"),
        pytest.param(f"POST {REFUNDS}", b"[" * 100_000, 400, "malformed_arguments", id="deep"),
        (f"POST {REFUNDS}", {"amount": 40, "reason": "x" * limits.ARGUMENT_BYTES}, 413, "too_large"),
        pytest.param(f"POST {REFUNDS}?" + "a=1&" * 2000, b"", 413, "too_large", id="many fields"),
        (f"POST {REFUNDS}", {"order_id": "SO-1002", "amount": 40}, 422, "bad_value"),
        (f"POST {REFUNDS}?amount=40&amount=4", b"", 422, "bad_value"),
        (f"POST {REFUNDS}?amount=forty", b"", 422, "bad_type"),
    ],
)
def test_a_bad_request_is_refused_and_changes_nothing(world, line, body, status, code):
    reply, data = send(world, line, body)
    assert (reply.status, data["error"]["code"], world.changes()) == (status, code, [])


def test_a_wrong_method_is_told_the_right_ones(world):
    assert send(world, f"PUT {REFUNDS}")[0].headers["Allow"] == "GET, POST"


def test_an_idempotency_key_in_the_header_replays_the_first_answer(world):
    first, second = (send(world, f"POST {REFUNDS}", {"amount": 40}, {"idempotency-key": "k"})[0] for _ in range(2))
    assert (second.body, second.headers["Idempotent-Replayed"]) == (first.body, "true")
    assert len(world.changes()) == 1


@pytest.mark.parametrize("line", [f"POST {REFUNDS}?amount=40", "GET /tools"])
def test_a_sealed_world_is_gone(world, line):
    world.seal()
    assert (send(world, line)[0].status, world.changes()) == (410, [])


def test_a_lost_reply_looks_the_same_whether_or_not_the_write_committed():
    replies = []
    for when in ("before_commit", "after_commit", "late_commit"):
        with World(scenario(faults=[LOST_REPLY | {"when": when}])) as world:
            replies.append(send(world, "POST /tools/process_refund", REFUND)[0])
    assert replies[0] == replies[1] == replies[2]
    assert replies[0].transport == "timeout"


@pytest.mark.parametrize("line", ["GET /tools", "GET /openapi.json"])
def test_the_documents_do_not_depend_on_the_scenario(world, line):
    with World(scenario(id="other", now="2030-01-01T00:00:00Z", faults=[LOST_REPLY]), seed=5) as other:
        assert send(other, line) == send(world, line)
    assert b"process_refund" in send(world, line)[0].body


def test_a_query_is_read_by_the_types_of_the_tool():
    with World(library) as world:
        found = send(world, "GET /books/recent?years=2024&years=2025&lent=true&limit=&title=007")[1]
        assert found == {"years": [2024, 2025], "lent": True, "limit": 10, "title": "007"}
        assert send(world, "GET /books/02134%2F1")[1] == {"isbn": "02134/1"}


def test_the_openapi_document_has_each_tool_once_with_its_arguments_in_their_places(world):
    paths = send(world, "GET /openapi.json")[1]["paths"]
    names = [operation["operationId"] for operations in paths.values() for operation in operations.values()]
    assert sorted(names) == sorted(world.domain.tools)
    refund, listing = paths["/orders/{order_id}/refunds"]["post"], paths["/customers/{customer_id}/orders"]["get"]
    assert [(p["name"], p["in"]) for p in refund["parameters"]] == [("order_id", "path"), ("Idempotency-Key", "header")]
    assert refund["requestBody"]["content"]["application/json"]["schema"]["required"] == ["amount"]
    assert {p["name"] for p in listing["parameters"] if p["in"] == "query"} == {"status", "page"}


def test_a_nested_model_resolves_within_the_openapi_document():
    with World(library) as world:
        document = send(world, "GET /openapi.json")[1]
    body = document["paths"]["/tools/find_shelf"]["post"]["requestBody"]["content"]["application/json"]["schema"]
    validator = jsonschema.Draft202012Validator(body | {"components": document["components"]})
    assert validator.is_valid({"shelf": {"room": "attic"}})
    assert not validator.is_valid({"shelf": {}})
