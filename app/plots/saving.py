"""Save or copy one figure, from its menu. The slow part runs in the background."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from app.dialogs import ask_where_to_save
from app.plots.drawing import Drawing
from app.status_bar import StatusBar
from app.tasks import TaskRunner
from engine.files import replacing

if TYPE_CHECKING:
    from app.plots.base import Plot

FORMATS = {".png": "PNG picture", ".svg": "SVG drawing", ".pdf": "PDF document"}


def figure_svg(plot: "Plot[Any]") -> str:
    return plot.drawing().file("svg").decode()


def ask_and_save_figure(plot: "Plot[Any]") -> None:
    if path := ask_where_to_save(plot, "Save figure", plot.accessibleName(), FORMATS):
        drawing, window = plot.drawing(), plot.window()
        _tasks_of(plot).aside(
            ("save", path), lambda _: _write(drawing, path), lambda _: _say(window, f"Saved {path}")
        )


def copy_figure(plot: "Plot[Any]") -> None:
    drawing, clipboard = plot.drawing(), QGuiApplication.clipboard()
    _tasks_of(plot).aside("clipboard", lambda _: drawing.picture(), clipboard.setImage)


def _write(drawing: Drawing, path: Path) -> None:
    content = drawing.file(path.suffix.lower().removeprefix("."))
    with replacing(path) as stream:
        stream.write(content)


def _say(window: QWidget, text: str) -> None:
    if status := window.findChild(StatusBar):
        status.say(text)


def _tasks_of(plot: "Plot[Any]") -> TaskRunner:
    tasks = plot.window().findChild(TaskRunner)
    assert tasks is not None
    return tasks
