"""A value in one spelling, so that equal values compare as equal."""

from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

_LARGEST = 10**300
"""JSON has no infinity."""


def plain(value: object) -> Any:
    """As JSON has it, with any whole number as an integer and any time of a known zone in UTC."""
    match value:
        case str() | bool() | None:
            return to_jsonable_python(value)  # which takes an enum's value
        case int() | float() | Decimal():
            if -(2**63) < value < 2**63 and value == int(value):
                return int(value)
            return float(max(-_LARGEST, min(value, _LARGEST)))
        case BaseModel():
            return plain(value.model_dump(by_alias=True))
        case dict():
            return {str(key): plain(each) for key, each in value.items()}
        case list() | tuple() | set() | frozenset():
            return [plain(each) for each in value]
        case datetime() if value.tzinfo:
            return to_jsonable_python(value.astimezone(UTC))
        case _:
            return to_jsonable_python(value)
