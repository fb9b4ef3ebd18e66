"""The stages of the work, what each depends on, and the project that holds their results."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import Any

from engine.compare.result import Application, Comparison, Sweep
from engine.corpus.model import Corpus
from engine.dataset.model import Contrast
from engine.errors import PhonoscopeError
from engine.fusion.result import FusionResult
from engine.network.result import Networks, Pruning
from engine.progress import Progress, part, silent
from engine.project.settings import Settings
from engine.rules.result import Analysis, Stability
from engine.version import VERSION


class Stage(StrEnum):
    """Each value names the field of `Project` that holds the stage's result."""

    CORPUS = "corpus"
    CONTRAST = "contrast"
    NETWORK = "networks"
    PRUNING = "pruning"
    RULES = "analysis"
    STABILITY = "stability"
    COMPARISON = "comparison"
    SWEEP = "sweep"
    APPLICATION = "application"
    FUSION = "fusion"


@dataclass(frozen=True)
class _Step:
    needs: Stage | None
    sections: tuple[str, ...]  # the fields of Settings that it reads itself
    effort: float  # its share of the progress bar


_ANALYSIS = ("contrast", "split", "seed", "features", "network", "pruning", "rules")
_STEPS = {
    Stage.CORPUS: _Step(None, ("corpus",), 1),
    Stage.CONTRAST: _Step(Stage.CORPUS, ("condition", "contrast", "split", "seed"), 2),
    Stage.NETWORK: _Step(Stage.CONTRAST, ("features", "network"), 3),
    Stage.PRUNING: _Step(Stage.NETWORK, ("pruning",), 3),
    Stage.RULES: _Step(Stage.PRUNING, ("rules",), 1),
    Stage.STABILITY: _Step(Stage.RULES, (), 10),
    Stage.COMPARISON: _Step(Stage.CORPUS, (*_ANALYSIS, "condition", "compare"), 30),
    Stage.SWEEP: _Step(Stage.CORPUS, (*_ANALYSIS, "sweep"), 60),
    Stage.APPLICATION: _Step(Stage.RULES, ("application",), 4),
    Stage.FUSION: _Step(Stage.CORPUS, ("condition", "fusion", "seed"), 50),
}


@dataclass(frozen=True)
class Provenance:
    """What a result was made from."""

    settings: Settings
    fingerprint: str  # of the corpus
    version: str


@dataclass(frozen=True, eq=False)
class Project:
    """A result stays when its settings change; `is_current` then turns false."""

    folder: Path | None = None
    settings: Settings = field(default_factory=Settings)
    corpus: Corpus | None = None
    contrast: Contrast | None = None
    networks: Networks | None = None
    pruning: Pruning | None = None
    analysis: Analysis | None = None
    stability: Stability | None = None
    comparison: Comparison | None = None
    sweep: Sweep | None = None
    application: Application | None = None
    fusion: FusionResult | None = None
    made_with: dict[str, Provenance] = field(default_factory=dict)  # by Stage value

    def result(self, stage: Stage) -> Any:
        return getattr(self, stage.value)

    def is_current(self, stage: Stage) -> bool:
        made = self.made_with.get(stage.value)
        return (
            made is not None
            and self.corpus is not None
            and made.fingerprint == self.corpus.fingerprint
            and relevant_settings(stage, made.settings) == relevant_settings(stage, self.settings)
        )

    def with_result(self, stage: Stage, result: Any) -> "Project":
        """Record a result that was made with the present settings and corpus."""
        updated = replace(self, **{stage.value: result})
        assert updated.corpus is not None
        made = Provenance(self.settings, updated.corpus.fingerprint, VERSION)
        return replace(updated, made_with={**self.made_with, stage.value: made})


def chain(stage: Stage) -> tuple[Stage, ...]:
    """The stages that lead to `stage`, and itself, in order."""
    needs = _STEPS[stage].needs
    return (stage,) if needs is None else (*chain(needs), stage)


def relevant_settings(stage: Stage, settings: Settings) -> list[Any]:
    """The settings that the result of `stage` depends on."""
    values = [getattr(settings, name) for each in chain(stage) for name in _STEPS[each].sections]
    if stage is Stage.FUSION:
        values.append(settings.split.test_set)
        if settings.fusion.scope == "contrast":
            values.append(settings.contrast)
    return values


def run_stages(
    project: Project, stage: Stage, progress: Progress = silent, on_trials: Any = None
) -> Iterator[Project]:
    """Bring `stage` up to date, yielding the project after each step.

    Before any work the folder is read again, so that old labels never meet changed audio.
    `on_trials` is passed on to the fusion search.
    """
    todo = [each for each in chain(stage) if not project.is_current(each)]
    if stage is Stage.CORPUS or _reads_corpus(todo):
        todo = [Stage.CORPUS, *(each for each in todo if each is not Stage.CORPUS)]
    done = 0.0
    while todo:
        step = todo[0]
        end = done + (1 - done) * _STEPS[step].effort / sum(_STEPS[each].effort for each in todo)
        result = _compute(project, step, part(progress, done, end), on_trials)
        project, done = project.with_result(step, result), end
        yield project
        todo = [each for each in chain(stage) if not project.is_current(each)]


def run_to(project: Project, stage: Stage, progress: Progress = silent) -> Project:
    """`run_stages` for a caller who wants only the end."""
    return [project, *run_stages(project, stage, progress)][-1]


def _reads_corpus(stages: list[Stage]) -> bool:
    return any(each is Stage.NETWORK or _STEPS[each].needs is Stage.CORPUS for each in stages)


def _compute(project: Project, stage: Stage, progress: Progress, on_trials: Any) -> Any:
    # Imported here so that opening a project does not wait for the numerical libraries.
    from engine.corpus.scan import open_corpus
    from engine.dataset.contrast import gather_contrast
    from engine.network.job import prune_networks, train_networks
    from engine.rules.job import extract_rules
    from engine.rules.stability import measure_stability

    settings, needs = project.settings, _STEPS[stage].needs
    if needs is None:
        if project.folder is None:
            raise PhonoscopeError("Open a folder of recordings first.")
        return open_corpus(project.folder, settings.corpus, progress)
    earlier = project.result(needs)
    match stage:
        case Stage.CONTRAST:
            return gather_contrast(earlier, settings, progress)
        case Stage.NETWORK:
            return train_networks(project.result(Stage.CORPUS), earlier, settings, progress)
        case Stage.PRUNING:
            return prune_networks(earlier, settings, progress)
        case Stage.RULES:
            return extract_rules(earlier, settings, progress, project.analysis)
        case Stage.STABILITY:
            return measure_stability(earlier, progress)
        case Stage.COMPARISON:
            from engine.project.comparing import run_comparison

            return run_comparison(project, progress)
        case Stage.SWEEP:
            from engine.project.sweeping import run_sweep

            return run_sweep(project, progress)
        case Stage.APPLICATION:
            from engine.compare.application import run_application

            return run_application(project, progress)
        case Stage.FUSION:
            from engine.fusion.job import run_fusion

            return run_fusion(earlier, settings, progress, on_trials)
