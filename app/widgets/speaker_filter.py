"""Choose whose speech is used: everyone, a group from the speaker table, or anyone ticked."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QListWidget,
    QListWidgetItem,
    QVBoxLayout,
)

from app.widgets.basic import Chooser, Label
from engine.corpus.model import Corpus

MOST_GROUPS = 12  # a column with more values, such as age, does not make groups


class SpeakerFilter(Chooser):
    chosen = Signal(object)  # the speakers; none stands for all

    def __init__(self) -> None:
        super().__init__()
        self._speakers: tuple[str, ...] = ()
        self._current: tuple[str, ...] = ()
        self._options: dict[str, tuple[str, ...]] = {}
        self.activated.connect(self._choose)

    def set_speakers(self, corpus: Corpus, current: tuple[str, ...]) -> None:
        self._speakers, self._current = corpus.speakers, current
        options = {"Everyone": (), **_groups(corpus)}
        if current not in options.values():
            options[f"{len(current)} of {len(corpus.speakers)}"] = current
        if options != self._options:
            self._options = options
            self.clear()
            self.addItems([*options, "Choose…"])
        self.setCurrentIndex(list(options.values()).index(current))

    def _choose(self, index: int) -> None:
        options = list(self._options.values())
        self.setCurrentIndex(options.index(self._current))
        self.chosen.emit(options[index] if index < len(options) else self._ask())

    def _ask(self) -> tuple[str, ...]:
        dialog, names = QDialog(self), QListWidget()
        dialog.setWindowTitle("Speakers")
        items = [QListWidgetItem(name, names) for name in self._speakers]
        for item in items:
            ticked = item.text() in self._current
            item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
        kinds = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel)
        buttons.accepted.connect(dialog.accept)
        buttons.rejected.connect(dialog.reject)
        layout = QVBoxLayout(dialog)
        for each in (Label("Tick the speakers to use. With none ticked, all are."), names, buttons):
            layout.addWidget(each)
        accepted = dialog.exec()
        dialog.deleteLater()
        chosen = tuple(each.text() for each in items if each.checkState() == Qt.CheckState.Checked)
        return chosen if accepted else self._current


def _groups(corpus: Corpus) -> dict[str, tuple[str, ...]]:
    columns: dict[str, dict[str, list[str]]] = {}
    for speaker in corpus.speakers:
        for column, value in corpus.speaker_table.get(speaker, {}).items():
            columns.setdefault(column, {}).setdefault(value, []).append(speaker)
    return {
        f"{column}: {value}": tuple(groups[value])
        for column, groups in columns.items()
        if len(groups) <= MOST_GROUPS
        for value in sorted(groups)
        if value
    }
