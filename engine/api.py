"""The functions of the public API. Import them from `engine`."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from engine.progress import Progress, silent
from engine.project.settings import Settings
from engine.project.stages import Project, Stage, run_to
from engine.project.storage import save_project
from engine.report.fusion.files import fusion_json, fusion_text
from engine.report.rules.results import results_json
from engine.report.rules.text import rules_text


@dataclass(frozen=True, eq=False)
class Outcome:
    text: str  # as in rules.txt or fusion.txt
    results: dict[str, Any]  # as in results.json
    _project: Project

    def save(self, path: str | PathLike[str]) -> None:
        """Write a project file, for the window and for `export`, `compare` and `apply`."""
        save_project(self._project, Path(path))


def find_rules(
    folder: str | PathLike[str], settings: Settings | None = None, *, progress: Progress = silent
) -> Outcome:
    """What `phonoscope rules` does."""
    project = _run(folder, settings, Stage.RULES, progress)
    analysis = project.result(Stage.RULES)
    return Outcome(rules_text(analysis), results_json(analysis), project)


def fuse(
    folder: str | PathLike[str], settings: Settings | None = None, *, progress: Progress = silent
) -> Outcome:
    """What `phonoscope fuse` does."""
    project = _run(folder, settings, Stage.FUSION, progress)
    result = project.result(Stage.FUSION)
    return Outcome(fusion_text(result), fusion_json(result), project)


def _run(
    folder: str | PathLike[str], settings: Settings | None, stage: Stage, progress: Progress
) -> Project:
    return run_to(Project(Path(folder).absolute(), settings or Settings()), stage, progress)
