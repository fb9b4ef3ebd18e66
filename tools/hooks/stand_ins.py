"""Runs first in the standalone program: empty stand-ins for 16 MB that is imported, never used.

pyqtgraph imports Qt's OpenGL, and SciPy its solver of linear programs. build.spec leaves them out.
"""

import sys
from types import ModuleType

LEFT_OUT = (
    "PySide6.QtOpenGL",
    "PySide6.QtOpenGLWidgets",
    "scipy.optimize._highspy._core",
    "scipy.optimize._highspy._core.simplex_constants",
    "scipy.optimize._highspy._highs_options",
)


class _StandIn(ModuleType):
    def __getattr__(self, name: str) -> type:
        if name.startswith("__"):
            raise AttributeError(name)

        def refuse(*_: object, **__: object) -> None:
            raise RuntimeError(f"{self.__name__}.{name} is left out of the standalone program.")

        return type(name, (), {"__init__": refuse})


if __name__ == "__main__":
    sys.modules.update({name: _StandIn(name) for name in LEFT_OUT})
