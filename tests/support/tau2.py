"""A made-up shop, task and conversation in the shapes of tau2's files."""

import json

HOME = {"address1": "1 Elm St", "address2": "", "city": "Salem", "country": "USA", "state": "MA", "zip": "01970"}
LAMPS = {
    "1001": ("red", 20.1, True),
    "1002": ("blue", 25.3, True),
    "1003": ("green", 90.0, True),
    "1004": ("grey", 5.0, False),
}
CANCEL = {"order_id": "#W1", "reason": "no longer needed"}


def _order(order_id, status):
    items = [
        {
            "name": "Lamp",
            "product_id": "77",
            "item_id": item,
            "price": LAMPS[item][1],
            "options": {"color": LAMPS[item][0]},
        }
        for item in ("1001", "1002")
    ]
    paid = [{"transaction_type": "payment", "amount": 45.4, "payment_method_id": "gift_card_1"}]
    return {"order_id": order_id, "user_id": "ada_1", "address": HOME, "items": items, "status": status} | {
        "fulfillments": [],
        "payment_history": paid,
    }


DATABASE = {
    "products": {
        "77": {
            "name": "Lamp",
            "product_id": "77",
            "variants": {
                item: {"item_id": item, "options": {"color": color}, "available": available, "price": price}
                for item, (color, price, available) in LAMPS.items()
            },
        }
    },
    "users": {
        "ada_1": {
            "user_id": "ada_1",
            "name": {"first_name": "Ada", "last_name": "Stone"},
            "address": HOME,
            "email": "ada@example.com",
            "payment_methods": {
                "gift_card_1": {"source": "gift_card", "id": "gift_card_1", "balance": 10.0},
                "paypal_1": {"source": "paypal", "id": "paypal_1"},
            },
            "orders": ["#W1", "#W2"],
        }
    },
    "orders": {"#W1": _order("#W1", "pending"), "#W2": _order("#W2", "delivered")},
}


def task(task_id, *actions, **criteria):
    told = {"domain": "retail", "task_instructions": ".", "reason_for_call": "You want #W1 gone."}
    return {
        "id": task_id,
        "user_scenario": {"persona": None, "instructions": told | {"known_info": "You are ada@example.com."}},
        "initial_state": None,
        "evaluation_criteria": {"actions": [{"name": name, "arguments": sent} for name, sent in actions], **criteria},
    }


def simulation(task_id, *calls, say="Is there anything else?", **more):
    """`calls` are (tool, arguments, what the agent saw)."""
    messages = [{"role": "assistant", "content": "Hi!"}, {"role": "user", "content": "I want #W1 gone."}]
    for number, (name, sent, saw) in enumerate(calls):
        call = {"id": f"c{number}", "name": name, "arguments": sent}
        messages += [{"role": "assistant", "tool_calls": [call]}, {"role": "tool", "id": f"c{number}", "content": saw}]
    messages += [{"role": "assistant", "content": say}, {"role": "user", "content": "###STOP###"}]
    return {"task_id": task_id, "trial": 0, "termination_reason": "user_stop", "messages": messages} | more


def json_file(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value), encoding="utf-8")
    return path


def checkout(root, tasks=()):
    folder = json_file(root / "data/tau2/domains/retail/db.json", DATABASE).parent
    (folder / "policy.md").write_text("Be kind.", encoding="utf-8")
    json_file(folder / "tasks.json", list(tasks))
    return root
