"""The Corpus page: what was found in the folder, what is wrong with it, and the speech itself."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QSplitter, QTabWidget

from app.dialogs import ask_for_file, ask_for_folder
from app.pages.base import Page
from app.pages.corpus_readings import SPEAKER_SOURCES, ReadingsTab
from app.pages.corpus_tabs import CheckTab, PhonesTab, RecordingsTab, SpeakersTab
from app.plots.signal_view import SignalView
from app.widgets.basic import ElidedLabel, Label, button, column, row
from app.workspace import Workspace
from engine.corpus.corrections import attach_labels_folder, attach_speaker_table
from engine.corpus.labels.model import NotAligned
from engine.corpus.labels.tiers import AmbiguousTier
from engine.corpus.model import Corpus
from engine.corpus.overview import Overview, make_overview
from engine.corpus.settings import NUMBERED_SOURCES
from engine.plural import counted
from engine.project.stages import Stage

QUESTIONS = AmbiguousTier, NotAligned
ELSEWHERE = "on the Corpus page or with --speakers-from"


class CorpusPage(Page):
    title, stage = "Corpus", Stage.CORPUS
    run_text = "Read the folder again"
    empty_text = (
        "Phonoscope needs a folder of recordings, each with a file of phone labels of the same "
        "name, such as a TextGrid."
    )
    help_text = """\
Phonoscope pairs each recording with its phone labels, and works out who is speaking. Your files
are never changed: corrections are kept in the project.

- **Recordings** lists what will be analysed. Select one to see it below.
- **Speakers** deserves a look. Scores are measured on speakers that a rule has never met, so
  one person under two names makes them too high. Merge the two.
- **Readings** shows the ways to tell who speaks, from folders, file names or tiers, each with the
  speakers that it would give. It opens by itself when they disagree.
- **Phones** counts each label. Merge labels that are one phone, such as g and ɡ.
- **Check** lists the files that were left out, with the cause, and anything else that looks wrong.

