import sys
from pathlib import Path

import pytest

from engine.errors import PhonoscopeError
from engine.files import write_text


def refuse(*_):
    raise PermissionError(13, "Access is denied")


def test_a_file_that_is_held_open_is_kept_and_the_message_says_to_close_it(tmp_path, monkeypatch):
    path = tmp_path / "tokens.csv"
    path.write_text("old")
    if sys.platform != "win32":  # only Windows minds
        monkeypatch.setattr(Path, "replace", refuse)
    with path.open(), pytest.raises(PhonoscopeError, match=r"tokens\.csv.*open in another program"):
        write_text(path, "new")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]
