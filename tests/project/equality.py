import dataclasses

import numpy as np


def assert_same(a, b, where="project"):
    """Equal in every field, array and element type, all the way down."""
    if dataclasses.is_dataclass(a):
        assert type(a) is type(b), where
        for field in dataclasses.fields(a):
            assert_same(getattr(a, field.name), getattr(b, field.name), f"{where}.{field.name}")
    elif isinstance(a, np.ndarray):
        np.testing.assert_array_equal(a, b, where, strict=True)
    elif isinstance(a, dict):
        assert list(a) == list(b), where
        assert_same(tuple(a.values()), tuple(b.values()), where)
    elif isinstance(a, tuple):
        assert isinstance(b, tuple), where
        for pair in zip(a, b, strict=True):
            assert_same(*pair, where)
    else:
        assert a == b or (a != a and b != b), where
