from dataclasses import replace
from pathlib import Path

from engine.project.export.formats import Request
from engine.project.export.job import plan_export
from engine.project.storage import FORMAT, load_project

FIXTURE = Path(__file__).parents[1] / "project" / f"format-{FORMAT}.phonoscope"


def test_methods_cite_the_version_that_made_the_result(tmp_path):
    project = load_project(FIXTURE)
    made = {
        stage: replace(each, version="0.0.7", sources={})
        for stage, each in project.made_with.items()
    }
    request = Request(("rules", "latex", "measures", "codes", "suspects"))
    plan_export(replace(project, made_with=made), request, tmp_path).write()
    texts = {path.name: path.read_text("utf-8") for path in tmp_path.glob("*.t[ex][xt]")}
    assert len(texts) == 6
    assert [name for name, text in texts.items() if "0.0.7" not in text] == []
