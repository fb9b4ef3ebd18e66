"""The tables of the Measures page: tokens, differences, class means and speakers."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QSpinBox, QSplitter, QVBoxLayout, QWidget

from app.pages.measures_figures import Showing
from app.plots.effects import ForestPlot
from app.widgets.basic import Label, as_markup, button, row
from app.widgets.table import Column, Table
from app.workspace import Workspace
from engine.effects.description import Description
from engine.errors import PhonoscopeError
from engine.features.settings import CEILING_LIMITS, PITCH_LIMITS, VoiceSettings
from engine.features.voices import Voice
from engine.report.measures.methods import has_pillai
from engine.report.measures.names import axis_label, measure_title, number, p_value
from engine.report.measures.tables import class_deviations, verdict

MEASURES_IN_TABLE = 8
COUNT = "{:,}"
ABOUT_FINDINGS = (
    "“Yes” holds with speakers as the unit. “In these speakers” holds over their tokens and in "
    "each of them, but may not hold for other speakers."
)
VOICE_FIELDS = {
    "formant_ceiling": ("Formant ceiling", CEILING_LIMITS, 250),
    "pitch_floor": ("Pitch floor", PITCH_LIMITS, 5),
    "pitch_ceiling": ("Pitch ceiling", PITCH_LIMITS, 25),
}


def fill_tokens(table: Table, showing: Showing) -> None:
    """A row for each token, with the measure on show and the most telling others."""
    description, measures = showing.description, _measures_to_list(showing)
    tokens, names = description.measures.selection.tokens, showing.class_names
    leading = {
        "Class": [names[index] for index in tokens.classes.tolist()],
        "Speaker": tokens.speakers,
        "Word": tokens.words,
        "Context": [
            f"{before} [{phone}] {after}".strip()
            for before, phone, after in zip(tokens.before, tokens.labels, tokens.after, strict=True)
        ],
    }
    leading = {title: values for title, values in leading.items() if any(values)}
    values = description.values[:, measures].T.tolist()
    table.set_rows(
        list(
            zip(*leading.values(), *values, tokens.starts.tolist(), tokens.recordings, strict=True)
        ),
        columns=[
            *map(Column, leading),
            *_measure_columns(description, measures),
            Column("Start (s)", "{:.3f}"),
            Column("Recording"),
        ],
        classes=tokens.classes.tolist(),
    )


def fill_means(table: Table, showing: Showing) -> None:
    """A row for each class, with the mean of its speakers' means and its tokens' SD."""
    rows, columns = _means(showing)
    table.set_rows(rows, columns=columns, classes=range(len(rows)))


def means_as_text(showing: Showing) -> str:
    """The table of means under its headings, with tabs between the cells."""
    rows, columns = _means(showing)
    lines = [[column.title for column in columns]]
    lines += [list(map(Column.text, columns, each)) for each in rows]
    return "\n".join(map("\t".join, lines))


def _means(showing: Showing) -> tuple[list[tuple[Any, ...]], list[Column]]:
    description, measures = showing.description, _measures_to_list(showing)
    means, deviations = description.means, class_deviations(description)
    columns = [Column("Class"), Column("Tokens", COUNT), Column("Speakers", COUNT)]
    values = [showing.class_names, description.counts.sum(axis=0), (description.counts > 0).sum(0)]
    for at, column in zip(measures, _measure_columns(description, measures), strict=True):
        columns += [
            replace(column, tip="The mean of the speakers' means."),
            replace(column, title="SD", tip="The standard deviation of the class's tokens."),
        ]
        values += [means[:, at], deviations[:, at]]
    return list(zip(*values, strict=True)), columns


class DifferencesView(QSplitter):
    """The best measure of each family as a figure, over a table of all of them."""

    chosen = Signal(str)  # a measure's name

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False)
        self.plot, self.table = ForestPlot("Differences"), Table(name="All differences")
        self._names: list[str] = []
        self.addWidget(self.plot)
        self.addWidget(self.table)
        self.setSizes([700, 300])
        self.table.row_activated.connect(lambda at: self.chosen.emit(self._names[at]))

    def fill(self, showing: Showing) -> None:
        description, differences = showing.description, showing.description.differences
        self.plot.display(showing.forest())
        self.plot.setVisible(self.plot.data is not None)
        if differences is None:
            return
        columns = [at for at in description.ranking if np.isfinite(differences.difference[at])]
        self._names = [description.columns[at].name for at in columns]
        amounts = np.vstack([differences.difference, differences.interval]).T
        sizes, two_decimals = differences.size, partial(number, unit="")
        self.table.set_rows(
            [
                (
                    measure_title(description, at),
                    description.unit(at),
                    *(_Amount(each, description.unit(at)) for each in amounts[at]),
                    sizes[at],
                    differences.adjusted[at],
                    verdict(differences, at),
                )
                for at in columns
            ],
            columns=[
                Column("Measure", tip="Double-click a row to see its distribution.", stretch=True),
                Column("Unit"),
                Column("Difference", str, "The first class minus the second."),
                Column("From", str, "The lower end of the 95% interval."),
                Column("To", str, "The upper end of the 95% interval."),
                Column("d", two_decimals, "The difference in standard deviations of a token."),
                Column("p", p_value, "It allows for the number of measures that were tried."),
                Column("Finding", tip=ABOUT_FINDINGS),
            ],
        )


class SpeakersView(QWidget):
    """Each speaker's tokens, voice and Pillai score. The chosen speaker's voice can be changed."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._voices: tuple[Voice, ...] = ()
        self.table = Table(name="Speakers")
        self.boxes: dict[str, QSpinBox] = {}
        parts: list[QWidget] = []
        for field, (title, (lowest, highest), step) in VOICE_FIELDS.items():
            box = QSpinBox(minimum=lowest, maximum=highest, singleStep=step, suffix=" Hz")
            box.setKeyboardTracking(False)
            box.setAccessibleName(title)
            box.setToolTip(as_markup("For the chosen speaker, whose tokens are measured again."))
            box.valueChanged.connect(partial(self._change, field))
            self.boxes[field] = box
            parts += [Label(title, wrap=False), box]
        self.reset = button("As found", self._forget, "Go back to what was found from the speech.")
        layout = QVBoxLayout(self)
        layout.addWidget(self.table, 1)
        layout.addWidget(row(*parts, self.reset, None))
        self.table.row_selected.connect(self._show_voice)

    def fill(self, showing: Showing) -> None:
        description, chosen = showing.description, self._voice
        self._voices = description.measures.measured.voices
        by_class = len(showing.class_names) <= 2
        counts = description.counts if by_class else description.counts.sum(axis=1, keepdims=True)
        scores = description.pillai[:, : 2 if has_pillai(description) else 0]
        about = "Overlap in F1 and F2 at 50%: 0 is one cloud, and 1 is two that lie far apart."
        columns = [
            Column("Speaker"),
            *(
                Column(name, COUNT, "Tokens")
                for name in (showing.class_names if by_class else ["Tokens"])
            ),
            *[Column("Pillai", "{:.3f}", about), Column("p", p_value)][: scores.shape[1]],
            *(Column(f"{title} (Hz)", "{:,.0f}") for title, *_ in VOICE_FIELDS.values()),
            Column("Set by"),
        ]
        rows = [
            (voice.speaker, *own, *score, *_used(voice), _source(voice))
            for voice, own, score in zip(self._voices, counts, scores, strict=True)
        ]
        self.table.set_rows(rows, columns=columns)
        names = description.measures.speakers
        self.table.select_row(
            names.index(chosen.speaker) if chosen and chosen.speaker in names else 0
        )

    @property
    def _voice(self) -> Voice | None:
        return None if self.table.selected_row is None else self._voices[self.table.selected_row]

    def _show_voice(self, at: int) -> None:
        voice = self._voices[at]
        given = self._workspace.settings.measures.voice(voice.speaker)
        for field, box in self.boxes.items():
            with QSignalBlocker(box):
                box.setValue(round(getattr(given, field) or getattr(voice, field)))
        self.reset.setEnabled(given != VoiceSettings(voice.speaker))

    def _change(self, field: str, hertz: int) -> None:
        if voice := self._voice:
            settings = self._workspace.settings.measures
            try:
                changed = replace(settings.voice(voice.speaker), **{field: hertz})  # type: ignore[arg-type]
            except PhonoscopeError as error:
                self._workspace.report(error)
            else:
                self._workspace.set("measures", settings.with_voice(changed))

    def _forget(self) -> None:
        if voice := self._voice:
            settings = self._workspace.settings.measures
            self._workspace.set("measures", settings.with_voice(VoiceSettings(voice.speaker)))


