"""The one Faker. Its dates count from the world's time, and not from the host's."""

from datetime import UTC, date, datetime, tzinfo
from functools import cache
from typing import TYPE_CHECKING, Any

from simenv.world.defaults import ambient_now

if TYPE_CHECKING:
    from faker import Faker


@cache
def faker() -> "Faker":
    from faker import Faker
    from faker.providers import date_time

    # Faker has no setting for the present: its date provider calls these two names of its module.
    vars(date_time).update(datetime=_Datetime, dtdate=_Date)
    return Faker("en_US", use_weighting=False)


class _StandsIn(type):
    """For the one real class that it derives from."""

    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, cls.__bases__[0])

    def __call__(cls, *args: Any, **kwargs: Any) -> Any:
        return cls.__bases__[0](*args, **kwargs)


class _Datetime(datetime, metaclass=_StandsIn):
    @classmethod
    def now(cls, tz: tzinfo | None = None) -> Any:
        now = ambient_now()
        if now is None:
            return datetime.now(tz)
        return now.astimezone(tz) if tz else now.astimezone(UTC).replace(tzinfo=None)


class _Date(date, metaclass=_StandsIn):
    @classmethod
    def today(cls) -> Any:
        return _Datetime.now().date()
