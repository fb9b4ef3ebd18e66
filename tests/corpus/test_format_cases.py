"""Files as people keep them, each with its right answer, through `phonoscope inspect`."""

import json
from pathlib import Path

import pytest

from app.cli import main

FORMATS = Path(__file__).parents[1] / "data" / "formats"


def cases(kind):
    expected = json.loads((FORMATS / kind / "expected.json").read_text(encoding="utf-8"))
    return [pytest.param(FORMATS / kind / name, case, id=name) for name, case in expected.items()]


@pytest.mark.parametrize(("path", "case"), cases("annotations") + cases("audio"))
def test_inspect_gives_the_expected_answer(path, case, capsys):
    status = main(["inspect", str(path), "--json"])
    out, err = capsys.readouterr()
    if "error" in case:
        assert (status, out) == (2, "")
        assert path.name in err
        assert any(word in err.replace(str(path), "").lower() for word in case["error"])
    else:
        assert status == 0, err
        assert json.loads(out) == {key: value for key, value in case.items() if key != "why"}
