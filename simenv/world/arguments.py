"""A call's arguments as they arrive: JSON text or Python values, from anyone."""

import json
from typing import Any

from simenv import limits
from simenv.world.jsonable import jsonable, parts_of
from simenv.world.result import ToolError


def received(arguments: Any) -> dict[str, Any]:
    """A private copy as JSON values that any record can hold, or a refusal."""
    try:
        if not isinstance(arguments, str | bytes):
            arguments = json.dumps({} if arguments is None else arguments, default=jsonable, ensure_ascii=False)
        size = len(arguments if isinstance(arguments, bytes) or arguments.isascii() else arguments.encode())
        if size > limits.ARGUMENT_BYTES:
            raise ToolError("too_large", f"The arguments exceed {limits.ARGUMENT_BYTES:,} bytes.", status=413)
        values = json.loads(arguments) if arguments.strip() else {}
        _refuse_deep(values, limits.NESTING)
        json.dumps(values, ensure_ascii=False, allow_nan=False).encode()  # refuses NaN and half a surrogate pair
    except (ValueError, TypeError, RecursionError) as error:
        cause = "they are nested too deeply" if isinstance(error, RecursionError) else str(error)
        raise ToolError("malformed_arguments", f"The arguments are not valid JSON: {cause}.") from None
    if not isinstance(values, dict):
        raise ToolError("malformed_arguments", "The arguments must be a JSON object.")
    return values


def _refuse_deep(value: Any, levels: int) -> None:
    if levels < 0:
        raise RecursionError
    for item in parts_of(value):
        if isinstance(item, dict | list):
            _refuse_deep(item, levels - 1)
