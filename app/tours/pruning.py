"""The self-test of the Pruning page."""

from app.pages.pruning import PruningPage
from app.tours.base import Tour


def tour_pruning(tour: Tour) -> str:
    page = tour.visit(PruningPage)
    return f"{page.title}: {page.finding.text()}"
