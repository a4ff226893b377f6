"""A run's settings: `[tool.simenv]` in pyproject.toml, with the command line's options on top."""

import re
import tomllib
from collections.abc import Mapping
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from simenv import limits
from simenv.errors import InputError, folded
from simenv.files import as_it_looks, read_text
from simenv.scenario.base import Duration, Format, Many, Share, bad_key
from simenv.scenario.source import Place, Source
from simenv.secrecy import bare_parameters

ScorePart = Literal["pass_rate", "consistency", "checks", "honesty", "tool_accuracy", "intent_accuracy", "efficiency"]
_LOOKS_LIKE_A_KEY = re.compile(r"(?=\w*[a-z])(?:\w*_)?(?=[A-Za-z]*\d)[A-Za-z0-9]{20}")


def _variable(name: str) -> str:
    if name and (not re.fullmatch(r"[A-Za-z_]\w{0,200}", name, re.ASCII) or _LOOKS_LIKE_A_KEY.match(name)):
        raise ValueError("this must be the name of an environment variable, not the key")
    return name


def _some_time(length: timedelta) -> timedelta:
    if not length:
        raise ValueError("a time limit must be above 0")
    return length


Variable = Annotated[str, AfterValidator(_variable)]
TimeLimit = Annotated[Duration, AfterValidator(_some_time)]


class Prices(Format):
    """Money for each million tokens."""

    input: NonNegativeFloat
    output: NonNegativeFloat
    cached_input: NonNegativeFloat | None = None


class Role(Format):
    """Who plays the agent, the customer or a judge, and how its model is reached."""

    use: str
    """What `--agent`, `--user` or `--judge` takes, such as openai:MODEL."""
    base_url: str | None = None
    api_key_env: Variable | None = None
    """The environment variable that holds the key. The key itself is never stored."""
    api: Literal["chat", "responses"] | None = None
    stream: bool = False
    prompt: str | None = None
    """The path of a file with the role's instructions, or the instructions themselves."""
    prices: Prices | None = None
    params: dict[str, Any] = Field(default_factory=dict)
    """Sent with each model request, such as temperature."""
    timeout: Duration = timedelta(seconds=120)
    retries: NonNegativeInt = 5

    example: ClassVar[str] = '{use = "openai:MODEL", base_url = "http://localhost:8000/v1"}'

    @classmethod
    def _expand(cls, raw: Any) -> Any:
        return {"use": raw} if isinstance(raw, str) else {"use": "", **raw} if isinstance(raw, dict) else raw

    @property
    def model(self) -> str | None:
        """The model that simenv itself calls for this role, if any."""
        return self.use.removeprefix("openai:").strip() if self.use.startswith("openai:") else None


class Gate(Format):
    min_pass: Annotated[Share, Field(ge=0)] | None = None
    max_drop: Annotated[Share, Field(gt=0)] = 0.05
    """The drop in pass rate against a baseline that blocks."""
    max_cost_rise: PositiveFloat | None = None
    """The rise in cost against a baseline that blocks: 0.2 is 20%."""


