"""The self-test of the Fusion page."""

from app.pages.fusion import FusionPage
from app.tours.base import Tour, expect
from engine.dataset.accuracy import percent
from engine.fusion.settings import FusionSettings
from engine.project.stages import Stage


def tour_fusion(tour: Tour) -> str:
    small = FusionSettings(scope="contrast", trials=300, training_frames=2_000, boosting_rounds=40)
    tour.workspace.set("fusion", small)
    page = tour.visit(FusionPage, run=True)
    accuracy = tour.project.result(Stage.FUSION).chosen.test
    expect(accuracy > 0.3, f"the fusion scores only {percent(accuracy)}")
    return f"Fusion: {page.finding.text()}"
