"""JSON schemas of the file formats, for editors. They take every shorthand that the loader does."""

import json
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from simenv.scenario.base import Format
from simenv.scenario.faults import Profile
from simenv.scenario.model import Scenario, Step

FORMATS: dict[str, type[Format]] = {"scenario": Scenario, "profile": Profile}


def schema_text(name: str) -> str:
    schema = FORMATS[name].model_json_schema(schema_generator=_AsWritten)
    return json.dumps({"$schema": _AsWritten.schema_dialect, **schema}, indent=1) + "\n"


class _AsWritten(GenerateJsonSchema):
    def str_schema(self, schema: Any) -> dict[str, Any]:
        """An editor reads `02134` as a number and `no` as false, but simenv reads both as text."""
        return {"type": ["string", "number", "boolean"]}

    def list_schema(self, schema: Any) -> dict[str, Any]:
        many = super().list_schema(schema)
        return {"anyOf": [many, many.get("items", {})]}

    def literal_schema(self, schema: Any) -> dict[str, Any]:
        if "true" in schema["expected"]:
            return {"enum": [True, False, *schema["expected"]]}
        return super().literal_schema(schema)

    def tagged_union_schema(self, schema: Any) -> dict[str, Any]:
        return {"anyOf": super().tagged_union_schema(schema)["oneOf"]}

    def model_schema(self, schema: Any) -> dict[str, Any]:
        model = schema["cls"]
        if model is Step:
            return {"type": ["object", "string"], "description": "TOOL: {arguments}, say: text, or user: text."}
        full = super().model_schema(schema)
        return {"anyOf": [full, model.shorthand]} if model.shorthand else full
