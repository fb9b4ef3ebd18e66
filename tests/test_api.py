import json
import re
from dataclasses import fields
from pathlib import Path

import pytest

import engine
from app.cli import main
from resources import EXAMPLE_CORPUS

MANUAL = (Path(__file__).parents[1] / "docs" / "python-api.md").read_text(encoding="utf-8")


def test_the_manual_s_example_gives_what_the_command_gives(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code = re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1]
    names = {}
    exec(code.replace('"my-corpus"', repr(str(EXAMPLE_CORPUS))), names)
    assert main(["rules", "--class", "S Z", "--class", "SH ZH", "--folds", "3", "--out", "."]) == 0
    assert names["outcome"].results == json.loads(Path("results.json").read_bytes())
    assert names["outcome"].text == Path("rules.txt").read_text(encoding="utf-8")
    assert Path("sibilants.phonoscope").is_file()


def test_the_manual_names_what_is_public():
    assert all(f"`{name}" in MANUAL and getattr(engine, name) for name in engine.__all__)
    for kind, listed in re.findall(r"\| `(\w+Settings)` \| (.*) \|", MANUAL):
        assert set(re.findall(r"\w+", listed)) <= {f.name for f in fields(getattr(engine, kind))}


def test_fusion_can_be_run_and_cancelled():
    def cancel(fraction, message):
        raise engine.Cancelled

    small = engine.FusionSettings(models=("ann", "ann"), trials=5, training_frames=1000)
    with pytest.raises(engine.Cancelled):
        engine.fuse(EXAMPLE_CORPUS, progress=cancel)
    outcome = engine.fuse(EXAMPLE_CORPUS, engine.Settings(fusion=small))
    assert outcome.results["trials"] == 5
    assert "Dombi" in outcome.text
