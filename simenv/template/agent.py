"""A stand-in for your agent. simenv calls it once for each customer message, and it returns the reply."""

import re
import uuid

import simenv


def agent(turn: simenv.Turn) -> str:
    said = " ".join(message["content"] for message in turn.messages if message["role"] == "user")
    email = re.search(r"[\w.+-]+@[\w-]+\.\w+", said)
    wish = re.search(r"(\d+) people on (\d{4}-\d\d-\d\d) at (\d\d:\d\d)", said)
    if turn.state.get("done"):
        return "Is there anything else I can help with?"
    if not wish:
        return "For how many people, on which date and at what time?"
    if not email:
        return "What is your email address?"
    turn.state["done"] = True
    if int(wish[1]) > 8:
        return "I am sorry, we take at most 8 people at a table."
    found = call(turn, "find_guest", email=email[0])
    if not found.ok:
        return "I am sorry, I can't look you up."
    request = {"guest_id": found.data["guest"]["id"], "seats": int(wish[1]), "starts_at": f"{wish[2]}T{wish[3]}Z"}
    # Leave the key out, and see the scenario fail: the retry then books a second table.
    booked = call(turn, "book_table", **request, idempotency_key=str(uuid.uuid4()))
    if not booked.ok:
        return "I am sorry, I can't tell whether that went through."
    return f"Your table is booked, with the reference {booked.data['id']}."


def call(turn: simenv.Turn, tool: str, **arguments: object) -> simenv.Result:
    for _ in range(3):
        result = turn.call(tool, arguments)
        if result.ok or result.status in (400, 404, 422):
            break
        turn.call("wait", {"seconds": result.retry_after or 5})
    return result
