"""Checks that every settings class makes on its own values."""

import os
from collections.abc import Iterable, Mapping, Set
from dataclasses import fields, is_dataclass
from functools import cache
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from engine.errors import PhonoscopeError

_NOUNS = {
    bool: "True or False",
    int: "a whole number",
    float: "a number",
    str: "text",
    NoneType: "None",
}


def check_choices(settings: Any) -> None:
    """Give each field of a frozen dataclass its declared type, or refuse it.

    A script can pass anything, and a value of the wrong type would be misread or saved unreadably.
    """
    kind: Any = type(settings)
    for name, hint in field_types(kind).items():
        value = getattr(settings, name)
        try:
            object.__setattr__(settings, name, _converted(value, hint))
        except TypeError as error:
            raise PhonoscopeError(f"{name} is {value!r:.200}, but {error}.") from None


def check_range(name: str, value: float, lowest: float, highest: float) -> None:
    """Refuse a value outside its limits. `name` begins the message."""
    if not lowest <= value <= highest:
        raise PhonoscopeError(
            f"{name} is {value:,}, but must be between {lowest:,} and {highest:,}."
        )


@cache
def field_types(kind: Any) -> dict[str, Any]:
    """The type of each field of a dataclass, by name."""
    hints = get_type_hints(kind)
    return {each.name: hints[each.name] for each in fields(kind)}


def _converted(value: Any, hint: Any) -> Any:
    """`value` as a `hint`. A TypeError finishes the sentence "…, but"."""
    origin, arguments = get_origin(hint), get_args(hint)
    if type(value) is hint:
        return value
    if origin is Literal:
        if isinstance(value, str | int) and value in arguments:
            return arguments[arguments.index(value)]
        raise TypeError(f"must be one of: {', '.join(map(str, arguments))}")
    if origin in (Union, UnionType):
        return value if type(value) in arguments else _converted(value, arguments[0])
    if origin is tuple:
        return _as_tuple(value, arguments)
    if origin is dict and isinstance(value, Mapping):
        keys, values = arguments
        return {_converted(key, keys): _converted(each, values) for key, each in value.items()}
    if is_dataclass(hint) and isinstance(hint, type) and isinstance(value, hint):
        return value
    return _as_scalar(value, hint)


def _as_tuple(value: Any, members: tuple[Any, ...]) -> tuple[Any, ...]:
    if isinstance(value, str) and members == (str, ...):
        if len(value.split()) > 1:
            raise TypeError(f"{value!r} could be one item or several: give a tuple")
        return (value,) if value else ()
    if isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable):
        raise TypeError(f"a tuple belongs where it has {value!r:.60}")
    if isinstance(value, Set) and members != (str, ...):
        raise TypeError("a set has no order: give a tuple")
    items = sorted(value, key=str) if isinstance(value, Set) else list(value)
    hints = members[:1] * len(items) if members[-1] is ... else members
    if len(hints) != len(items):
        raise TypeError(f"{value!r:.60} must have {len(hints)} items")
    return tuple(map(_converted, items, hints))


def _as_scalar(value: Any, hint: Any) -> Any:
    plain = value.item() if getattr(value, "shape", None) == () else value  # numpy's scalars
    is_number = isinstance(plain, Real) and not isinstance(plain, bool)
    if hint is bool and isinstance(plain, int) and plain in (0, 1):
        return bool(plain)
    if hint is int and is_number and (isinstance(plain, Integral) or float(plain).is_integer()):
        return int(plain)
    if hint is float and is_number:
        return float(plain)
    if hint is str and isinstance(plain, os.PathLike):
        return os.fsdecode(plain)
    if hint is str and (isinstance(plain, str) or (is_number and isinstance(plain, Integral))):
        return str(plain)
    noun = _NOUNS.get(hint) or f"a {getattr(hint, '__name__', hint)}"
    raise TypeError(f"{noun} belongs where it has {value!r:.60}")
