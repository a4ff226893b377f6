"""The scripted customer: it says its lines in order, and answers by itself what the scenario lets it answer."""

from simenv.users.scripted.customer import next_message
from simenv.world.player import Player, Speaker
from simenv.world.world import World


class ScriptedCustomer(Player):
    """It remembers nothing but the world's spans, so it can join a conversation that is under way."""

    def join(self, world: World) -> Speaker:
        async def speak() -> str:
            return next_message(world.scenario, world.spans)

        return speak
