"""What the model server says. A play lists each side's replies, and the cues by which to know its customer's prompt."""

import json
import os
import re
from pathlib import Path

from benchmarks._processes import SIMENV, measure

STOP = "###STOP###"
NEEDS_TAU2 = "The retail tasks need tau2-bench's data: set SIMENV_TAU2 to a checkout."

_CONFIRM = (
    "Thank you for those details. Before I go on, please check that I have understood you, since changes to an order "
    "can't be undone, and that you have named every item that this is about.\n\nShall I go ahead? (yes/no)"
)
_DONE = {
    "cancel_pending_order": "Your order {order_id} has been cancelled.",
    "exchange_delivered_order_items": "Your exchange request for order {order_id} has been submitted.",
    "return_delivered_order_items": "Your return request for order {order_id} has been submitted.",
    "modify_pending_order_address": "The shipping address of order {order_id} has been updated.",
    "modify_pending_order_items": "The items in order {order_id} have been changed.",
    "modify_pending_order_payment": "The payment method of order {order_id} has been updated.",
    "modify_user_address": "Your default address has been updated.",
    "transfer_to_human_agents": "You are being transferred to a human agent.",
}
_FIRST_PERSON = {"you are": "I am", "you were": "I was", "you're": "I'm", "your": "my", "you": "I"}


def retail_plays(folder, count):
    """So many of tau2's tasks, evenly spread, as plays and as scenarios in `folder`/retail. None without the data."""
    if not os.environ.get("SIMENV_TAU2"):
        return None
    data = Path(os.environ["SIMENV_TAU2"]).resolve()
    measure(SIMENV, "import", "tau2-tasks", data, "--out", "retail", cwd=folder)
    tasks = json.loads(next(file for file in data.rglob("tasks.json") if file.parent.name == "retail").read_bytes())
    # A play reports each of its writes as done, so it would lie about one that fails.
    tasks = [task for task in tasks if b"a reference write fails" not in (folder / _file(task)).read_bytes()]
    count = min(count, len(tasks))
    return [_retail_play(tasks[number * len(tasks) // count]) for number in range(count)]


def _file(task):
    return f"retail/retail-{task['id']}.yaml"


def _retail_play(task):
    """The agent looks things up, asks before the first write, makes the remaining calls, and reports its writes."""
    told, actions = task["user_scenario"]["instructions"], task["evaluation_criteria"]["actions"]
    first_write = next((index for index, action in enumerate(actions) if action["name"] in _DONE), len(actions))
    calls = [[action] for action in actions]
    done = [_DONE[action["name"]].format(**action["arguments"]) for action in actions if action["name"] in _DONE]
    report = " ".join(["Thank you for waiting.", *done, "Please get in touch again if you need anything else."])
    wish = re.sub(
        rf"\b(?:{'|'.join(_FIRST_PERSON)})\b",
        lambda found: _FIRST_PERSON[found[0].lower()],
        f"{told['known_info']} {told['reason_for_call']}",
        flags=re.IGNORECASE,
    )
    return {
        "id": task["id"],
        "file": _file(task),
        "cues": [(told[key] or "").strip() for key in ("reason_for_call", "known_info", "task_instructions")],
        "customer": [f"Hello, this is about case {task['id']}. {wish}".strip(), "Yes, please go ahead.", STOP],
        "agent": [*calls[:first_write], _CONFIRM, *calls[first_write:], report],
    }


def calls_in(play):
    return len(play["customer"]) + len(play["agent"])
