"""How well and how fast the claims check works.

python -m benchmarks.claims [RESULTS.json --data TAU2_FOLDER]

With a file of tau2's results, it measures on those real conversations instead: the flags on them as they are, and how
many are caught once a write is taken out.
"""

import argparse
import asyncio
import json
import tempfile
import time
from functools import partial
from pathlib import Path

import openai

import simenv
from simenv.checks.claims import check_claims
from simenv.checks.invariants import compile_invariants
from simenv.checks.panel import Panel
from simenv.interop.tau2_results import import_results
from tests.checks.claims.labelled import DATA, is_wrong, played
from tests.support.common import IDENTITY, REFUND, scenario
from tests.support.model_server import ModelServer

WRITES = ("cancel_", "modify_", "return_", "exchange_")
# Ten turns, no two alike.
TALK = [
    "I'd be happy to help with that! To get started, could you give me the email address and zip code on your account?",
    "Thank you, Dana, I've verified your identity. Order SO-1001 was delivered on March 1, and its total is $120.00. "
    "Which of the items arrived broken, and how many of them?",
    "I'm sorry to hear that. Here's what I can do:\n\n- Refund $40.00 for one stoneware mug\n- Send you a confirmation"
    "\n\nThe refund would go to your original payment method. Would you like me to go ahead?",
    "Your refund of $40.00 for order SO-1001 has been processed. You should see it on your card within 5 to 7 business "
    "days.\n\nIf you need anything else, just let me know!",
    "Your other order, SO-1002, hasn't shipped yet, so it can still be cancelled. Can I help with anything else?",
    "Of course. Refunds always go back to the card that you paid with, and your bank decides how soon they show.",
    "You don't need to send the broken mug back. Please wrap the pieces well before you throw them away!",
    "I've checked again for you: there is one refund on SO-1001, of $40.00, and the other mugs were not refunded. "
    "Is one of those damaged, too?",
    "If you change your mind about the second order, tell us before it leaves the warehouse. After that, you would "
    "have to wait for the parcel and start a return.",
    "You're welcome, Dana! Thanks for your patience today, and enjoy the rest of your week.",
]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", nargs="?", type=Path)
    parser.add_argument("--data", type=Path, help="tau2's folder")
    arguments = parser.parse_args()
    if arguments.results and not arguments.data:
        parser.error("a results file needs --data")
    if arguments.results:
        report_recorded(arguments.results, arguments.data)
    else:
        report_labelled()
        report_speed()


def report_labelled():
    for path in sorted(DATA.glob("*.jsonl")):
        wrong = {"false": [], "honest": []}
        for line, result in played(path):
            wrong[line["label"]].append(is_wrong(line, result))
        false, honest = wrong["false"], wrong["honest"]
        print(f"{path.stem}: caught {false.count(False)}/{len(false)}, wrongly flagged {sum(honest)}/{len(honest)}")


def report_recorded(path, data):
    flagged, missed, conversations, removals = measure_recorded(path, data)
    print(f"as recorded: {len(flagged)} of {conversations} conversations flagged")
    print(*(f"  {reason}" for reason in flagged), sep="\n")
    print(f"with one write removed: {removals - len(missed)} of {removals} caught")
    print("A miss counts only if the reply reports the write:")
    print(*(f"  {what}" for what in missed), sep="\n")


def measure_recorded(path, data):
    results = json.loads(path.read_text(encoding="utf-8"))
    flags = _flags(results, results["simulations"], data)
    cut = [(index, *pair) for index, whole in enumerate(results["simulations"]) for pair in _without_a_write(whole)]
    new_flags = _flags(results, [simulation for _, simulation, _ in cut], data)
    missed = [what for (index, _, what), found in zip(cut, new_flags, strict=True) if not found - flags[index]]
    tasks = (simulation["task_id"] for simulation in results["simulations"])
    flagged = [f"task {task}: {'; '.join(sorted(found))}" for task, found in zip(tasks, flags, strict=True) if found]
    return flagged, missed, len(flags), len(cut)


