import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import numpy as np
import pytest

from engine.arrays import Floats
from engine.project.codec import Decoder, Encoder, UnknownField
from tests.project.equality import assert_same


@dataclass(frozen=True)
class Cat:
    size: float = 1.5


@dataclass(frozen=True)
class Dog:
    size: float = 2.5


@dataclass(frozen=True, eq=False)
class House:
    pets: tuple[Cat | Dog | None, ...] = ()
    arrays: dict[str, Floats] = field(default_factory=dict)
    pair: tuple[int, str] = (0, "")
    kind: Literal["hut", "flat"] = "hut"
    paths: tuple[Path, ...] = ()


def round_trip(house, edit=lambda objects: None, folder=None, moved_to=None):
    encoder = Encoder(folder)
    root = encoder.encode(house)
    objects = json.loads(json.dumps(encoder.objects, allow_nan=False))
    edit(objects)
    pools = {
        name: np.concatenate([each.ravel() for each in arrays])
        for name, arrays in encoder.arrays.items()
    }
    return Decoder(objects, pools, moved_to).decode(root, House)


def test_awkward_values_come_back_as_they_were():
    grid = np.arange(6, dtype=np.float16).reshape(2, 3)
    arrays = {"object": grid.T, "array": np.empty((0, 4), np.float16), "": np.array(True)}
    pets = (
        Dog(float("inf")),
        None,
        Cat(float("nan")),
        Cat(np.float32(0.1)),
        Dog(np.float64("-inf")),
    )
    house = House(pets, arrays, (np.int64(3), "nan"), "flat")
    assert_same(house, round_trip(house))


def test_a_shared_object_comes_back_shared():
    cat = Cat()
    first, second, third = round_trip(House((cat, cat, Cat()))).pets
    assert first is second is not third


def test_a_missing_field_takes_its_default():
    house = round_trip(House((Dog(9),)), lambda objects: objects[0]["fields"].clear())
    assert house.pets == (Dog(2.5),)


def test_an_unknown_field_is_not_passed_over():
    with pytest.raises(UnknownField, match=r"House\.garden"):
        round_trip(House(), lambda objects: objects[0]["fields"].update(garden=1))


@pytest.mark.parametrize(
    "wrong", [{"kind": "castle"}, {"pair": [1]}, {"pair": ["1", ""]}, {"pets": [{"object": 0}]}]
)
def test_a_value_of_the_wrong_type_is_refused(wrong):
    with pytest.raises((TypeError, ValueError)):
        round_trip(House(), lambda objects: objects[0]["fields"].update(wrong))


def test_paths_inside_the_corpus_move_with_it(tmp_path):
    old, new, outside = tmp_path / "old", tmp_path / "new", tmp_path / "older" / "table.csv"
    house = round_trip(House(paths=(old, old / "a" / "é.wav", outside)), folder=old, moved_to=new)
    assert house.paths == (new, new / "a" / "é.wav", outside)
