"""The self-test of the Network page."""

from app.pages.network import NetworkPage
from app.tours.base import Tour


def tour_network(tour: Tour) -> str:
    page = tour.visit(NetworkPage)
    return f"{page.title}: {page.finding.text()}"
