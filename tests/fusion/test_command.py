import json
import shutil

import numpy as np
import pytest

from app.cli import main
from engine.project.stages import Stage
from engine.project.storage import load_project
from engine.report.fusion.files import fusion_text


def distance(a, b):
    line = list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        above, line = line, [i]
        for j, y in enumerate(b):
            line.append(min(above[j] + (x != y), above[j + 1] + 1, line[j] + 1))
    return line[-1]


def by_the_formula(system, singles):
    a, c, weights = system["alpha"], system["gamma"], system["weights"]
    g, inverse = {
        "product": (lambda x: -np.log(x), lambda t: np.exp(-t)),
        "dombi": (lambda x: ((1 - x) / x) ** a, lambda t: 1 / (1 + t.clip(0) ** (1 / a))),
        "generalized-dombi": (
            lambda x: np.log1p(c * ((1 - x) / x) ** a),
            lambda t: 1 / (1 + (np.expm1(t.clip(0)) / c) ** (1 / a)),
        ),
        "aggregative": (lambda x: np.log((1 - x) / x), lambda t: 1 / (1 + np.exp(t))),
    }[system["generator"]]
    total = sum(weight * g(x) for weight, x in zip(weights, singles, strict=True))
    with np.errstate(divide="ignore"):
        fused = inverse(total + (1 - sum(weights)) * g(np.array(system["nu"]))).clip(1e-30)
    return fused / fused.sum(axis=1, keepdims=True)


@pytest.fixture(scope="module")
def folder(corpus, tmp_path_factory):
    root = tmp_path_factory.mktemp("speech")
    for each in corpus.recordings:
        (root / each.speaker).mkdir(exist_ok=True)
        for path in (each.audio.path, each.label_path):
            shutil.copy(path, root / each.speaker)
    return root


@pytest.mark.parametrize("neutral", ["fixed", "prior"])
def test_the_files_let_anyone_check_the_figures(folder, tmp_path, neutral):
    options = f"--models ann,adaboost,ann --quick --trials 9 --arrays --neutral {neutral}"
    words = ["fuse", str(folder), "--out", str(tmp_path), "--training-frames", "1000"]
    assert main(words + options.split()) == 0
    found = json.loads((tmp_path / "results.json").read_text(encoding="utf-8"))
    arrays, reference = np.load(tmp_path / "posteriors.npz"), found["reference"]
    assert (found["format"], found["trials"]) == (1, 9)
    speakers = found["speakers"]
    assert not set(speakers["test"]) & {*speakers["train"], *speakers["validation"]}
    for system in found["systems"]:
        errors = sum(map(distance, reference, system["decoded"]))
        assert system["test"] == pytest.approx(1 - errors / sum(map(len, reference)))
    singles = [each["name"] for each in found["systems"] if each["kind"] == "single"]
    uninorms = [each for each in found["systems"] if each["kind"] == "uninorm"]
    assert singles == ["ann-1", "adaboost", "ann-2"]
    assert not np.allclose(arrays["ann-1"], arrays["ann-2"])
    assert found["chosen"] == max(uninorms, key=lambda each: each["validation"])["name"]
    for system in uninorms:
        expected = by_the_formula(system, [arrays[name] for name in singles])
        assert expected.shape[1] == len(found["phones"])
        np.testing.assert_allclose(arrays[system["name"]], expected, atol=1e-9)
    project = load_project(tmp_path / "analysis.phonoscope")
    assert project.is_current(Stage.FUSION)
    assert fusion_text(project.fusion) == (tmp_path / "fusion.txt").read_text(encoding="utf-8")


def test_an_earlier_runs_arrays_do_not_stay(folder, tmp_path):
    (tmp_path / "posteriors.npz").write_bytes(b"old")
    options = ["--models", "ann,ann", "--trials", "1", "--training-frames", "1000"]
    assert main(["fuse", str(folder), "--out", str(tmp_path), *options]) == 0
    assert not (tmp_path / "posteriors.npz").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--models ann", "at least two classifiers"),
        ("--models ann,forest", "no classifier called 'forest'"),
        ("--trials 0", "number of trials"),
        ("--class S --class Z --phone-map timit39", "cannot be used with --phone-map"),
        ("--test-set core", "TRAIN"),
    ],
)
def test_a_mistake_gets_one_message(folder, tmp_path, capsys, options, message):
    assert main(["fuse", str(folder), "--out", str(tmp_path / "out"), *options.split()]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