The spectrogram is drawn as in Praat, with a 5 ms window and a range of 70 dB. Click a phone to
select it, and press Space to hear it. Drag or press ← and → to scroll. Turn the wheel or press
\\+ and − to zoom. With Shift, ← and → step from phone to phone.
"""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._read_with = workspace.settings.corpus
        self._channels = 1
        self._asked: AmbiguousTier | NotAligned | None = None
        self._in_doubt = False
        self.viewer = SignalView(workspace.tasks)
        self.recordings = RecordingsTab("Recordings", workspace, self.viewer)
        self.speakers = SpeakersTab("Speakers", workspace, self.viewer)
        self.readings = ReadingsTab("Readings", workspace, self.viewer)
        self.phones = PhonesTab("Phones", workspace, self.viewer)
        self.check = CheckTab("Check", workspace, self.viewer)
        self._lists = self.recordings, self.speakers, self.readings, self.phones, self.check
        self.tabs = QTabWidget(documentMode=True)
        for each in self._lists:
            self.tabs.addTab(each, each.title)
        self._splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._splitter.addWidget(self.tabs)
        self._splitter.addWidget(self.viewer)
        self._splitter.setSizes([450, 550])
        self.body.addWidget(self._splitter)
        self._add_questions()
        self._add_settings()

    def has_content(self) -> bool:
        return self.result() is not None or isinstance(self.workspace.error, QUESTIONS)

    def show_result(self, result: Corpus) -> None:
        self._channels = max(each.audio.channels for each in result.recordings)
        self.form.refresh()
        self.workspace.tasks.aside(self, lambda _: make_overview(result), self._show_overview)

    def refresh(self) -> None:
        settings, error = self.workspace.settings.corpus, self.workspace.error
        self._table_name.setText(settings.speaker_table or "speakers.csv, if there is one")
        self._detach.setVisible(settings.speaker_table is not None)
        self._labels_name.setText(settings.labels_folder or "Found in the corpus")
        self._own_labels.setVisible(settings.labels_folder is not None)
        self._ask(error if isinstance(error, QUESTIONS) else None)
        if settings != self._read_with:
            self._read_with = settings
            if not self.project.is_current(Stage.CORPUS):
                self.run()

    def _show_overview(self, overview: Overview) -> None:
        corpus, shown = overview.corpus, self.viewer.scene
        for place, each in enumerate(self._lists):
            each.show_overview(overview)
            self.tabs.setTabText(place, f"{each.title} ({len(each.table.rows):,})")
        self._speaker_source.setText(f"Now: {corpus.speakers_from}.")
        self._describe(corpus)
        if corpus.doubts_speakers and not self._in_doubt:
            self.tabs.setCurrentWidget(self.readings)
        self._in_doubt = corpus.doubts_speakers
        keys = [each.key for each in corpus.recordings]
        key = shown.recording.key if shown else None
        self.recordings.table.select_row(keys.index(key) if key in keys else 0)

    def _describe(self, corpus: Corpus) -> None:
        length, tokens = _duration(corpus.seconds), sum(corpus.phone_counts.values())
        self.set_finding(
            f"{counted(len(corpus.recordings), 'recording')} of "
            f"{counted(len(corpus.speakers), 'speaker')}: {length}, with "
            f"{counted(tokens, 'token')} of {counted(len(corpus.phone_counts), 'label')}"
            + (", aligned by Phonoscope." if corpus.machine_aligned else ".")
        )
        left_out = len({each.file for each in corpus.problems})
        doubts = sum(bool(each.file) for each in corpus.warnings)
        counts = [f"{counted(left_out, 'file')} could not be used."] if left_out else []
        counts += (
            [f"There {'is' if doubts == 1 else 'are'} {counted(doubts, 'warning')} about files."]
            if doubts
            else []
        )
        summary = [" ".join([*counts, "See Check, below."])] if counts else []
        general = (each.message for each in corpus.warnings if not each.file)
        self.set_warnings([*(each.replace(ELSEWHERE, "below") for each in general), *summary])

    def _add_questions(self) -> None:
        self.candidates = QComboBox()
        self.candidates.setFixedWidth(300)
        self.candidates.setAccessibleName("Phone tier")
        self.use_tier = button(
            "Use this tier",
            lambda: self.workspace.set("corpus.tier", self.candidates.currentText()),
            role="primary",
        )
        hint = Label("It is the tier with one interval for each speech sound.", "muted")
        self._question = column(hint, row(self.candidates, self.use_tier, None), None, spacing=12)
        self.body.addWidget(self._question)
        self.align = button(
            "Align the speech…", lambda: self.workspace.page_requested.emit("Align"), role="primary"
        )
        hint = Label(
            "Phonoscope can find the phones and their times from your transcripts. If another "
            "aligner has done that already, show the folder that it wrote.",
            "muted",
        )
        choose = button("Choose a folder of labels…", self._choose_labels)
        self._offer = column(hint, row(self.align, choose, None), None, spacing=12)
        self.body.addWidget(self._offer)

    def _ask(self, question: AmbiguousTier | NotAligned | None) -> None:
        self._question.setVisible(isinstance(question, AmbiguousTier))
        self._offer.setVisible(isinstance(question, NotAligned))
        self._splitter.setVisible(question is None)
        if question is self._asked:
            return
        self._asked = question
        self.set_warnings([])
        if isinstance(question, AmbiguousTier):
            self.candidates.clear()
            self.candidates.addItems(question.candidates)
            self.set_finding("Which tier holds the phones?")
        elif question:
            self.set_finding("This speech has transcripts, but is not aligned yet.")
        elif self.project.corpus:
            self._describe(self.project.corpus)

    def _add_settings(self) -> None:
        form = self.form
        form.choice("corpus.tier", "Phone tier", self._tier_options, "The tier with the phones.")
        form.choice(
            "corpus.speakers_from",
            "Speakers come from",
            SPEAKER_SOURCES,
            "Where the speaker's name stands. You can also correct speakers in the lists.",
        )
        form.number(
            "corpus.speaker_position",
            "Which, or how many",
            (1, 99),
            "Folders count from the outermost. Parts of a name are divided by - _ . or a space.",
            when=lambda settings: settings.corpus.speakers_from in NUMBERED_SOURCES,
        )
        self._speaker_source = form.add(Label(role="muted"))
        form.choice(
            "corpus.channel",
            "Channel",
            self._channel_options,
            "Automatic takes the first, unless another is clearly louder where the speaker talks.",
            when=lambda settings: self._channels > 1 or settings.corpus.channel is not None,
        )
        form.words(
            "corpus.exclude",
            "Leave out files",
            "File names, with spaces between them. A * stands for anything, and a ? for one "
            "character. With a slash it is a path: */practice/* leaves out a folder.",
            placeholder="such as sa*",
        )
        self._table_name = ElidedLabel(role="muted")
        self._detach = button("Remove", lambda: self.workspace.set("corpus.speaker_table", None))
        form.add(
            column(
                self._table_name,
                row(button("Attach…", self._attach), self._detach, None),
                spacing=4,
            ),
            "Table of speakers",
            "A CSV file with a row for each speaker, or each file and speaker, and "
            "columns such as sex or dialect.",
        )
        form.add(
            button("Undo speaker corrections", self._undo_speakers),
            when=lambda s: bool(s.corpus.speaker_names or s.corpus.recording_speakers),
        )
        form.add(
            button("Undo label renaming", lambda: self.workspace.set("corpus.label_names", ())),
            when=lambda settings: bool(settings.corpus.label_names),
        )

        self._labels_name = ElidedLabel(role="muted")
        self._own_labels = button(
            "Remove", lambda: self.workspace.set("corpus.labels_folder", None)
        )
        self.advanced.add(
            column(
                self._labels_name,
                row(button("Choose…", self._choose_labels), self._own_labels, None),
                spacing=4,
            ),
            "Folder of labels",
            "Read the labels only from this folder, such as one that an aligner wrote.",
        )

    def _tier_options(self) -> dict[Any, str]:
        corpus, error = self.project.corpus, self.workspace.error
        names = [*(corpus.tiers if corpus else ())]
        names += error.candidates if isinstance(error, AmbiguousTier) else ()
        names += error.tiers if isinstance(error, NotAligned) else ()
        found = corpus.recordings[0].tier if corpus and not self._read_with.tier else None
        return {None: f"Automatic ({found})" if found else "Automatic"} | {n: n for n in names}

    def _channel_options(self) -> dict[Any, str]:
        sides = {0: " (left)", 1: " (right)"} if self._channels == 2 else {}
        named = {n: f"Channel {n + 1}{sides.get(n, '')}" for n in range(self._channels)}
        return {None: "Automatic", **named}

    def _attach(self) -> None:
        table = ask_for_file(self, "Attach a table of speakers", "Tables (*.csv *.tsv *.txt)")
        if table and (folder := self.project.folder):
            settings = attach_speaker_table(self.workspace.settings.corpus, folder, table)
            self.workspace.set("corpus", settings)

    def _choose_labels(self) -> None:
        if labels := ask_for_folder(self, "Choose the folder that holds the labels"):
            settings = self.workspace.settings.corpus
            self.workspace.set(
                "corpus", attach_labels_folder(settings, self.project.folder, labels)
            )

    def _undo_speakers(self) -> None:
        settings = self.workspace.settings.corpus
        self.workspace.set("corpus", replace(settings, speaker_names=(), recording_speakers=()))


def _duration(seconds: float) -> str:
    if seconds < 60:
        return counted(round(seconds), "second")
    return f"{seconds / 60:.1f} minutes" if seconds < 7200 else f"{seconds / 3600:.1f} hours"
