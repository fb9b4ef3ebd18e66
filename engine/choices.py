"""Checks that every settings class makes on its own values."""

from dataclasses import fields
from typing import Any, Literal, get_args, get_origin

from engine.errors import PhonoscopeError


def check_choices(settings: Any) -> None:
    """Refuse a value outside its `Literal` type, which a script could pass unchecked."""
    for field in fields(settings):
        value, allowed = getattr(settings, field.name), get_args(field.type)
        if get_origin(field.type) is Literal and value not in allowed:
            names = ", ".join(map(str, allowed))
            raise PhonoscopeError(f"{field.name} is {value!r}, but must be one of: {names}.")


def check_range(name: str, value: float, lowest: float, highest: float) -> None:
    if not lowest <= value <= highest:
        raise PhonoscopeError(
            f"{name} is {value:,}, but must be between {lowest:,} and {highest:,}."
        )
