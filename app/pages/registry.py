"""The pages, in the order of the sidebar."""

from collections.abc import Generator
from typing import Any

from PySide6.QtWidgets import QWidget
from shiboken6 import delete

from app.pages.base import Page
from app.pages.compare import ComparePage
from app.pages.contrast import ContrastPage
from app.pages.corpus import CorpusPage
from app.pages.fusion import FusionPage
from app.pages.network import NetworkPage
from app.pages.pruning import PruningPage
from app.pages.rules import RulesPage
from app.plots.base import Plot
from app.tasks import TaskRunner
from app.workspace import Workspace
from engine.project.stages import Project

PAGES: tuple[type[Page], ...] = (
    CorpusPage,
    ContrastPage,
    NetworkPage,
    PruningPage,
    RulesPage,
    ComparePage,
    FusionPage,
)


def project_figures(project: Project) -> Generator[tuple[str, Plot[Any]], None, None]:
    """Each figure of the results that are up to date, with its title, drawn with no window.

    The figures last until the generator ends or is closed.
    """
    holder = QWidget()
    tasks = TaskRunner(holder)
    workspace = Workspace(project, tasks, holder)
    try:
        for kind in PAGES:
            if any(map(project.is_current, kind.stages())):
                page = kind(workspace)
                page.setParent(holder)
                page.sync()
                yield from (each for each in page.figures().items() if each[1].data is not None)
    finally:
        tasks.close()
        delete(holder)