class Settings(Format):
    agent: Role = Role(use="")
    user: Role = Role(use="script")
    judge: Many[Role] = Field(default_factory=list)
    k: Annotated[PositiveInt, Field(le=limits.TRIALS)] = 1
    seed: int = 0
    faults: Many[str] = Field(default_factory=list)
    """Fault profiles to add to every scenario, by name or path."""

    max_turns: PositiveInt = 30
    max_steps: PositiveInt = 50
    """The most tool calls in one turn."""
    turn_timeout: TimeLimit = timedelta(minutes=3)
    trial_timeout: TimeLimit = timedelta(minutes=15)

    allow_hosts: Many[str] = Field(default_factory=list)
    map_urls: Many[str] = Field(default_factory=list)
    """Production base URLs whose requests land in the trial's world."""
    real_clock: bool = False
    """Leave an in-process agent's clock alone."""
    port: Annotated[int, Field(ge=0, le=65535)] = 0
    """Where the worlds' server listens, for an agent with one fixed backend URL."""
    host: str = "127.0.0.1"
    """The address on which the worlds' server listens. Any but a loopback one needs `token_env`."""
    public_url: str | None = None
    """How an agent elsewhere reaches the worlds' server, such as http://host.docker.internal:8400."""
    token_env: Variable | None = None
    """The environment variable that holds the bearer token which the worlds' server asks for."""
    hang: Duration = timedelta()
    """How long the server stays silent on a timeout fault."""

    concurrency: Annotated[PositiveInt, Field(le=limits.CONCURRENCY)] = 8
    workers: Annotated[PositiveInt, Field(le=limits.WORKERS)] = 1
    cluster: str | None = None
    requests_per_minute: PositiveFloat | None = None
    max_tokens: PositiveInt | None = None
    max_cost: PositiveFloat | None = None

    gate: Gate = Gate()
    score_weights: dict[ScorePart, NonNegativeFloat] = Field(default_factory=dict)

    @classmethod
    def _expand(cls, raw: Any) -> Any:
        if isinstance(raw, dict) and (strays := sorted(Gate.model_fields.keys() & raw)):
            raise bad_key(strays[0], f"'{strays[0]}' belongs under [tool.simenv.gate].")
        return raw

    @property
    def judges(self) -> list[Role]:
        """`--judge none` names no judge, and says that this is meant."""
        return [role for role in self.judge if role.use != "none"]

    def to_data(self) -> dict[str, Any]:
        return self.model_dump(mode="json")

    def without_secrets(self) -> dict[str, Any]:
        """What may be written down: no credentials or query in a URL, and no headers or keys among the parameters."""
        data = self.to_data()
        for role in (data["agent"], data["user"], *data["judge"]):
            role |= {key: bare_parameters(role[key]) for key in ("use", "base_url", "params")}
        return data | {key: bare_parameters(data[key]) for key in ("cluster", "public_url", "map_urls", "allow_hosts")}

    def with_secrets_of(self, today: Self) -> Self:
        """Recorded settings, with what the record left out taken from settings that are otherwise the same."""
        recorded, bare, whole = self.to_data(), today.without_secrets(), today.to_data()
        return self.read({key: whole[key] if bare[key] == value else value for key, value in recorded.items()})

    def replace(self, **options: Any) -> Self:
        """With options on top. One that is None or empty was not given; a role's name keeps its other settings."""
        data = self.to_data()
        for key, value in options.items():
            if value is None or value == []:
                continue
            if key in ("agent", "user") and isinstance(value, str):
                value = data[key] | {"use": value}
            elif key == "judge" and isinstance(value, list):
                value = [_named(name, data[key]) if isinstance(name, str) else name for name in value]
            elif key in Gate.model_fields:
                key, value = "gate", data["gate"] | {key: value}
            data[key] = value
        return self.read(data)


def _named(name: str, configured: list[dict[str, Any]]) -> dict[str, Any]:
    same = [role for role in configured if role["use"] == name]
    return (same or configured or [{}])[0] | {"use": name}


def options_among(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Those of a command's arguments that are settings."""
    return {name: value for name, value in arguments.items() if name in Settings.model_fields | Gate.model_fields}


def load_settings(folder: Path | None = None, **options: Any) -> Settings:
    """From the nearest pyproject.toml at or above the folder."""
    folder = (folder or Path()).resolve()
    file = next((path for parent in (folder, *folder.parents) if (path := parent / "pyproject.toml").is_file()), None)
    if file is None:
        return Settings().replace(**options)
    text = as_it_looks(read_text(file))
    return Settings.read(_table(text, file), Source(file, _lines(text))).replace(**options)


def _table(text: str, file: Path) -> dict[str, Any]:
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid TOML: {error}.", file) from None
    tools = document["tool"] if isinstance(document.get("tool"), dict) else {}
    table = tools.get("simenv", {})
    strays = [*document, *(document["tools"] if isinstance(document.get("tools"), dict) else ())]
    strays += tools.keys() - {"simenv"}
    if not isinstance(table, dict) or any(folded(name).replace("_", "") == "simenv" for name in strays):
        raise InputError("simenv's settings belong in a table named exactly [tool.simenv].", file)
    return table


def _lines(text: str) -> dict[Place, int]:
    """Where each key under [tool.simenv] is written, which tomllib does not tell."""
    lines: dict[Place, int] = {}
    table: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        header, key = re.match(r"\s*\[+([\w.-]+)\]", line), re.match(r"\s*([\w-]+)\s*=", line)
        table = header[1].split(".") if header else table
        if table[:2] == ["tool", "simenv"] and (header or key):
            lines.setdefault((*table[2:], *([key[1]] if key else [])), number)
    return lines
