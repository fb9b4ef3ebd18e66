"""The pages, in the order of the sidebar."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from PySide6.QtWidgets import QWidget
from shiboken6 import delete

from app.pages.base import Page
from app.pages.contrast import ContrastPage
from app.pages.corpus import CorpusPage
from app.pages.fusion import FusionPage
from app.pages.network import NetworkPage
from app.plots.base import Plot
from app.tasks import TaskRunner
from app.workspace import Workspace
from engine.project.stages import Project

PAGES: tuple[type[Page], ...] = (
    CorpusPage,
    ContrastPage,
    NetworkPage,
    FusionPage,
)


@contextmanager
def project_figures(project: Project) -> Iterator[dict[str, Plot[Any]]]:
    """The figures of every result that is up to date, by title, drawn with no window."""
    holder = QWidget()
    tasks = TaskRunner(holder)
    workspace = Workspace(project, tasks, holder)
    try:
        figures: dict[str, Plot[Any]] = {}
        for kind in PAGES:
            if kind.stage and project.is_current(kind.stage):
                page = kind(workspace)
                page.setParent(holder)
                page.sync()
                figures |= page.figures()
        yield {title: plot for title, plot in figures.items() if plot.data is not None}
    finally:
        tasks.close()
        delete(holder)
