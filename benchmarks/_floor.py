"""The floor: recorded requests, sent through the stock OpenAI client. It runs no tool, and grades and keeps nothing."""

import asyncio
import json
import sys
from pathlib import Path

from openai import AsyncOpenAI


async def send(conversations, at_once):
    async def work():
        for requests in conversations:
            for request in requests:
                await client.chat.completions.create(**request)

    async with AsyncOpenAI() as client:
        await asyncio.gather(*(work() for _ in range(at_once)))


if __name__ == "__main__":
    requests_file, k, at_once = sys.argv[1:]
    recorded = list(json.loads(Path(requests_file).read_bytes()).values())
    asyncio.run(send(iter(recorded * int(k)), int(at_once)))
