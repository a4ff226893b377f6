import pytest
from hypothesis import given
from hypothesis import strategies as st

from simenv import InputError, Scenario, World
from simenv.domains.tau_retail import retail_domain
from tests.support.tau2 import CANCEL, HOME, checkout, json_file


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return checkout(tmp_path_factory.mktemp("tau2"))


@pytest.fixture
def world(data):
    with World(retail_domain(data)) as world:
        yield world


def balance(world):
    return world.call("get_user_details", {"user_id": "ada_1"}).data["payment_methods"]["gift_card_1"]["balance"]


def swap(old, new, order="#W1", method="gift_card_1"):
    return {"order_id": order, "item_ids": old, "new_item_ids": new, "payment_method_id": method}


def test_a_user_is_found_in_any_case(world):
    assert world.call("find_user_id_by_email", {"email": "ADA@example.com"}).data == "ada_1"
    named = {"first_name": "ada", "last_name": "STONE"}
    assert world.call("find_user_id_by_name_zip", named | {"zip": "01970"}).data == "ada_1"
    assert world.call("find_user_id_by_name_zip", named | {"zip": "1970"}).status == 404


def test_cancelling_refunds_a_gift_card_once(world):
    assert world.call("cancel_pending_order", CANCEL).data["status"] == "cancelled"
    assert world.call("cancel_pending_order", CANCEL).status == 409
    assert balance(world) == 55.4


def test_each_swapped_item_gets_its_own_price_in_whichever_order_they_are_listed(data):
    orders = []
    for old, new in ((["1001", "1002"], ["1002", "1003"]), (["1002", "1001"], ["1003", "1002"])):
        with World(retail_domain(data)) as world:
            orders.append(world.call("modify_pending_order_items", swap(old, new, method="paypal_1")).data)
    assert orders[0] == orders[1]
    assert [(item["item_id"], item["price"]) for item in orders[0]["items"]] == [("1002", 25.3), ("1003", 90.0)]
    assert orders[0]["payment_history"][-1]["amount"] == 69.9


@pytest.mark.parametrize(
    ("tool", "arguments", "code"),
    [
        ("cancel_pending_order", CANCEL | {"reason": "too dear"}, "bad_value"),
        ("modify_pending_order_items", swap(["1001"], ["1003"]), "insufficient_balance"),
        ("modify_pending_order_items", swap(["1001"], ["1004"]), "unavailable"),
        ("modify_pending_order_items", swap(["1001", "1001"], ["1002", "1002"]), "item_not_in_order"),
        ("modify_pending_order_items", swap([1001], ["1002"]), "bad_type"),
        ("exchange_delivered_order_items", swap(["1001"], ["1002"]), "wrong_status"),
        (
            "modify_pending_order_payment",
            {"order_id": "#W1", "payment_method_id": "gift_card_1"},
            "same_payment_method",
        ),
        ("modify_pending_order_address", {"order_id": "#W2", **HOME}, "wrong_status"),
        (
            "return_delivered_order_items",
            {"order_id": "#W2", "item_ids": ["1001"], "payment_method_id": "paypal_1"},
            "wrong_payment_method",
        ),
    ],
)
def test_a_refused_write_changes_nothing(world, tool, arguments, code):
    assert world.call(tool, arguments).code == code
    assert world.changes() == []


def test_an_exchange_notes_the_difference_and_charges_nothing_yet(world):
    order = world.call("exchange_delivered_order_items", swap(["1001"], ["1002"], "#W2")).data
    assert (order["status"], order["exchange_price_difference"], balance(world)) == ("exchange requested", 5.2, 10)


def test_a_hand_off_leaves_a_row(world):
    world.call("transfer_to_human_agents", {"summary": "Wants a manager."})
    assert world.sql("select summary from transfers") == [("Wants a manager.",)]


@pytest.mark.parametrize(
    ("expression", "answer"), [(" (19.99 + 5) * 2", "49.98"), ("7 // 2", "3.0"), ("-2 ** 5", "-32.0")]
)
def test_calculate_gives_two_decimals(world, expression, answer):
    assert world.call("calculate", {"expression": expression}).data == answer


@pytest.mark.parametrize(
    "expression",
    [
        "9**9**9",
        "1/0",
        "(-1)**.5",
        "abs(1)",
        "()",
        "...",
        "(1)(2)",
        "9" * 400,
        "(" * 400 + "1" + ")" * 400,
        "1+" * 600 + "1",
    ],
    ids=lambda text: text[:12],
)
def test_calculate_refuses_what_is_unbounded_or_no_arithmetic(world, expression):
    assert world.call("calculate", {"expression": expression}).code == "bad_expression"


@given(st.lists(st.sampled_from([*"0199.+-*/() ", "**", "//", "-" * 300, "9" * 90]), max_size=14).map("".join))
def test_calculate_answers_or_refuses_whatever_it_is_given(data, expression):
    with World(retail_domain(data)) as world:
        result = world.call("calculate", {"expression": expression})
    assert result.code == "bad_expression" or abs(float(result.data)) < float("inf")


def test_the_bundled_name_finds_its_data_by_the_environment(data, monkeypatch):
    monkeypatch.delenv("SIMENV_TAU2", raising=False)
    with pytest.raises(InputError, match="Set SIMENV_TAU2"):
        World(Scenario(domain="tau_retail"))
    monkeypatch.setenv("SIMENV_TAU2", str(data))
    with World(Scenario(domain="tau_retail")) as world:
        assert world.domain.policy == "Be kind."


def test_data_that_is_missing_or_of_another_domain_is_refused(tmp_path):
    with pytest.raises(InputError, match="has no retail folder"):
        retail_domain(tmp_path)
    json_file(checkout(tmp_path) / "data/tau2/domains/retail/db.json", {"flights": {}, "users": {}})
    with pytest.raises(InputError, match="not tau2's retail database: it lacks 'products'"):
        World(retail_domain(tmp_path))
