"""The scripted customer."""

from simenv.record.spans import MessageSpan
from simenv.record.trial import Ended
from simenv.world.player import Player, Speaker
from simenv.world.world import World


class ScriptedCustomer(Player):
    def join(self, world: World) -> Speaker:
        user = world.scenario.user
        lines = iter(user.script)

        async def speak() -> str:
            last = next((span.text for span in reversed(world.spans) if isinstance(span, MessageSpan)), "").lower()
            asked = [f"My {name} is {value}." for name, value in user.knows.items() if name.split("_")[0] in last]
            if asked and "?" in last and "anything else" not in last:
                return " ".join(asked)
            if (line := next(lines, None)) is None:
                raise Ended("script_finished")
            return line

        return speak
