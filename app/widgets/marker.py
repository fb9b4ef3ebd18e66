"""The marker between simpler and more accurate rules, which two pages share."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider, QVBoxLayout, QWidget

from app.widgets.basic import Label, as_markup, button, row
from app.workspace import Workspace
from engine.dataset.accuracy import percent
from engine.network.result import Pruning
from engine.plural import counted
from engine.project.stages import Project, Stage
from engine.rules.options import chosen_inputs
from engine.rules.result import Option

TIP = (
    "How many inputs the network behind the proved rules may keep. More inputs give a more "
    "accurate network, but longer rules that cover less. The figures are from the validation "
    "frames: choosing by the test frames would flatter the result."
)


def options_for(project: Project, pruning: Pruning, fold: int) -> tuple[Option, ...]:
    """What each place of the marker costs, once proved rules have been drawn from `pruning`."""
    analysis = project.analysis
    return analysis.folds[fold].options if analysis and analysis.pruning is pruning else ()


def marker_place(project: Project, pruning: Pruning, fold: int) -> int | None:
    options, wanted = options_for(project, pruning, fold), project.settings.rules.inputs
    if options:
        return chosen_inputs(options, wanted)
    return wanted and min(wanted, len(pruning.folds[fold].ladder))


def move_marker(workspace: Workspace, inputs: int | None) -> None:
    workspace.set("rules.inputs", inputs)
    if workspace.settings.rules.method == "proved" and workspace.project.is_current(Stage.PRUNING):
        workspace.run(Stage.RULES)


class MarkerSlider(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setPageStep(1)
        self.slider.setAccessibleName("Simpler or more accurate")
        self.slider.valueChanged.connect(self._move)
        self._cost = Label(role="muted")
        self._automatic = button("Let Phonoscope choose", self._move, role="link")
        ends = (Label(text, "muted", wrap=False) for text in ("Simpler", "More accurate"))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(3)
        for each in (row(next(ends), None, next(ends)), self.slider, self._cost):
            layout.addWidget(each)
        layout.addWidget(row(self._automatic, None))
        self.setToolTip(as_markup(TIP))

    def follow(self, pruning: Pruning | None, fold: int) -> None:
        project = self._workspace.project
        self._automatic.setVisible(project.settings.rules.inputs is not None)
        self.slider.setEnabled(pruning is not None)
        place = marker_place(project, pruning, fold) if pruning else None
        with QSignalBlocker(self.slider):
            self.slider.setRange(1, len(pruning.folds[fold].ladder) if pruning else 1)
            self.slider.setValue(place or (self.slider.maximum() + 1) // 2)
        if pruning is None or place is None:
            self._cost.setText("Phonoscope places the marker when it finds the rules.")
            return
        accuracy = pruning.folds[fold].ladder[place - 1].validation_accuracy
        text = f"{counted(place, 'input')}. On validation frames: {percent(accuracy)} right"
        if options := options_for(project, pruning, fold):
            option = options[place - 1]
            text += (
                f", {percent(option.coverage)} covered by {counted(option.rules, 'rule')} of "
                f"{option.conditions:.1f} conditions on average"
            )
        self._cost.setText(f"{text}.")

    def _move(self, inputs: int | None = None) -> None:
        move_marker(self._workspace, inputs)
