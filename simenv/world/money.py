"""Money: major units in Python, files and replies; whole cents in the database."""

from decimal import Decimal
from typing import Annotated, Any

from pydantic import AfterValidator, PlainSerializer, WithJsonSchema
from sqlalchemy import Dialect, Integer, TypeDecorator

_CENT = Decimal("0.01")
_FLOAT_NOISE = Decimal("1e-9")
_LARGEST = 10**13  # every amount below this survives a JSON float


def _whole_cents(amount: Decimal) -> Decimal:
    if amount.copy_abs() >= _LARGEST:
        raise ValueError("the amount is too large")
    rounded = amount.quantize(_CENT)
    # "1.200" is 1200 to half of the world, so three decimals are refused even where they round exactly.
    if abs(amount - rounded) > _FLOAT_NOISE or amount.as_tuple().exponent == -3:
        raise ValueError("an amount has at most two decimals")
    return rounded


IN_CENTS = AfterValidator(_whole_cents)
Money = Annotated[Decimal, IN_CENTS, PlainSerializer(float, when_used="json"), WithJsonSchema({"type": "number"})]


class Cents(TypeDecorator[Decimal]):
    impl = Integer
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> int | None:
        return None if value is None else round(Decimal(str(value)) * 100)

    def process_result_value(self, value: Any, dialect: Dialect) -> Decimal | None:
        return None if value is None else Decimal(value).scaleb(-2)
