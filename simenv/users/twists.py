"""When a model customer's twists fall due. It learns of a timed one only then, so it can't give it away early."""

from simenv.scenario.model import Twist, User
from simenv.users.briefing import is_standing


class Twists:
    def __init__(self, user: User) -> None:
        self._waiting = [twist for twist in user.twists if not is_standing(twist)]
        self._taken: list[Twist] = []

    def take(self, replies: int, asked_to_confirm: bool, is_leaving: bool) -> Twist | None:
        """The next one that is due. One that waits for a turn comes at the end where the agent was quicker."""
        for twist in self._waiting:
            is_time = replies >= (twist.after_turn or 0)
            if (asked_to_confirm and is_time) if twist.when else (is_leaving or (twist.after_turn and is_time)):
                self._waiting.remove(twist)
                self._taken.append(twist)
                return twist
        return None

    def directions(self, replies: int, current: Twist | None) -> list[str]:
        lines = [
            f"Earlier you took this turn, and it still holds: {twist.direction or twist.say}"
            for twist in self._taken
            if twist is not current
        ]
        if current:
            return [
                *lines,
                f"In your next message, and in place of anything that conflicts with it: {current.direction}",
            ]
        # The model also knows a request to confirm in the languages and wordings that simenv does not.
        cued = next((twist for twist in self._waiting if twist.when and replies >= (twist.after_turn or 0)), None)
        if cued:
            action = f"say exactly: {cued.say}" if cued.say else cued.direction
            lines.append(f"Only when the agent asks you to confirm an action, and not before: {action}")
        return lines

    def cross_off(self, text: str) -> None:
        """The model may have said a twist's words by itself."""
        if said := next((twist for twist in self._waiting if twist.say and twist.say in text), None):
            self._waiting.remove(said)
            self._taken.append(said)
