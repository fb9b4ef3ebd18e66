"""Every figure of a project as a file's content, a little at a time so that the window answers."""

from collections.abc import Callable, Collection, Generator
from contextlib import closing

from app.pages.registry import project_figures
from app.plots.saving import render_figure
from engine.project.stages import Project

# A title, a format, and what gives the content, on any thread.
Drawing = Generator[tuple[str, str, Callable[[], bytes]], None, None]


def draw_figures(project: Project, kinds: Collection[str]) -> Drawing:
    with closing(project_figures(project)) as figures:
        for title, plot in figures:
            for kind in sorted(kinds):
                yield title, kind, render_figure(plot, f".{kind}")
