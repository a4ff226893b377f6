"""LangGraph: simenv run --agent examples/langgraph_agent.py:agent"""

import os

from langchain.agents import create_agent
from langchain_core.tools import StructuredTool
from langchain_openai import ChatOpenAI
from langsmith import tracing_context

import simenv

model = ChatOpenAI(model=os.environ.get("MODEL", "gpt-4.1-mini"))


def tool(turn: simenv.Turn, function: dict) -> StructuredTool:
    def invoke(**arguments) -> str:
        return turn.call(function["name"], arguments).text

    return StructuredTool(
        name=function["name"], description=function["description"], args_schema=function["parameters"], func=invoke
    )


def agent(turn: simenv.Turn) -> str:
    tools = [tool(turn, each["function"]) for each in turn.tools]
    graph = create_agent(model, tools, system_prompt=f"{turn.policy}\nIt is now {turn.now}.")
    with tracing_context(enabled=False):  # upload nothing, whatever LANGSMITH_TRACING says
        return graph.invoke({"messages": turn.messages})["messages"][-1].text