class _Amount(float):
    """A number that sorts as one, and is written as suits its own unit."""

    text: str

    def __new__(cls, value: float, unit: str) -> "_Amount":
        made = super().__new__(cls, value)
        made.text = number(value, unit)
        return made

    def __str__(self) -> str:
        return self.text


def _used(voice: Voice) -> tuple[float, ...]:
    return tuple(getattr(voice, field) for field in VOICE_FIELDS)


def _source(voice: Voice) -> str:
    if _used(voice) != tuple(voice.found):
        return "you"
    return "the speech" if voice.vowels else "standard values"


def _measures_to_list(showing: Showing) -> list[int]:
    description = showing.description
    first = [showing.column]
    if description.measures.kinds == {"vowel"}:
        share = showing.display.vowel_share
        usual = (*(f"formant{each}_{share}" for each in (1, 2, 3)), "duration_ms", f"f0_{share}")
        first = [*(first if showing.display.measure else ()), *map(description.column_of, usual)]
    families = {description.columns[at].family for at in first}
    others = (at for at in description.leaders if description.columns[at].family not in families)
    return list(dict.fromkeys([*first, *others]))[:MEASURES_IN_TABLE]


def _measure_columns(description: Description, measures: Iterable[int]) -> list[Column]:
    return [
        Column(axis_label(description, at), partial(number, unit=description.unit(at)))
        for at in measures
    ]
