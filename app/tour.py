"""The self-test: a tour of the real window on the example, checking what each step finds."""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QTabWidget, QWidget

from app.driver import settle, wait_until
from app.errors import log_path
from app.export_dialog import show_export
from app.launch import start_application
from app.pages.base import Page
from app.pages.corpus import CorpusPage
from app.plots.saving import FORMATS, encode_png, figure_svg, render_figure
from app.theme import apply_theme
from app.window import MainWindow
from app.workspace import StepState
from engine.dataset.accuracy import percent
from engine.files import replacing
from engine.fusion.settings import FusionSettings
from engine.project.stages import Project, Stage
from engine.project.storage import EXTENSION

SIGNATURES = {".png": b"\x89PNG", ".svg": b"<?xml", ".pdf": b"%PDF"}


class Failure(Exception):
    """Something that should hold on the example does not."""


def expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise Failure(otherwise)


def take_tour(scratch: Path, pictures: Path | None) -> Iterator[str]:
    """Yield a line for each step that passes."""
    start_application()
    apply_theme("light")
    window, hook = MainWindow(), sys.excepthook
    sys.excepthook = lambda _, error, __: window.show_error(error)
    window.resize(1280, 720)
    window.show()
    tour = Tour(window, scratch, pictures)
    try:
        yield tour.open_example()
        yield tour.find_rules()
        yield from tour.read_results()
        yield tour.export()
        yield tour.compare()
        yield tour.fuse()
        yield tour.save_and_reopen()
    finally:
        sys.excepthook = hook
        if window.document:
            window.document.release()
        window.close()
        window.deleteLater()


class Tour:
    def __init__(self, window: MainWindow, scratch: Path, pictures: Path | None) -> None:
        self.window, self.scratch, self.pictures = window, scratch, pictures

    @property
    def project(self) -> Project:
        return self.window.opened.workspace.project

    def open_example(self) -> str:
        self._picture("start", self.window)
        self.window.start_screen.example_button.click()
        self._settle()
        page, corpus = self._visit("Corpus"), self.project.result(Stage.CORPUS)
        expect(corpus.synthetic and not corpus.problems, "the example was not read whole")
        scene = page.viewer.scene if isinstance(page, CorpusPage) else None
        expect(scene and scene.picture, "no spectrogram was drawn")
        return f"Corpus: {page.finding.text()}"

    def find_rules(self) -> str:
        self.window.opened.bench.rules_button.click()
        self._settle()
        analysis = self.project.result(Stage.RULES)
        fold, test = analysis.folds[0], analysis.contrast.folds[0].test
        inputs = analysis.networks.binary_inputs(0, test)
        said, truth = fold.rules.classify(inputs), analysis.contrast.frame_classes[test]
        covered = said >= 0
        coverage, accuracy = np.mean(covered), np.mean(said[covered] == truth[covered])
        expect(coverage > 0.9, f"the rules cover only {percent(coverage)} of the test frames")
        expect(accuracy > 0.85, f"the rules are right on only {percent(accuracy)}")
        expect(len(set(said[covered])) == 2, "a class has no rule")
        agree = said[covered] == fold.explained.predict(inputs)[covered]
        expect(agree.all(), "a proved rule disagrees with its network")
        return f"Find rules: they cover {percent(coverage)} and get {percent(accuracy)} right."

    def read_results(self) -> Iterator[str]:
        for title in ("Contrast", "Network", "Pruning", "Rules"):
            yield f"{title}: {self._visit(title).finding.text()}"
        plot = self.window.opened.bench.show_page("Network").figures()["Learning curves"]
        for extension in FORMATS:
            content = render_figure(plot, extension)()
            expect(content.startswith(SIGNATURES[extension]), f"a {extension} figure is not one")
        expect("Accuracy (%)" in figure_svg(plot), "an SVG figure has no real text")
        self.window.opened.bench.show_page("Rules")
        apply_theme("dark")
        self._picture("dark", self.window)
        apply_theme("light")
        yield "Figures: PNG, SVG and PDF, and the dark theme."

    def export(self) -> str:
        dialog, folder = show_export(self.window), self.scratch / "export"
        dialog.folder.setText("~/Documents/example results")
        self._picture("export", dialog)
        dialog.folder.setText(str(folder))
        dialog.export_button.click()
        wait_until(lambda: not dialog.busy)
        expect(
            (folder / "rules.txt").is_file(), f"no rules.txt. {dialog.error_banner.label.text()}"
        )
        text = (folder / "rules.txt").read_text(encoding="utf-8")
        expect("/S Z/" in text and "synthetic" in text.lower(), "rules.txt is incomplete")
        return f"Export: rules.txt has {len(text.splitlines())} lines."

    def compare(self) -> str:
        page = self._visit("Compare", run=True)
        cues = self.project.result(Stage.COMPARISON).evidence.cues
        absent = any(cue.verdict == "absent" for cue in cues)
        expect(absent, "no high band was found to be absent from telephone speech")
        return f"Compare: {page.finding.text()}"

    def fuse(self) -> str:
        workspace = self.window.opened.workspace
        small = FusionSettings(
            scope="contrast", trials=300, training_frames=2_000, boosting_rounds=40
        )
        workspace.set("fusion", small)
        page = self._visit("Fusion", run=True)
        accuracy = self.project.result(Stage.FUSION).chosen.test
        expect(accuracy > 0.3, f"the fusion scores only {percent(accuracy)}")
        return f"Fusion: {page.finding.text()}"

    def save_and_reopen(self) -> str:
        path, before = self.scratch / f"example{EXTENSION}", self.project
        self.window.opened.save_to(path)
        self._settle()
        self.window.close_project()
        self.window.open_path(path)
        self._settle()
        stages = [stage for stage in Stage if before.is_current(stage)]
        expect(all(map(self.project.is_current, stages)), "the project lost a result")
        rules = [each.result(Stage.RULES).folds[0].rules for each in (before, self.project)]
        expect(self.project is not before and rules[0] == rules[1], "the rules came back changed")
        return f"Project: saved, and opened again with {len(stages)} results."

    def _visit(self, title: str, run: bool = False) -> Page:
        """Show a page and each of its tabs."""
        page = self.window.opened.bench.show_page(title)
        if run:
            page.run_button.click()
        self._settle()
        expect(page.step_state() is StepState.DONE, f"{title} is {page.step_state()}")
        expect(page.finding.text(), f"{title} states no finding")
        drawn = any(plot.data is not None for plot in page.figures().values())
        expect(drawn or title == "Corpus", f"{title} has no figure")
        self._picture(title.lower(), self.window)
        for tabs in [each for each in page.findChildren(QTabWidget) if each.isVisible()]:
            first = tabs.currentIndex()
            for number in (each for each in range(tabs.count()) if each != first):
                tabs.setCurrentIndex(number)
                name = "-".join(filter(str.isalpha, tabs.tabText(number).split()))
                self._picture(f"{title}-{name}".lower(), self.window)
            tabs.setCurrentIndex(first)
        return page

    def _settle(self) -> None:
        settle(self.window)
        if log_path().exists():
            raise Failure(f"an unexpected error.\n{log_path().read_text(encoding='utf-8')}")
        document, banner = self.window.document, self.window.start_screen.error_banner
        if error := document.workspace.error if document else banner.label.text():
            raise Failure(str(error))

    def _picture(self, name: str, widget: QWidget) -> None:
        self._settle()
        if self.pictures:
            with replacing(self.pictures / f"{name}.png") as stream:
                stream.write(encode_png(widget.grab().toImage()))
