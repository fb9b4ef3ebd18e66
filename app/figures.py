"""Every figure of a project as a file's content, a little at a time so that the window answers."""

from collections.abc import Collection, Generator
from contextlib import closing

from app.pages.registry import project_figures
from app.plots.saving import figure_bytes
from engine.project.stages import Project

Drawing = Generator[tuple[str, str, bytes], None, None]  # a title, a format, and the content


def draw_figures(project: Project, kinds: Collection[str]) -> Drawing:
    with closing(project_figures(project)) as figures:
        for title, plot in figures:
            for kind in sorted(kinds):
                yield title, kind, figure_bytes(plot, f".{kind}")
