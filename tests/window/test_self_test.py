import pytest
from PySide6.QtGui import QImage

from app.cli import main
from app.pages.registry import PAGES


def test_the_self_test_passes_and_takes_a_picture_of_every_page(tmp_path, capsys):
    assert main(["self-test", "--screenshots", str(tmp_path)]) == 0
    assert capsys.readouterr().out.endswith("The self-test passed.\n")
    assert all(QImage(tmp_path / f"{kind.title.lower()}.png").width() >= 1280 for kind in PAGES)


def test_the_self_test_fails_when_a_page_breaks(monkeypatch, capsys):
    monkeypatch.setattr("app.pages.corpus.make_overview", lambda corpus: 1 / 0)
    with pytest.raises(SystemExit, match="1"):
        main(["self-test"])
    assert "ZeroDivisionError" in capsys.readouterr().err
