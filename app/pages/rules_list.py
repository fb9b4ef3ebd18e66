"""The Rules page: the rules as a tree and a list, and the way from each to the speech."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QSplitter, QTabWidget, QWidget

from app.pages.base import Page
from app.pages.rules_conditions import ConditionsTab
from app.pages.rules_speech import SpeechTab
from app.plots.base import Plot
from app.plots.rule_spectra import Matched, MatchedSpectrum
from app.plots.rule_tree import RuleTree
from app.plots.tree_rows import build_tree, rule_name
from app.widgets.basic import FoldChooser, Label, button, column, row
from app.widgets.marker import MarkerSlider
from app.widgets.table import Column, Table
from app.workspace import Workspace
from engine.dataset.accuracy import percent
from engine.project.settings import Settings
from engine.project.stages import Stage
from engine.report.rules.summary import finding, one_split_caution
from engine.report.rules.text import describe_rule_score
from engine.report.rules.wording import Wording
from engine.rules.evidence import RuleMatches, gather_evidence
from engine.rules.result import Analysis

COLUMNS = (
    Column("Rule", "{}"),
    Column("Covers", percent, "Coverage: the share of the test frames that it matches."),
    Column("Right", percent, "Accuracy: of the frames that it matches, those with its class."),
    Column(
        "Fidelity", percent, "Of the frames that it matches, those on which the network agrees."
    ),
    Column("Speakers", "{0[0]} of {0[1]}", "The test speakers for whom it is mostly right."),
    Column("Proved"),
)
HELP = """
A **rule** says which class a 10 ms frame belongs to, from a few measurements in that frame and
its neighbours. In the tree, read from a class down to a leaf: the conditions on the way make one
rule. Click a branch to fold it, drag to pan, and hold Ctrl and turn the wheel to zoom.

- **Proved** rules are true of the network for every input that meets them. That is a fact about
  the network. How often a rule is *right* about the speech is another figure.
- **Short** rules are a handful to be read in order. They imitate the network, with no proof.
- **KT** rules are the published method. They are long, and often cover little.

All scores are on the test frames. **Covers** is the share that a rule matches; rules overlap, so
these add up to more than 100%. **Right** is how many of those have its class, and **fidelity** on
how many the network agrees.

**See and hear** lists the tokens that a rule matches, and its exceptions: tokens of another class
that it matches too. The matching frames are marked in colour.

