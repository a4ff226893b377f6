"""Figures and lists in words, the same wherever they are shown."""

from collections.abc import Sequence

from simenv.text import shorten


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Sequence[str], most: int = 5) -> str:
    return ", ".join(map(shorten, names[:most])) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def percent(share: float | None) -> str:
    """Only all is 100%, and only none is 0%."""
    if share is None:
        return "unknown"
    if 1e-9 < share < 0.001 or 0.999 < share < 1 - 1e-9:
        return "<0.1%" if share < 0.5 else ">99.9%"
    return f"{share * 100:.1f}".removesuffix(".0") + "%"


def between(low: float | None, high: float | None) -> str:
    return " to ".join(dict.fromkeys((percent(low), percent(high))))


def points(change: float, sign: str = "+") -> str:
    """A difference between two rates, without its unit."""
    return f"{round(change * 100, 1) + 0.0:{sign}.1f}".removesuffix(".0")


def figure(value: float | None) -> str:
    if value is None:
        return "unknown"
    return f"{value:,.0f}" if abs(value) >= 100 else f"{float(f'{value:.3g}'):.8f}".rstrip("0").rstrip(".")
