"""The OpenAI Agents SDK: simenv run --agent examples/openai_agents_sdk.py:agent"""

import os

from agents import Agent, FunctionTool, Runner, set_tracing_disabled

import simenv

set_tracing_disabled(True)  # or each conversation is uploaded to OpenAI


def tool(turn: simenv.Turn, function: dict) -> FunctionTool:
    async def invoke(context, arguments: str) -> str:
        return turn.call(function["name"], arguments).text

    return FunctionTool(
        name=function["name"],
        description=function["description"],
        params_json_schema=function["parameters"],
        on_invoke_tool=invoke,
        strict_json_schema=False,
    )


async def agent(turn: simenv.Turn) -> str:
    support = Agent(
        name="Support",
        model=os.environ.get("MODEL", "gpt-4.1-mini"),
        instructions=f"{turn.policy}\nIt is now {turn.now}.",
        tools=[tool(turn, each["function"]) for each in turn.tools],
    )
    # At first, all that has been said; from then on, the SDK's own history and the customer's new message.
    spoken = [message for message in turn.messages if message["role"] != "tool" and message["content"]]
    messages = [*turn.state["history"], spoken[-1]] if turn.state else spoken
    result = await Runner.run(support, messages, max_turns=50)
    turn.state["history"] = result.to_input_list()
    return result.final_output
