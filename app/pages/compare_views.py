"""The body of the Compare page, for each kind of result."""

from PySide6.QtWidgets import QTabWidget

from app.plots.compare import SweepPlot, TrialPlot, difference_grids, sweep_grids
from app.plots.heat_map import HeatMap
from app.widgets.basic import ElidedLabel, Label, as_markup, column, row
from app.widgets.table import Column, Table
from engine.compare.result import Application, Comparison, Sweep
from engine.dataset.accuracy import percent
from engine.report.compare import wording

MOST_LISTED = 200  # of each kind: KT rules make thousands of combinations
USE, CHANCE, SEPARATION = wording.TERMS
TRIAL_COLUMNS = (
    Column("Frames", "{:,}"),
    Column("Coverage", str, "The share of the frames that some rule decides."),
    Column("Accuracy", str, "On the frames that the rules decide."),
    Column("Commonest class", str, "What always guessing it would score on those frames."),
)


def _fitted(table: Table, rows: int) -> Table:
    table.setFixedHeight((rows + 1) * table.verticalHeader().defaultSectionSize() + 6)
    return table


class ComparisonView(QTabWidget):
    def __init__(self) -> None:
        super().__init__()
        self.sides = ElidedLabel(role="heading"), ElidedLabel(role="heading")
        self.cues = Table(
            [
                Column("Cue", stretch=True),
                Column("Rules say"),
                Column("Verdict", tip="\n\n".join(wording.VERDICTS.values())),
                Column("Use A", "{:.0%}", USE),
                Column("Use B", "{:.0%}", USE),
                Column("Chance", "{:.0%}", CHANCE),
                Column("Sep. A", "{:.2f}", SEPARATION),
                Column("Sep. B", "{:.2f}", SEPARATION),
            ],
            "Cues",
        )
        self.explanation = Label(role="muted")
        self.cues.row_selected.connect(self._explain)
        self.difference = HeatMap("Difference in use between the sides")
        self.chance = HeatMap("Difference in use between two runs")
        self.conditions = Table(
            [
                Column("Class"),
                Column("Used by"),
                Column("Condition"),
                Column("Meaning", stretch=True),
            ],
            "Conditions and combinations",
        )
        headings = ("A and B", "Two runs of A", "Two runs of B")
        self.agreement = Table(
            [Column("In common", stretch=True), *(Column(each, "{:.0%}") for each in headings)],
            "Agreement",
        )
        self.about_agreement = Label(role="muted")
        self.trial_plot = TrialPlot("Each side's rules on the other's speech")
        self.trials = Table([Column("Trial", stretch=True), *TRIAL_COLUMNS], "Trials")
        self.addTab(column(*self.sides, self.cues, self.explanation, spacing=5, margin=4), "Cues")
        self.addTab(row(self.difference, self.chance), "Map")
        lists = column(self.about_agreement, _fitted(self.agreement, 3), self.conditions, margin=4)
        self.addTab(lists, "Conditions")
        self.addTab(column(self.trial_plot, _fitted(self.trials, 4)), "Each other’s speech")
        self._verdicts: list[str] = []

    def show_result(self, comparison: Comparison) -> None:
        evidence = comparison.evidence
        assert evidence is not None  # only the command line compares without the analyses
        for label, side, name, text in zip(
            self.sides, "AB", comparison.names, evidence.descriptions, strict=True
        ):
            label.setText(f"{side}: {name}")
            label.setToolTip(as_markup(text))
        self._verdicts = [wording.VERDICTS[cue.verdict] for cue in evidence.cues]
        self.cues.set_rows(
            [
                (
                    wording.feature_name(cue.feature),
                    wording.cue_claim(comparison, cue),
                    wording.verdict(cue),
                    *(
                        None if area is None else use
                        for use, area in zip(cue.use, cue.separation, strict=True)
                    ),
                    None if cue.verdict == "absent" else cue.chance,
                    *(cue.separation if any(cue.use) else (None, None)),
                )
                for cue in evidence.cues
            ]
        )
        self.explanation.setText("")
        if evidence.cues:
            self.cues.select_row(0)
        for plot, grid in zip(
            (self.difference, self.chance), difference_grids(evidence.use_map), strict=True
        ):
            plot.display(grid)
        self.about_agreement.setText(wording.about_agreement(evidence))
        self.agreement.set_rows(
            [(each.unit.capitalize(), each.between, *each.within) for each in evidence.agreements]
        )
        self._list_conditions(comparison)
        trials = wording.trial_rows(comparison)
        self.trial_plot.display(trials)
        self.trials.set_rows([(name, *wording.trial_cells(trial)) for name, trial in trials])

    def _list_conditions(self, comparison: Comparison) -> None:
        rows, classes = [], []
        for kind in ("conditions", "combinations"):
            for index, each in enumerate(comparison.classes):
                for heading, groups, side in wording.parts_of(getattr(each, kind)):
                    for group in groups[:MOST_LISTED]:
                        meaning = wording.gloss(comparison, group, side)
                        rows.append(
                            (f"/{each.names[side]}/", heading, wording.formula(group), meaning)
                        )
                        classes.append(index)
        self.conditions.set_rows(rows, classes=classes)

    def _explain(self, index: int) -> None:
        self.explanation.setText(self._verdicts[index])


class SweepView(QTabWidget):
    def __init__(self) -> None:
        super().__init__()
        self.accuracy = SweepPlot("Accuracy in noise")
        self.use, self.separation = HeatMap("Cues used in noise"), HeatMap("Separation in noise")
        self.addTab(self.accuracy, "Accuracy")
        self.addTab(row(self.use, self.separation), "Surviving cues")

    def show_result(self, sweep: Sweep) -> None:
        self.accuracy.display(sweep)
        for plot, grid in zip((self.use, self.separation), sweep_grids(sweep), strict=True):
            plot.display(grid)


class ApplicationView(QTabWidget):
    def __init__(self) -> None:
        super().__init__()
        self.speech = Label(role="muted")
        self.plot = TrialPlot("The rules on a new corpus")
        self.plot.setFixedHeight(190)
        self.speakers = Table([Column("Speaker", stretch=True), *TRIAL_COLUMNS], "Speakers")
        self.rules = Table(
            [
                Column("No.", "{}"),
                Column("Frames", "{:,}", "Those that it is the first rule to match."),
                Column("Accuracy", percent),
                Column("Rule", stretch=True),
            ],
            "Rules",
        )
        self.sentence = Label()
        self.rules.row_selected.connect(self._spell_out)
        self.addTab(column(self.speech, self.plot, self.speakers, margin=4), "Speakers")
        self.addTab(column(self.rules, self.sentence, margin=4), "Rules")

    def show_result(self, application: Application) -> None:
        self.speech.setText(f"Rules from {application.origin}. Applied to {application.speech}.")
        self.plot.display(wording.application_rows(application))
        self.speakers.set_rows(
            [(name, *wording.trial_cells(trial)) for name, trial in application.speakers.items()]
        )
        self.rules.set_rows(
            [(n, r.frames, r.accuracy, r.sentence) for n, r in enumerate(application.rules, 1)],
            classes=[rule.target for rule in application.rules],
        )
        self.sentence.setText("")

    def _spell_out(self, index: int) -> None:
        self.sentence.setText(self.rules.rows[index][-1])
