"""The stored types, as data. For a new format: python -m tests.project.schema"""

import json
from dataclasses import MISSING, fields, is_dataclass
from pathlib import Path
from types import UnionType
from typing import Literal, Union, get_args, get_origin

import numpy as np

from engine.choices import field_types
from engine.project.model import Project
from engine.project.upgrades import FORMAT

RECORD = Path(__file__).with_name(f"schema-{FORMAT}.json")


def schema_of(root):
    """Each field's type by "module.Class", with its default, which fills a file that lacks it."""
    found = {}

    def name(hint):
        origin, arguments = get_origin(hint) or hint, get_args(hint)
        if origin is Literal:
            return f"one of {list(arguments)}"
        if origin in (Union, UnionType):
            return " | ".join(map(name, arguments))
        if is_dataclass(origin):
            key = f"{origin.__module__.split('.')[-2]}.{origin.__name__}"
            if key not in found:
                found[key] = {}
                hints = field_types(origin)
                found[key] = {f.name: name(hints[f.name]) + default(f) for f in fields(origin)}
            return key
        if origin in (tuple, dict):
            return f"{origin.__name__}[{', '.join(map(name, arguments))}]"
        return "array" if "ndarray" in repr(hint).lower() else getattr(origin, "__name__", "...")

    def default(field):
        plain = field.default is not MISSING and not isinstance(field.default, np.ndarray)
        return f" = {field.default!r}" if plain else ""

    name(root)
    return dict(sorted(found.items()))


if __name__ == "__main__":
    with RECORD.open("x", encoding="utf-8") as stream:  # never in place of an existing record
        stream.write(json.dumps(schema_of(Project), indent=1, ensure_ascii=False) + "\n")
