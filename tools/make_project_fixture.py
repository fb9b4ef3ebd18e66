"""Save a small project with a result of every stage, for the tests of the file format.

    python -m tools.make_project_fixture

Once a format has been released, its fixture must never be made again.
"""

import os
from pathlib import Path

from engine.compare.settings import ApplicationSettings, SweepSettings
from engine.corpus.settings import CorpusSettings
from engine.dataset.settings import ContrastSettings
from engine.fusion.settings import FusionSettings
from engine.network.settings import NetworkSettings
from engine.project.settings import Settings
from engine.project.stages import Project, Stage, run_to
from engine.project.storage import EXTENSION, FORMAT, save_project
from resources import EXAMPLE_CORPUS

SMALL = Settings(
    corpus=CorpusSettings(exclude=("*_0[4-9]?.*", "*_1??.*")),
    contrast=ContrastSettings(max_frames=1_000),
    network=NetworkSettings(hidden_units=6),
    fusion=FusionSettings(scope="contrast", trials=20, training_frames=1_000, boosting_rounds=10),
    sweep=SweepSettings(steps=2),
    application=ApplicationSettings(folder="resources/example/john"),
)


def main() -> None:
    os.chdir(Path(__file__).parents[1])  # so that the fixture holds no path of this machine
    project = Project(EXAMPLE_CORPUS, SMALL)
    for stage in Stage:
        project = run_to(project, stage)
    path = Path("tests", "project", f"format-{FORMAT}{EXTENSION}")
    save_project(project, path)
    print(f"{path}: {path.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
