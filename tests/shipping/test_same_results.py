import pytest

from tools.same_results import compare_folders


def folder(path, number="1200.00", cell="s", accuracy=0.9):
    path.mkdir()
    (path / "tokens.csv").write_text(f"phone,cog\n{cell},{number}\n")
    (path / "results.json").write_text(f'{{"folds": [{{"accuracy": {accuracy}}}]}}')
    return path


def test_rounding_is_allowed(tmp_path):
    said = compare_folders(folder(tmp_path / "a"), folder(tmp_path / "b", number="1200.01"))
    assert said.startswith("3 values agree")


@pytest.mark.parametrize(
    "change",
    [{"number": "1201"}, {"number": ""}, {"number": "nan"}, {"cell": "z"}, {"accuracy": 0.901}],
)
def test_any_other_difference_is_not(tmp_path, change):
    with pytest.raises(SystemExit, match="1 of 3 values differ"):
        compare_folders(folder(tmp_path / "a"), folder(tmp_path / "b", **change))