**Conditions** explains each condition. Check their stability before you publish one: a condition
that comes back in most runs is a finding, and one that does not is one choice among equals.
"""


class RulesPage(Page):
    title, stage = "Rules", Stage.RULES
    run_text = "Find rules"
    empty_text = (
        "Turn the network into a few if-then rules that tell the classes apart. "
        "This runs every earlier step that is needed."
    )
    help_text = HELP

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._evidence: list[RuleMatches] = []
        self._add_settings()
        self.folds = FoldChooser(self._show_fold)
        self.corner.addWidget(self.folds)
        self.scores = Label(role="muted")
        self.speech, self.conditions = SpeechTab(workspace), ConditionsTab(workspace)
        self.speech.rule.activated.connect(self._choose)
        self.tabs = QTabWidget()
        self.tabs.addTab(self._overview(), "Rules")
        self.tabs.addTab(self.speech, "See and hear")
        self.tabs.addTab(self.conditions, "Conditions")
        self.tabs.currentChanged.connect(self.refresh)
        self.body.addWidget(self.scores)
        self.body.addWidget(self.tabs, 1)

    def show_result(self, analysis: Analysis) -> None:
        self.set_finding(finding(analysis))
        self.set_warnings(analysis.warnings)
        accuracy = analysis.accuracy
        self.scores.setText(
            f"{analysis.contrast.title}. The network behind the rules scores {accuracy.frames}, "
            f"and {percent(accuracy.balanced.value)} balanced; guessing scores "
            f"{percent(accuracy.majority)}. Fidelity is {percent(analysis.score.fidelity.value)}. "
            + one_split_caution(analysis.contrast)
        )
        self.folds.set_count(len(analysis.folds))
        self._show_fold()

    def refresh(self) -> None:
        analysis, fold, tab = self.result(), self.folds.fold, self.tabs.currentWidget()
        self.marker.follow(analysis and analysis.pruning, fold)
        if analysis and tab is self.conditions:
            self.conditions.follow(analysis, fold)
        elif tab is self.speech:
            selected = self.table.selected_row
            self.speech.show_evidence(None if selected is None else self._evidence[selected])

    def figures(self) -> dict[str, Plot[Any]]:
        plots = (self.tree, self.spectrum, self.conditions.shape, self.speech.view.plot)
        return {plot.accessibleName(): plot for plot in plots}

    def _overview(self) -> QWidget:
        self.tree = tree = RuleTree("Rule tree")
        tree.rule_clicked.connect(self._choose)
        self.table = Table(COLUMNS, "Rules")
        self.table.row_selected.connect(self._show_rule)
        self.table.row_activated.connect(self._listen)
        self.sentence = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.sentence.setAccessibleName("The selected rule")
        self.sentence.setFrameShape(QFrame.Shape.NoFrame)
        self.spectrum = MatchedSpectrum("Mean spectrum of the selected rule")
        self.spectrum.setMinimumHeight(165)
        tools = row(
            button("Fold", tree.fold_or_unfold, "Fold or unfold all branches.", "link"),
            button("Fit", tree.fit, "Show the whole tree, or its full size.", "link"),
            button("Zoom in", lambda: tree.zoom_by(1.25), "Or Ctrl and the wheel.", "link"),
            button("Zoom out", lambda: tree.zoom_by(0.8), "Or Ctrl and the wheel.", "link"),
            None,
        )
        details = _split(Qt.Orientation.Vertical, self.table, self.sentence, self.spectrum)
        details.setSizes([165, 140, 175])
        whole = _split(Qt.Orientation.Horizontal, column(tree, tools, spacing=0), details)
        whole.setSizes([410, 430])
        return whole

    def _show_fold(self) -> None:
        analysis, fold = self.result(), self.folds.fold
        found, wording = analysis.folds[fold], Wording(analysis.networks, fold)
        self._evidence, targets = gather_evidence(analysis, fold), found.rules.targets
        proved = [rule.proved for rule in found.rules.rules] + [False]
        self.tree.show_tree(build_tree(analysis, fold))
        self.speech.rule.clear()
        self.speech.rule.addItems(
            [
                f"{rule_name(analysis, fold, n)} → {wording.outcome(t)}"
                for n, t in enumerate(targets)
            ]
        )
        self.table.set_rows(
            [
                (
                    *(number + 1, score.coverage, score.accuracy, score.fidelity),
                    (score.speakers_held, score.speakers_matched),
                    "yes" if proved[number] else "no",
                )
                for number, score in enumerate(found.rule_scores)
            ],
            classes=targets,
        )
        self.sentence.setPlainText("No rule was found.")
        self.spectrum.display(None)
        if targets:
            self._choose(0)
        self.refresh()

    def _choose(self, index: int) -> None:
        self.table.select_row(index)

    def _listen(self) -> None:
        self.tabs.setCurrentWidget(self.speech)
        self.speech.table.setFocus()

    def _show_rule(self, index: int) -> None:
        analysis, fold = self.result(), self.folds.fold
        found, wording = analysis.folds[fold], Wording(analysis.networks, fold)
        rules, evidence = found.rules, self._evidence[index]
        name, outcome = rule_name(analysis, fold, index), wording.outcome(evidence.target)
        clauses = wording.clauses(rules.rules[index]) if index < len(rules.rules) else []
        phrases = [wording.phrase(clause) for clause in clauses]
        if index and rules.otherwise is not None:
            phrases.insert(0, "no earlier rule matches")
        conditions = "If " + ",\nand ".join(phrases) + ",\nthen" if phrases else "Always"
        score = describe_rule_score(found.rule_scores[index], outcome)
        self.sentence.setPlainText(f"{conditions} {outcome}.\n\n{name}: {score}.")
        bands = {wording.variables[clause.variable].feature.band for clause in clauses}
        self.spectrum.display(Matched(f"{name} → {outcome}", evidence, set(filter(None, bands))))
        self.tree.select(index)
        self.speech.rule.setCurrentIndex(index)
        self.refresh()

    def _add_settings(self) -> None:
        self.form.choice(
            "rules.method",
            "Kind of rules",
            {"proved": "Proved", "short": "Short, in order", "kt": "KT, as published"},
            "Proved rules are true of the network for every input. Short rules are fewer, with "
            "no proof. KT is the method of the paper.",
        )
        self.marker = self.form.add(MarkerSlider(self.workspace), when=_uses("proved"))
        self.form.number(
            "rules.max_rules",
            "At most this many rules",
            (1, 1000),
            "Usually 20 proved rules, 8 short ones or 40 by KT.",
            none="Usual",
        )
        self.form.number(
            "rules.kt_conditions",
            "Conditions for one unit (k)",
            (1, 200),
            "KT looks for no longer rule for any one unit of the network.",
            none="No limit",
            when=_uses("kt"),
        )
        self.form.number(
            "rules.kt_budget",
            "Budget of search steps",
            (1000, 1_000_000_000),
            "KT's search is exponential. It says so when it has run out of steps.",
            step=500_000,
            when=_uses("kt"),
        )


def _uses(method: str) -> Callable[[Settings], bool]:
    return lambda settings: settings.rules.method == method


def _split(orientation: Qt.Orientation, *parts: QWidget) -> QSplitter:
    splitter = QSplitter(orientation, childrenCollapsible=False)
    for each in parts:
        splitter.addWidget(each)
    return splitter
