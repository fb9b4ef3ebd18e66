"""Simpler models on the same split, to show whether the network was worth it."""

import warnings

from engine.arrays import Floats, Ints

TREE_LEAVES = 20


def baseline_predictions(x: Floats, y: Ints, test_x: Floats, seed: int) -> dict[str, Ints]:
    """Both get the standardised continuous features."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression
    from sklearn.tree import DecisionTreeClassifier

    with warnings.catch_warnings():
        # Classes that separate perfectly never converge, and are predicted well all the same.
        warnings.simplefilter("ignore", ConvergenceWarning)
        logistic = LogisticRegression(C=0.1, max_iter=200).fit(x, y)
    tree = DecisionTreeClassifier(max_leaf_nodes=TREE_LEAVES, random_state=seed).fit(x, y)
    return {"logistic": logistic.predict(test_x), "tree": tree.predict(test_x)}
