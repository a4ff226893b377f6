"""A run's limit on tokens or money."""

from simenv.errors import InputError
from simenv.record.trial import Trial
from simenv.settings import Settings


class Budget:
    def __init__(self, settings: Settings) -> None:
        self._limits = {"tokens": settings.max_tokens, "cost": settings.max_cost}
        self._spent = {"tokens": 0, "cost": 0.0}
        self.exhausted: str | None = None
        """Why no further trial may start."""
        for role in (settings.agent, settings.user, *settings.judge):
            if settings.max_cost and role.model and not role.prices:
                raise InputError(f"--max-cost needs the prices of {role.use}. Set 'prices' under [tool.simenv].")

    def charge(self, trial: Trial) -> None:
        for unit, limit in self._limits.items():
            for call in (call for call in trial.model_calls if limit and not call.reused):
                amount = getattr(call, unit)
                self._spent[unit] += amount or 0
                if amount is None and not call.error:
                    self.exhausted = f"the {unit} of a call to {call.model} is unknown, so the budget can't be kept"
            if limit and self._spent[unit] >= limit:
                self.exhausted = f"the budget is spent: {unit} {round(self._spent[unit], 4):,} of {limit:,}"
