"""The Contrast page: which phones are compared, in whose speech, and how it is tested."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout

from app.pages.base import Page
from app.pages.contrast_settings import HELP, add_condition, add_filters, add_testing
from app.plots.contrast import ClassTokens, SpectraPlot, TokenPlot
from app.widgets.basic import Chooser, Label, button, column, row
from app.widgets.class_editor import ClassEditor
from app.widgets.speaker_filter import SpeakerFilter
from app.workspace import Workspace
from engine.corpus.model import Corpus
from engine.dataset.classes import resolve_classes
from engine.dataset.model import Contrast
from engine.dataset.presets import Classes, Preset, presets_for
from engine.dataset.selection import select
from engine.dataset.settings import ContrastSettings
from engine.dataset.tokens import Tokens
from engine.errors import PhonoscopeError
from engine.project.stages import Stage

LONGEST_TITLE = 40  # letters; the finding stays on one line, so that the phones never jump


class ContrastPage(Page):
    """The counts follow each click. The spectra need the audio, so they wait for a run."""

    title, stage = "Contrast", Stage.CONTRAST
    run_text = "Measure the contrast"
    empty_text = "The phones will be listed here once the folder has been read."
    help_text = HELP

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._corpus: Corpus | None = None
        self._presets: list[Preset] = []
        self._default: Classes = ((), ())
        self._counted: object = None
        self.presets = Chooser(placeholderText="Your own classes", maxVisibleItems=24)
        self.speakers = SpeakerFilter()
        self.editor = ClassEditor()
        self.tokens = TokenPlot("Tokens by class and speaker")
        self.spectra = SpectraPlot("Mean spectra of the classes")
        self._add_settings()
        self._add_body()
        self.presets.activated.connect(self._choose_preset)
        self.editor.edited.connect(self._set_classes)
        self.speakers.chosen.connect(lambda names: workspace.set("contrast.speakers", names))

    def result(self) -> Contrast | None:
        return self.project.contrast if self.project.is_current(Stage.CONTRAST) else None

    def has_content(self) -> bool:
        return self.project.corpus is not None

    def show_result(self, contrast: Contrast) -> None:
        self.workspace.tasks.cancel(self)
        self._counted = None
        self.spectra.display(contrast)
        self._show_tokens(tuple(each.labels for each in contrast.classes), contrast.tokens)
        self.set_warnings(contrast.warnings)

    def refresh(self) -> None:
        corpus, chosen = self.project.corpus, self.workspace.settings.contrast
        if corpus is None:
            return
        if corpus is not self._corpus:
            self._show_corpus(corpus)
        classes = tuple(each.labels for each in chosen.specs) or self._default
        self.editor.set_classes(classes)
        offered = [preset.classes for preset in self._presets]
        self.presets.setCurrentIndex(offered.index(classes) if classes in offered else -1)
        self.speakers.set_speakers(corpus, chosen.speakers)
        measured = self.result() is not None
        self.spectra.setVisible(measured)
        self._unmeasured.setVisible(not measured)
        if not measured and self._counted != (corpus, chosen):
            self._counted = (corpus, chosen)
            self.spectra.display(None)
            self._count_tokens(corpus, chosen)

    def _show_corpus(self, corpus: Corpus) -> None:
        if self._corpus is None or corpus.phone_counts != self._corpus.phone_counts:
            self.editor.phones.set_phones(corpus.phone_counts)
            self._presets = presets_for(corpus)
            self.presets.clear()
            self.presets.addItems([f"{each.group}: {each.name}" for each in self._presets])
            try:
                self._default = tuple(
                    each.labels for each in resolve_classes(corpus, ContrastSettings())
                )
            except PhonoscopeError:
                self._default = ((), ())
        self._corpus = corpus

    def _count_tokens(self, corpus: Corpus, chosen: ContrastSettings) -> None:
        def work(_: object) -> tuple[Classes, Tokens]:
            found = select(corpus, chosen)
            return tuple(each.labels for each in found.classes), found.tokens

        self.set_warnings(())
        self.workspace.tasks.aside(
            self, work, lambda found: self._show_tokens(*found), on_error=self._show_problem
        )

    def _show_tokens(self, classes: Classes, tokens: Tokens) -> None:
        names = tuple(" ".join(labels) for labels in classes)
        voices = len(set(tokens.speakers))
        title = " against ".join(f"/{name}/" for name in names)
        title = title if len(title) <= LONGEST_TITLE else f"{len(names)} classes"
        speakers = "1 speaker" if voices == 1 else f"{voices:,} speakers"
        self.set_finding(f"{title}: {len(tokens):,} tokens from {speakers}.")
        self.tokens.display(ClassTokens(names, tokens) if voices else None)

    def _show_problem(self, error: Exception) -> None:
        if not isinstance(error, PhonoscopeError):
            raise error
        self.set_finding("Choose the sounds to compare.")
        self.set_warnings([str(error)])
        self.tokens.display(None)

    def _choose_preset(self, index: int) -> None:
        self._set_classes(self._presets[index].classes)

    def _set_classes(self, classes: Classes) -> None:
        self.workspace.set("contrast.classes", () if classes == self._default else classes)

    def _add_settings(self) -> None:
        tip = "Ready-made classes, spelled in the alphabet of this corpus."
        self.form.add(self.presets, "Preset", tip)
        add_condition(self.form)
        add_testing(self.form, self.advanced)
        self.advanced.heading("Use only")
        self.advanced.add(self.speakers, "Speakers", "Whose tokens are used.")
        add_filters(self.advanced)

    def _add_body(self) -> None:
        advice = Label("The mean spectra come once the audio has been measured.", "muted")
        advice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        measure = row(None, button("Measure", self.run_button.click), None)
        self._unmeasured = column(None, advice, measure, None)
        pictures = QHBoxLayout()
        for each in (self.tokens, self.spectra, self._unmeasured):
            pictures.addWidget(each, 1)
        self.body.addWidget(self.editor)
        self.body.addWidget(self.warning_banner)
        self.body.addLayout(pictures, 1)
