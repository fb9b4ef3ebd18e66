import math

import numpy as np
import pytest
from sklearn.metrics import mutual_info_score

from engine.errors import PhonoscopeError
from engine.network.cuts import fit_quantizer, mdl_cuts, mutual_information
from engine.network.settings import NetworkSettings


def fit(kind, values, y=None, **more):
    values = np.array(values, np.float32).reshape(len(values), -1)
    y = np.zeros(len(values), int) if y is None else y
    return fit_quantizer(values, y, NetworkSettings(quantizer=kind, **more))


def plain_mdl(pairs):
    def entropy(part):
        shares = [sum(c == label for _, c in part) / len(part) for label in {c for _, c in part}]
        return -sum(share * math.log2(share) for share in shares)

    def kinds(part):
        return len({label for _, label in part})

    n = len(pairs)
    places = [i for i in range(1, n) if pairs[i][0] > pairs[i - 1][0]]
    if not places or kinds(pairs) < 2:
        return []
    spread, i = min(
        ((i * entropy(pairs[:i]) + (n - i) * entropy(pairs[i:])) / n, i) for i in places
    )
    left, right = pairs[:i], pairs[i:]
    delta = math.log2(3 ** kinds(pairs) - 2) - (
        kinds(pairs) * entropy(pairs) - kinds(left) * entropy(left) - kinds(right) * entropy(right)
    )
    if entropy(pairs) - spread < (math.log2(n - 1) + delta) / n:
        return []
    return [*plain_mdl(left), (left[-1][0] + right[0][0]) / 2, *plain_mdl(right)]


def test_the_mean_itself_counts_as_high():
    encoded = fit("mean", [0, 1, 5]).encode(np.array([[1.9], [2.0], [2.1]]))
    assert encoded.ravel().tolist() == [False, True, True]


def test_equal_bins_take_in_values_beyond_the_training_range():
    encoded = fit("equal", [0, 8], bins=4).encode(np.array([[-9.0], [2], [5.9], [99]]))
    assert np.array_equal(encoded, np.eye(4))


@pytest.mark.parametrize("seed", range(8))
def test_mdl_agrees_with_the_definition(seed):
    random = np.random.default_rng(seed)
    y = random.integers(0, 3, 200)
    column = (2.0 * y + random.normal(size=200)).round(1)
    expected = plain_mdl(sorted(zip(column.tolist(), y.tolist(), strict=True)))
    assert expected
    assert mdl_cuts(column, y) == pytest.approx(expected)


def test_mdl_finds_no_cut_in_noise_and_says_so():
    random = np.random.default_rng(0)
    with pytest.raises(PhonoscopeError, match="Nothing found"):
        fit("mdl", random.normal(size=500), random.integers(0, 2, 500))


def test_tuned_cuts_weigh_a_rare_class_as_much_as_a_common_one():
    values, y = [*range(8), *np.arange(100, 180)], np.repeat([0, 1], [8, 80])
    assert fit("tuned", values, y).cuts == pytest.approx([4, 7, 131], abs=1)


def test_a_constant_variable_gets_no_input():
    assert fit("mean", [[1, 0], [1, 2]]).variables.tolist() == [1]


def test_mutual_information_agrees_with_scikit_learn():
    random = np.random.default_rng(1)
    y = random.integers(0, 3, 400)
    values = (random.normal(size=(400, 2)) + y[:, None] * [1, 0]).astype(np.float32)
    quantizer = fit("equal", values, y, bins=4)
    bins = quantizer.encode(values).reshape(400, 2, 4).argmax(axis=2)
    expected = [mutual_info_score(column, y) / math.log(2) for column in bins.T]
    assert mutual_information(quantizer, values, y) == pytest.approx(expected)
