"""The Sweep stage: one analysis for each level of noise."""

from collections.abc import Iterator
from dataclasses import replace

from engine.compare.result import Sweep
from engine.compare.sweep import follow_into_noise
from engine.progress import Progress, headed, part, silent
from engine.project.comparing import Analyse, analyse_side
from engine.project.model import Project
from engine.rules.result import Analysis


def run_sweep(project: Project, analyse: Analyse, progress: Progress = silent) -> Sweep:
    """Accuracy and the cues that survive, from the speech as recorded into ever more noise."""
    conditions = project.settings.sweep.conditions

    def levels() -> Iterator[tuple[Analysis, Progress]]:
        for number, condition in enumerate(conditions):
            own = part(progress, number / len(conditions), (number + 1) / len(conditions))
            noisy = replace(project, settings=replace(project.settings, condition=condition))
            name = condition.describe()
            analysis = analyse_side(noisy, analyse, name, part(own, 0, 0.6))
            yield analysis, headed(part(own, 0.6, 1), name[0].upper() + name[1:])

    return follow_into_noise(levels())
