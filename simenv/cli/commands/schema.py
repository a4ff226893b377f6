from enum import StrEnum
from typing import Annotated

from typer import Argument


class Kind(StrEnum):
    SCENARIO = "scenario"
    PROFILE = "profile"


def schema(kind: Annotated[Kind, Argument(help="The file format.")] = Kind.SCENARIO) -> None:
    """Print the JSON schema of scenarios or fault profiles, for an editor."""
    from simenv.scenario.schema import schema_text

    print(schema_text(kind), end="")
