"""What the roles' prompts share: text that may be given as a file, and the simulated time."""

import re
from collections.abc import Iterable
from datetime import timedelta
from pathlib import Path

from simenv.errors import InputError
from simenv.files import is_file, read_text
from simenv.settings import Role
from simenv.text import shorten
from simenv.world.clock import Clock

_LOOKS_LIKE_A_PATH = re.compile(
    r".*\.(md|markdown|txt|rst|prompt|j2)|[\w.~:-]*[/\\][\w./\\-]+", re.IGNORECASE | re.ASCII
)
_TICK = timedelta(minutes=10)
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


def text_or_file(value: str, folders: Iterable[Path]) -> str:
    """The file that `value` names in one of the folders, or else `value` itself. A mistyped path is never a prompt."""
    name = value.strip()
    for path in (folder / name for folder in folders):
        if is_file(path):
            if text := read_text(path).strip():
                return text
            raise InputError("the file is empty.", path)
    if _LOOKS_LIKE_A_PATH.fullmatch(name):
        raise InputError(f"there is no file '{shorten(name)}'. Create it, or write the text in its place.")
    return name


def prompt_of(role: Role) -> str | None:
    """The settings may come from a pyproject.toml above the working folder, so its parents are searched too."""
    return text_or_file(role.prompt, [Path.cwd(), *Path.cwd().parents]) if role.prompt else None


def time_line(clock: Clock) -> str:
    """It moves in steps, because each change to a prompt costs the provider's cache of the whole conversation."""
    now = clock.start + (clock.now - clock.start) // _TICK * _TICK
    return f"The current time is {_WEEKDAYS[now.weekday()]}, {now:%Y-%m-%d %H:%M %Z}."
