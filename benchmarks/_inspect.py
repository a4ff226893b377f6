"""The same conversations in inspect-ai, with its default log and no display.

It has less to do than simenv: its tools look up recorded replies, and its scorer compares calls, not a database.
"""

import json
import sys
import tempfile
from pathlib import Path

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageAssistant, ChatMessageSystem, ChatMessageUser, get_model
from inspect_ai.scorer import CORRECT, INCORRECT, Score, accuracy, scorer
from inspect_ai.solver import solver, use_tools
from inspect_ai.tool import ToolDef, ToolParams
from inspect_ai.util import store


def tool_of(function, replies):
    async def execute(**kwargs):
        step = store().get("step", 0)
        store().set("step", step + 1)
        return replies[store().get("task")][step]

    parameters = ToolParams.model_validate(function["parameters"])
    for name, parameter in parameters.properties.items():
        parameter.description = parameter.description or name  # inspect-ai requires one
    return ToolDef(execute, function["name"], function["description"], parameters).as_tool()


@solver
def converse(prompts):
    async def solve(state, generate):
        store().set("task", state.sample_id)
        customer = get_model(role="customer")
        agent_prompt, customer_prompt, opening = prompts[state.sample_id]
        state.messages = [ChatMessageSystem(content=agent_prompt)]
        heard = [ChatMessageSystem(content=customer_prompt), ChatMessageUser(content=opening)]
        while "###STOP###" not in (said := await customer.generate(heard)).completion:
            state.messages.append(ChatMessageUser(content=said.completion))
            state = await generate(state)
            heard += [said.message, ChatMessageUser(content=state.output.completion)]
        return state

    return solve


@scorer(metrics=[accuracy()])
def same_calls():
    async def score(state, target):
        replies = (message for message in state.messages if isinstance(message, ChatMessageAssistant))
        made = [call.function for reply in replies for call in reply.tool_calls or ()]
        return Score(value=CORRECT if " ".join(made) == target.text else INCORRECT)

    return score


def task_of(recorded):
    samples, prompts, replies = [], {}, {}
    for name, requests in recorded.items():
        last = [request for request in requests if request["model"] == "agent"][-1]
        prompts[name] = [message["content"] for message in (last["messages"][0], *requests[0]["messages"])]
        replies[name] = [message["content"] for message in last["messages"] if message["role"] == "tool"]
        calls = [call["function"]["name"] for message in last["messages"] for call in message.get("tool_calls", ())]
        samples.append(Sample(id=name, input=last["messages"][1]["content"], target=" ".join(calls)))
    tools = [tool_of(tool["function"], replies) for tool in last["tools"]]
    return Task(dataset=samples, solver=[use_tools(tools), converse(prompts)], scorer=same_calls())


def main(requests_file, k, at_once):
    agent, customer = (get_model(f"openai/{name}", responses_api=False) for name in ("agent", "customer"))
    with tempfile.TemporaryDirectory() as logs:
        [log] = eval(
            task_of(json.loads(Path(requests_file).read_bytes())),
            model=agent,
            model_roles={"customer": customer},
            epochs=int(k),
            max_connections=int(at_once),
            display="none",
            log_dir=logs,
        )
    assert log.status == "success", log.error
    assert log.results.scores[0].metrics["accuracy"].value == 1


if __name__ == "__main__":
    main(*sys.argv[1:])
