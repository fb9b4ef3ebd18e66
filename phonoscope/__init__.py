"""Phonoscope's analyses, for scripts. The names in `__all__` are public; all else is private."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any


def _refuse_if_hidden(package: str) -> None:
    """Python looks beside a script first, where a file of the user's may have this name."""
    spec = find_spec(package)
    if spec is not None:
        found = Path(spec.origin or next(iter(spec.submodule_search_locations or ())))
        if found.resolve() != Path(__file__).resolve().parents[1] / package / "__init__.py":
            raise ImportError(f"{found} hides Phonoscope's own `{package}`. Give it another name.")


_refuse_if_hidden("engine")
_refuse_if_hidden("resources")

import engine  # noqa: E402
from engine.version import VERSION as __version__  # noqa: E402, F401

__all__ = list(engine.__all__)


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'phonoscope' has no attribute {name!r}")
    return getattr(engine, name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
