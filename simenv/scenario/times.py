"""Durations (`2h30m`) and moments (`2026-03-30T10:00:00Z`, `-29d`)."""

import re
import unicodedata
from datetime import UTC, date, datetime, timedelta

from simenv import limits
from simenv.text import shorten

_SECONDS_IN = {
    spelling: seconds
    for spellings, seconds in {
        "ms": 0.001,
        "s sec secs second seconds": 1,
        "m min mins minute minutes": 60,
        "h hr hrs hour hours": 3600,
        "d day days": 86400,
        "w week weeks": 604800,
    }.items()
    for spelling in spellings.split()
}
_NUMBER = r"[0-9]{1,15}(?:\.[0-9]{1,9})?"
_PART = re.compile(rf"({_NUMBER}) ?([a-z]+) ?")
_DURATION = re.compile(f"(?:{_PART.pattern})+")
_RELATIVE = re.compile(r"(?:now ?)?(?P<sign>[-+]) ?(?P<length>.*)|in (?P<ahead>.*)|(?P<ago>.*) ago")
_MINUS_SIGNS = str.maketrans("−–", "--")


def half_width(text: str) -> str:
    """Digits and signs as a Chinese keyboard or a word processor types them, in ASCII."""
    return (text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_MINUS_SIGNS)).strip()


def duration(value: object) -> timedelta:
    """A length of time. A bare number is seconds."""
    if isinstance(value, timedelta):
        seconds = value.total_seconds()
    elif isinstance(value, int | float) and not isinstance(value, bool):
        seconds = value
    else:
        seconds = _seconds(half_width(str(value)).removeprefix("+"))
    if not 0 <= seconds <= limits.DURATION_DAYS * 86400:
        raise ValueError(f"a duration must be between 0 and {limits.DURATION_DAYS:,} days")
    return timedelta(seconds=seconds)


def _seconds(text: str) -> float:
    if re.fullmatch(_NUMBER, text):
        return float(text)
    parts = _PART.findall(text) if _DURATION.fullmatch(text) else []
    if not parts or any(unit not in _SECONDS_IN for _, unit in parts):
        raise ValueError(f"'{shorten(text)}' is not a duration. Write one like 30s, 5m, 2h or 1d12h")
    return sum(float(amount) * _SECONDS_IN[unit] for amount, unit in parts)


def moment(value: object, now: datetime | None = None) -> datetime:
    """A point in time, in UTC. One with no zone is UTC; `now`, `-29d` and `+2h` count from `now`."""
    try:
        return _as_written(value, now).astimezone(UTC)
    except OverflowError:
        raise ValueError(f"'{shorten(str(value))}' lies outside the calendar") from None


def day(value: object, now: datetime | None = None) -> date:
    """The date of a moment, in the zone that it is written in."""
    return _as_written(value, now).date()


def upcoming(value: str, now: datetime) -> datetime:
    """A moment that can't lie before `now`, so that `2m` needs no sign."""
    return now + duration(value) if value == "0" or _DURATION.fullmatch(value) else moment(value, now)


def _as_written(value: object, now: datetime | None) -> datetime:
    text = value.isoformat() if isinstance(value, date) else half_width(str(value))
    if now and text == "now":
        return now
    if now and (relative := _RELATIVE.fullmatch(text)):
        length = duration(relative["length"] or relative["ahead"] or relative["ago"] or "")
        return now - length if relative["sign"] == "-" or relative["ago"] else now + length
    try:
        read = datetime.fromisoformat(re.sub(r" ?(?:UTC|GMT|z)$", "Z", re.sub(r"(?<=\d )(?=\d:)", "0", text)))
    except ValueError:
        forms = "2026-03-30 or 2026-03-30T10:00:00Z" + (", or as -29d or +2h from now" if now else "")
        raise ValueError(f"'{shorten(text)}' is not a time. Write it as {forms}") from None
    return read if read.tzinfo else read.replace(tzinfo=UTC)


def iso(time: datetime) -> str:
    return time.isoformat().replace("+00:00", "Z")
