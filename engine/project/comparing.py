"""The Comparison stage: analyse the two sides that the settings name, and compare them."""

from dataclasses import replace
from pathlib import Path

from engine.compare.comparison import compare_analyses, headed, load_analysis
from engine.compare.labels import settings_for
from engine.compare.result import Comparison
from engine.compare.settings import CompareSettings
from engine.corpus.model import Corpus
from engine.corpus.scan import open_corpus
from engine.corpus.settings import CorpusSettings
from engine.errors import PhonoscopeError
from engine.progress import Progress, part, silent
from engine.project.settings import Settings
from engine.project.stages import Project, Stage, run_to
from engine.rules.result import Analysis


def run_comparison(project: Project, progress: Progress = silent) -> Comparison:
    """Side B is made first, since it is the one that may be refused."""
    settings, choice = project.settings, project.settings.compare
    for_b, for_a = part(progress, 0, 0.2), part(progress, 0.2, 0.4)
    own, corpus = settings, project.result(Stage.CORPUS)
    match choice.against:
        case "condition":
            names = settings.condition.describe(), choice.condition.describe()
            if names[0] == names[1]:
                raise PhonoscopeError(f"Both sides are {names[0]}. Choose another condition.")
            b = analyse(project, replace(settings, condition=choice.condition), "Side B", for_b)
        case "speakers":
            groups = _groups(corpus, choice)
            own, other = (_of_speakers(settings, each) for each in groups)
            names = _name_group(corpus, groups[0]), _name_group(corpus, groups[1])
            b = analyse(project, other, "Side B", for_b)
        case "corpus":
            elsewhere = _other_project(Path(_given(choice.folder, "corpus")), project, for_b)
            names = corpus.root.name, elsewhere.result(Stage.CORPUS).root.name
            b = analyse(elsewhere, elsewhere.settings, "Side B", for_b)
        case "analysis":
            path = Path(_given(choice.file, "saved project"))
            names, b = ("this project", path.stem), load_analysis(path)[0]
    a = analyse(project, own, "Side A", for_a)
    return compare_analyses(a, b, names, part(progress, 0.4, 1))


def analyse(project: Project, settings: Settings, heading: str, progress: Progress) -> Analysis:
    """With other settings, reusing whatever of the project's results they leave current."""
    try:
        changed = replace(project, settings=settings)
        return run_to(changed, Stage.RULES, headed(progress, heading)).result(Stage.RULES)
    except PhonoscopeError as error:
        raise PhonoscopeError(f"{heading}: {error}") from error


def _groups(corpus: Corpus, choice: CompareSettings) -> list[tuple[str, ...]]:
    a, b = choice.group_a, choice.group_b
    if both := set(a) & set(b):
        raise PhonoscopeError(f"The speaker “{min(both)}” is on both sides. Keep them on one.")
    rest = tuple(each for each in corpus.speakers if each not in a + b)
    if not (a or b) or not ((a and b) or rest):
        raise PhonoscopeError(
            "Choose some of the speakers for one side, leaving some for the other."
        )
    return [a or rest, b or rest]


def _name_group(corpus: Corpus, speakers: tuple[str, ...]) -> str:
    """Such as "sex: F" where the table of speakers has just that group, or else by its members."""
    table = corpus.speaker_table
    for column, value in table.get(speakers[0], {}).items():
        alike = {each for each in corpus.speakers if table.get(each, {}).get(column) == value}
        if value and alike == set(speakers):
            return f"{column}: {value}"
    return ", ".join(speakers)


def _of_speakers(settings: Settings, speakers: tuple[str, ...]) -> Settings:
    return replace(settings, contrast=replace(settings.contrast, speakers=speakers))


def _other_project(folder: Path, home: Project, progress: Progress) -> Project:
    """The other corpus is read as it comes: this one's tier and corrections are not its own."""
    corpus = open_corpus(folder, CorpusSettings(), part(progress, 0, 0))
    settings = settings_for(corpus, home.settings, home.result(Stage.CORPUS).phone_counts)
    return Project(folder, replace(settings, corpus=CorpusSettings())).with_result(
        Stage.CORPUS, corpus
    )


def _given(path: str, what: str) -> str:
    if not path:
        raise PhonoscopeError(f"Choose the {what} to compare with first.")
    return path