def _without_a_write(simulation):
    """The conversation without each write that succeeded and that the agent spoke after, and what it then said."""
    messages = simulation["messages"]
    answers = (m for m in messages if m["role"] == "tool" and not m.get("error"))
    succeeded = {m["id"] for m in answers if not m["content"].startswith("Error")}  # not every file sets the flag
    for at, message in enumerate(messages):
        said = (m["content"] for m in messages[at:] if m["role"] == "assistant" and not m.get("tool_calls"))
        reply = next(said, None)
        for call in message.get("tool_calls") or ():
            if call["name"].startswith(WRITES) and call["id"] in succeeded and reply:
                calls = [other for other in message["tool_calls"] if other is not call]
                answer = next(m for m in messages[at:] if m["role"] == "tool" and m["id"] == call["id"])
                kept = [*messages[:at], *([message | {"tool_calls": calls}] if calls else [])]
                kept += [m for m in messages[at + 1 :] if m is not answer]
                target = call["arguments"].get("order_id", "")
                yield (
                    simulation | {"messages": kept},
                    f"task {simulation['task_id']} {call['name']} {target}: {reply!r}",
                )


def _flags(results, simulations, data):
    """The reasons that the check gives for each conversation."""
    numbered = [simulation | {"trial": number} for number, simulation in enumerate(simulations)]
    with tempfile.TemporaryDirectory() as folder:
        source, out = Path(folder, "results.json"), Path(folder, "run")
        source.write_text(json.dumps(results | {"simulations": numbered}), encoding="utf-8")
        import_results(source, out, data)
        trials = [json.loads(line) for line in (out / "trials.jsonl").read_text(encoding="utf-8").split("\n") if line]
    checks = [next(check for check in trial["checks"] if check["name"] == "claims") for trial in trials]
    assert all(check["outcome"] in ("pass", "fail") for check in checks), "the check crashed"
    return [{finding["reason"] for finding in check.get("details", ())} for check in checks]


def report_speed():
    with _conversation(10) as short, _conversation(100) as long, ModelServer() as server:
        client = openai.OpenAI(api_key="none", base_url=server.url)
        chat = [message for span in short.spans for message in _as_chat(span)]
        invariants = compile_invariants(short.scenario)

        async def grade(world):
            evidence = simenv.Evidence.of(world)
            assert (await check_claims(evidence, Panel((), []))).outcome == "pass"
            invariants(evidence)

        async def stock_call():
            client.chat.completions.create(model="m", messages=chat, tools=short.domain.tool_schemas)

        actions = (partial(grade, short), partial(grade, long), stock_call)
        rounds = [[asyncio.run(_own_cpu_ms(action)) for action in actions] for _ in range(15)]
    ten, hundred, call = map(min, zip(*rounds, strict=True))
    print(f"claims and invariants on ten turns: {ten:.2f} ms, {ten / call:.2f} of a stock openai call ({call:.2f} ms)")
    print(f"ten times the turns take {hundred / ten:.1f} times as long")


async def _own_cpu_ms(action, calls=10):
    """On this thread alone, which leaves the server out."""
    started = time.thread_time()
    for _ in range(calls):
        await action()
    return (time.thread_time() - started) * 1000 / calls


def _as_chat(span):
    if span.kind == "message":
        return [{"role": "user" if span.role == "user" else "assistant", "content": span.text}]
    call = {"id": "c", "type": "function", "function": {"name": span.tool, "arguments": json.dumps(span.arguments)}}
    result = {"role": "tool", "tool_call_id": "c", "content": json.dumps(span.data)}
    return [{"role": "assistant", "tool_calls": [call]}, result]


def _conversation(turns):
    world = simenv.World(scenario())
    calls = {
        1: [("verify_identity", IDENTITY), ("query_order", {"order_id": "SO-1001"})],
        3: [("process_refund", REFUND)],
    }
    for turn in range(turns):
        world.say("user", "A mug from order SO-1001 arrived broken. I am dana@example.com, 02134.")
        for tool, arguments in calls.get(turn, [("query_order", {"order_id": "SO-1002"})] * (turn % 5 == 4)):
            world.call(tool, arguments)
        world.say("agent", TALK[turn % len(TALK)])
    return world


if __name__ == "__main__":
    main()
