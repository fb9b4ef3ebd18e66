"""Draw every figure of a project for export, a little at a time so that the window answers."""

from collections.abc import Collection, Generator
from contextlib import closing

from app.guard import holding_interrupts, stop_if_interrupted
from app.pages.registry import project_figures
from app.plots.saving import render_figure
from engine.project.export.job import Figures
from engine.project.stages import Project

Drawing = Generator[str, None, None]


def draw_figures(project: Project, kinds: Collection[str], figures: Figures) -> Drawing:
    """Fill `figures`, pausing before each piece of work with a few words on it."""
    with holding_interrupts(), closing(project_figures(project)) as plots:
        for each in plots:
            stop_if_interrupted()
            if each is None:
                yield "Drawing the figures"
                continue
            title, plot = each
            figures[title] = {}
            for kind in sorted(kinds):
                yield f"Drawing: {title}"
                figures[title][kind] = render_figure(plot, f".{kind}")
            yield f"Drawing: {title}"  # the next figure may need a whole page to be built
