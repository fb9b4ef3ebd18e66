"""The Fusion page's column of settings."""

from dataclasses import replace

from PySide6.QtCore import QObject, QSignalBlocker
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox

from app.widgets.form import Form
from engine.fusion.settings import KINDS, MOST_CLASSIFIERS, FusionSettings
from engine.project.settings import Settings

SET_UPS = {"Network, SVM and AdaBoost": KINDS, "Three networks": ("ann",) * 3}
EFFORTS = {"Full": FusionSettings(), "Quick look": FusionSettings().quick()}
SIZES = ("trials", "training_frames", "boosting_rounds")
KIND_LABELS = {
    "ann": ("Networks", "Sigmoid networks. Each starts from its own random weights."),
    "svm": ("SVMs", "Support-vector machines with an RBF kernel."),
    "adaboost": ("AdaBoost", "AdaBoost.MH on trees with eight leaves."),
}


class FusionControls(QObject):
    """Adds the controls to the two forms, and runs those that stand for several settings."""

    def __init__(self, form: Form, advanced: Form) -> None:
        super().__init__(form)
        self._workspace = form.workspace
        self.set_up, self.effort = _presets(list(SET_UPS)), _presets(list(EFFORTS))
        self.set_up.textActivated.connect(self._choose_set_up)
        self.effort.textActivated.connect(self._choose_effort)
        form.add(self.set_up, "Classifiers", "The paper's two set-ups. Or count your own below.")
        self.counts = {}
        for kind, (label, tip) in KIND_LABELS.items():
            self.counts[kind] = box = QDoubleSpinBox(decimals=0, maximum=MOST_CLASSIFIERS)
            box.setKeyboardTracking(False)
            box.setFixedWidth(96)
            box.valueChanged.connect(self._store_counts)
            form.add(box, label, tip, beside=True)
        _add_task(form)
        form.add(self.effort, "Effort", "A quick look trains on less speech and tries fewer mixes.")
        _add_advanced(advanced)

    def refresh(self) -> None:
        fusion = self._workspace.settings.fusion
        for kind, box in self.counts.items():
            if box.value() != fusion.models.count(kind):
                with QSignalBlocker(box):
                    box.setValue(fusion.models.count(kind))
        _show_match(self.set_up, [fusion.models == each for each in SET_UPS.values()])
        _show_match(self.effort, [_sizes(fusion) == _sizes(each) for each in EFFORTS.values()])

    def _choose_set_up(self, name: str) -> None:
        self._workspace.set("fusion.models", SET_UPS[name])

    def _choose_effort(self, name: str) -> None:
        fusion = replace(self._workspace.get("fusion"), **_sizes(EFFORTS[name]))
        self._workspace.set("fusion", fusion)

    def _store_counts(self) -> None:
        models = tuple(kind for kind, box in self.counts.items() for _ in range(round(box.value())))
        self._workspace.set("fusion.models", models)


def _presets(names: list[str]) -> QComboBox:
    box = QComboBox(placeholderText="Your own")
    box.addItems(names)
    return box


def _show_match(box: QComboBox, matches: list[bool]) -> None:
    box.setCurrentIndex(matches.index(True) if any(matches) else -1)


def _sizes(fusion: FusionSettings) -> dict[str, int]:
    return {name: getattr(fusion, name) for name in SIZES}


def _boosts(settings: Settings) -> bool:
    return "adaboost" in settings.fusion.models


def _add_task(form: Form) -> None:
    form.choice(
        "fusion.scope",
        "Recognise",
        {"phones": "Every phone", "contrast": "The contrast's classes"},
        "Every phone, or only the classes of the Contrast page, found among all other phones in "
        "running speech. That page's filters do not apply here.",
    )
    form.choice(
        "fusion.phone_map",
        "Phone labels",
        {"none": "As they are", "timit39": "Folded to TIMIT's 39", "no-stress": "Without stress"},
        "Most work on TIMIT folds its 61 labels into 39. Without stress, AH0 and AH1 are one.",
        when=lambda settings: settings.fusion.scope == "phones",
    )


def _add_advanced(form: Form) -> None:
    form.number(
        "fusion.trials",
        "Trials",
        (1, 100_000),
        "Random mixes tried for each generator. The paper tries 10,000.",
        step=1_000,
    )
    form.choice(
        "fusion.selection",
        "Winning mix",
        {"cautious": "Favour even weights", "best": "Highest score (paper)"},
        "On a small validation set, the highest score is mostly luck. Favouring even weights "
        "makes uneven ones win only with a clear lead.",
    )
    form.check(
        "fusion.refine",
        "Refine the best mix",
        "After the random trials, try mixes close to the best. On a small validation set this "
        "mostly fits chance.",
    )
    form.choice(
        "fusion.neutral",
        "Neutral element ν",
        {"fixed": "None: weights sum to 1", "tuned": "Tuned", "prior": "Each phone's prior"},
        "The probability that counts as no opinion. It matters only once the weights may sum to "
        "more or less than one.",
    )
    form.number(
        "fusion.training_frames",
        "Training frames",
        (1_000, 500_000),
        "The most frames to train on, at 6,000 a minute. More take longer and score higher.",
        step=10_000,
    )
    form.number(
        "fusion.boosting_rounds",
        "AdaBoost trees",
        (10, 10_000),
        "Large corpora gain from more trees.",
        step=100,
        when=_boosts,
    )
    form.choice(
        "fusion.calibration",
        "AdaBoost's probabilities",
        {"paper": "Scaled like the network's", "softmax": "A fitted softmax"},
        "The paper scales AdaBoost's scores to the spread of the network's outputs. With no "
        "network, the softmax is always used.",
        when=_boosts,
    )
