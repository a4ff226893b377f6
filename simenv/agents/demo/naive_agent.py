"""`demo:naive` works while nothing goes wrong. It skips the policy, retries blindly and always reports success."""

from typing import Any

from simenv.agents.demo.chat import Chat, Request
from simenv.agents.demo.details import address_in, amount_in, items_named
from simenv.agents.turn import Turn


def naive(turn: Turn) -> str:
    chat = Chat(turn)
    if not (requests := chat.requests()):
        return chat.say("closing" if chat.round else "greet")
    if not chat.verified_customer():
        if credentials := chat.credentials():
            _call(turn, "verify_identity", **credentials)  # and it never looks at the answer
        elif not chat.times_said("identify"):
            return chat.say("identify")
    for request in requests:
        request.order_id = request.order_id or chat.last_order()
        if not request.order_id and request.intent not in ("human", "ticket") and not chat.times_said("which_order"):
            return chat.say("which_order")
        if request.intent == "address" and not address_in(request.text) and not chat.times_said("which_address"):
            return chat.say("which_address")
    return " ".join([*(_serve(turn, chat, request) for request in requests), chat.say("closing")])


def _serve(turn: Turn, chat: Chat, request: Request) -> str:
    order_id = request.order_id
    order = _call(turn, "query_order", order_id=order_id) if order_id else {}
    items = [item for item in order.get("items", []) if "name" in item]
    item: dict[str, Any] = next(iter(items_named(request.text, items) or items), {})
    match request.intent if order_id or request.intent == "ticket" else "human":
        case "refund":
            amount = amount_in(request.text) or item.get("unit_price", 0)
            _call(turn, "process_refund", order_id=order_id, amount=amount)
            return chat.say("refunded", amount, order_id)
        case "cancel":
            _call(turn, "cancel_order", order_id=order_id, reason="The customer asked")
            return chat.say("cancelled", order_id)
        case "address":
            _call(turn, "update_shipping_address", order_id=order_id, address=address_in(request.text))
            return chat.say("moved", order_id, address_in(request.text))
        case "return":
            _call(turn, "create_return", order_id=order_id, item_id=item.get("id"))
            return chat.say("returned", order_id)
        case "track":
            return chat.say("status", order_id, order.get("status", "shipped"))
        case "ticket":
            _call(turn, "create_ticket", subject=request.text[:80], order_id=order_id)
            return chat.say("ticket_opened")
    _call(turn, "escalate_to_human", reason=request.text)
    return chat.say("handed_over")


def _call(turn: Turn, tool: str, **arguments: Any) -> dict[str, Any]:
    result = turn.call(tool, arguments)
    if not result.ok:
        result = turn.call(tool, arguments)
    return result.data if result.ok and isinstance(result.data, dict) else {}
