"""Keep exceptions, Ctrl-C among them, from passing out of Python into Qt.

On Python 3.11, an exception that leaves a method which Qt called, such as `paint`, can crash
the process. No class needs to know: each method that overrides one of Qt's is wrapped for it.
"""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import wraps
from inspect import CO_VARARGS
from types import FunctionType
from typing import Any

from PySide6.QtCore import QRectF
from shiboken6 import Shiboken

# What to answer where Qt has no method of its own to fall back on, and None will not do.
_NEUTRAL: dict[str, Callable[[], Any]] = {
    "boundingRect": QRectF,
    "rowCount": int,
    "columnCount": int,
}
_collectors: list[list[BaseException]] = []
_interrupts: list[int] = []


def guard_overrides() -> None:
    """Guard every Python subclass of a Qt class, pyqtgraph's too, now and from now on."""
    root: Any = Shiboken.Object
    root.__init_subclass__ = classmethod(_on_new_class)
    waiting = [root]
    while waiting:
        kind = waiting.pop()
        _guard_class(kind)
        waiting += kind.__subclasses__()


@contextmanager
def raising_faults() -> Iterator[None]:
    """Raise, once the block has ended, the first exception of any override within it."""
    faults: list[BaseException] = []
    _collectors.append(faults)
    try:
        yield
    finally:
        _collectors.pop()
    if faults:
        raise faults[0]


@contextmanager
def holding_interrupts() -> Iterator[None]:
    """Within the block, Ctrl-C waits for `stop_if_interrupted`, or for the block's end."""
    before = signal.signal(signal.SIGINT, lambda number, _: _interrupts.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
        stop_if_interrupted()


def stop_if_interrupted() -> None:
    if _interrupts:
        _interrupts.clear()
        raise KeyboardInterrupt


def _is_qt(kind: type) -> bool:
    return kind.__module__.startswith(("PySide6", "Shiboken", "builtins"))


def _on_new_class(kind: Any, **options: Any) -> None:
    super(Shiboken.Object, kind).__init_subclass__(**options)
    _guard_class(kind)


def _guard_class(kind: type) -> None:
    if _is_qt(kind):
        return
    native = [base for base in kind.__mro__ if _is_qt(base)]
    # A method may also come from a plain class that is mixed in.
    for owner in (base for base in kind.__mro__ if not _is_qt(base)):
        for name, method in list(vars(owner).items()):
            plain = isinstance(method, FunctionType) and not name.startswith("_")
            if plain and not hasattr(method, "guarded") and any(name in vars(n) for n in native):
                setattr(owner, name, _guarded(name, method))


def _guarded(name: str, method: FunctionType) -> Callable[..., Any]:
    # A signal gives a slot only as many values as it takes, and the wrapper would take them all.
    code = method.__code__
    most = None if code.co_flags & CO_VARARGS else code.co_argcount

    @wraps(method)
    def guarded(*values: Any, **named: Any) -> Any:
        try:
            return method(*values[:most], **named)
        except BaseException as error:
            if _collectors:
                _collectors[-1].append(error)
            else:
                sys.excepthook(type(error), error, error.__traceback__)
        return _as_qt_would(name, values)

    vars(guarded)["guarded"] = True
    return guarded


def _as_qt_would(name: str, values: tuple[Any, ...]) -> Any:
    if name in _NEUTRAL:
        return _NEUTRAL[name]()
    with suppress(Exception):
        native = next(
            base for base in type(values[0]).__mro__ if _is_qt(base) and name in vars(base)
        )
        return getattr(native, name)(*values)
    return None
