"""A scenario means what its author plainly meant, or the message shows what to write."""

import copy
import json
from contextlib import suppress
from unicodedata import normalize

import pytest

import simenv
from simenv.loading import validated
from tests.scenario.test_loading import CLEAN, load, meaning, refusal
from tests.support.common import BROKEN_MUG, LOST_REPLY

QUERY = "{query_order: {order_id: SO-1}}"
CALLS = """[{id: a, type: function, function: {name: query_order, arguments: '{"order_id": "SO-1"}'}}]"""


@pytest.mark.parametrize(
    "typed",
    [
        normalize("NFD", CLEAN),
        CLEAN.replace(" ", "\xa0"),
        CLEAN.replace("SO-1", "SO-1\u200b"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("1200.00", "１２００．００"),
        CLEAN.replace("status: delivered", "status: Delivered"),
        CLEAN.replace("state_check", "state_check #step1").replace("given:", "given: #2 rows"),
        *(CLEAN.replace("2026-03-01T10:00:00Z", time) for time in ("29 days ago", "now-29d", "−29d", "－２９d")),
        "x-anchors: [&no no]\n" + CLEAN.replace('"no"', "*no"),
    ],
)
def test_what_looks_like_the_clean_file_means_the_same(tmp_path, typed):
    assert meaning(load(tmp_path, typed)) == meaning(load(tmp_path, CLEAN))


@pytest.mark.parametrize(
    ("typed", "usual"),
    [
        ("tags: a, b，c", "tags: [a, b, c]"),
        ("faults:\n  # - {kind: timeout}", "faults: []"),
        (
            "faults: {kind: timeout, tool: [query_order, list_orders], probability: 20%}",
            "faults: [{kind: timeout, tool: query_order|list_orders, probability: 0.2}]",
        ),
        ("solution:\n  - fetch_policy:", "solution: [fetch_policy]"),
        ("solution: [{tool: query_order, params: {order_id: SO-1}}]", f"solution: [{QUERY}]"),
        ("history: [{user: Hi, agent: Hello}]", "history: [user: Hi, say: Hello]"),
        (
            f"history: [{{role: assistant, content: Wait, tool_calls: {CALLS}}}, {{role: tool, content: x}}]",
            f"history: [say: Wait, {QUERY}]",
        ),
    ],
)
def test_a_form_whose_meaning_is_plain_loads(tmp_path, typed, usual):
    assert load(tmp_path, CLEAN + typed).to_data() == load(tmp_path, CLEAN + usual).to_data()


def test_a_time_that_can_only_lie_ahead_needs_no_sign(tmp_path):
    with simenv.World(load(tmp_path, CLEAN + "faults: {kind: conflict, between: [1m, 2m]}")) as world:
        statuses = [world.clock.advance("50s") and world.call("fetch_policy").status for _ in range(3)]
    assert statuses == [200, 409, 200]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"02134"', "“02134”", "3: YAML keeps the curly quotes"),
        ('"12:30"', "Hi, my mug broke", "6: YAML ends the value at the comma after 'Hi'"),
        ("1200.00", "$1,200.00", "4: YAML ends the value at the comma after '$1'"),
        ("张, email: ", "张，email：", "3: YAML takes the full-width '，' and '：' for text"),
        ('"no"', "None", "4: 'None' is text in YAML"),
        ("now: ", "now：", "Write ':' and ',' for the full-width"),
        ("  script", "\u3000script", "5: 'user' has no value. Indent with plain spaces"),
        ("amount: 40", "amount:40", "9: 'amount:40.00' is read as one key"),
        ("user:\n", "user:\n  goal: Cancel order\n    #W123 now\n", "6: YAML drops '#W123'"),
        ("id: SO-1", "id: #W1", "A '#' starts a comment"),
        ("amount: 40.00", "reason: present", "9: 'present' would be compared as text"),
        ("amount: 40.00", "status: 'prcess*'", "9: prcess* matches none of: pending, processed, failed"),
        ("graders:", "graders:\n  - {type: transcript, never_says: {regx: a}}", "8: 'never_says': unknown matcher"),
        ("expect: {refunds: {amount: 40.00}}", "sql: ''\n    equals: 0", "9: the SQL holds no query"),
        ("user:", "scoring: weighted\nuser:", "Write it like {threshold: 0.8"),
        ("user:", "events: {at: 1m, set: {orders: {}}}\nuser:", "5: 'table' is missing. Write it like {after_turn"),
        ("user:", "events: {at: 1m, table: orders, where: {id: SO-*}, delete: true}\nuser:", "5: 'where' takes plain"),
        ("user:", "faults: [flaky-network]\nuser:", "run with --faults NAME"),
        ("user:", "history:\n  - {user: Hi, agent: Hello}\n  - query_ordr\nuser:", "7: unknown tool 'query_ordr'"),
        ("  orders:", "  order_items: {quantity: 1.000}\n  orders:", "4: the point in '1.000' is ambiguous"),
    ],
)
def test_a_slip_is_never_read_in_silence(tmp_path, old, new, message):
    assert message in refusal(tmp_path, CLEAN.replace(old, new))


def places(data, above=()):
    for key in data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ():
        yield (*above, key)
        yield from places(data[key], (*above, key))


@pytest.mark.parametrize("wrong", [None, "", [[]], {"x": None}, "-1", "1e999999999", "${x.y}"])
def test_any_value_of_the_wrong_shape_loads_or_is_an_input_error(wrong):
    whole = BROKEN_MUG | {"faults": [LOST_REPLY], "history": [{"role": "user", "content": "Hi"}]}
    for *path, last in places(whole):
        holder = data = json.loads(json.dumps(whole))
        for key in path:
            holder = holder[key]
        holder[last] = copy.deepcopy(wrong)
        with suppress(simenv.InputError):
            scenario = validated(simenv.Scenario.read(data))
            assert scenario.reread().fingerprint == scenario.fingerprint
