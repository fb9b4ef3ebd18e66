"""The self-test of the Question page."""

from app.pages.contrast import ContrastPage
from app.tours.base import Tour


def tour_contrast(tour: Tour) -> str:
    page = tour.visit(ContrastPage)
    return f"{page.title}: {page.finding.text()}"
