"""Arithmetic on text from a model. Every value is a float, so no step can take long or grow large."""

import ast
import math
import operator
import re
from collections.abc import Callable

from simenv import ToolError

LONGEST = 1000
_ALLOWED = re.compile(r"[0-9+\-*/(). ]*")
_SIGNS: dict[type, Callable[[float], float]] = {ast.UAdd: operator.pos, ast.USub: operator.neg}
_OPERATIONS: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: math.pow,
}


def evaluate(expression: str) -> float:
    if len(expression) > LONGEST:
        raise _refusal(f"is longer than {LONGEST} characters")
    if not _ALLOWED.fullmatch(expression):
        raise _refusal("may hold only digits, spaces and + - * / ( ) .")
    try:
        return _value(ast.parse(expression.strip(), mode="eval").body)
    except ZeroDivisionError:
        raise _refusal("divides by zero") from None
    except OverflowError:
        raise _refusal("gives a number that is too large") from None
    except (RecursionError, MemoryError):  # the parser reports depth as either
        raise _refusal("is nested too deeply") from None
    except (SyntaxError, ValueError):
        raise _refusal("is not valid arithmetic") from None


def _value(node: ast.expr) -> float:
    match node:
        case ast.Constant(value=int() | float() as number):
            value = float(number)
        case ast.UnaryOp(sign, operand):
            value = _SIGNS[type(sign)](_value(operand))
        case ast.BinOp(left, operation, right):
            value = _OPERATIONS[type(operation)](_value(left), _value(right))
        case _:
            raise SyntaxError
    if not math.isfinite(value):
        raise OverflowError
    return value


def _refusal(cause: str) -> ToolError:
    return ToolError("bad_expression", f"The expression {cause.removesuffix('.')}.", status=422)
