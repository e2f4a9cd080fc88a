import pickle

import numpy as np
import pytest

import skyvale as sv
from skyvale.scene.trees import MAX_TREES

TWO = [(0, 0, 0), (5, 0, 0)]


def test_one_value_serves_all_and_heights_default_by_species():
    species, heights, seeds = sv.Trees(TWO, [" Pine", "FERN"]).per_tree()
    assert [sv.Trees.SPECIES[code] for code in species] == ["pine", "fern"]
    assert heights.tolist() == pytest.approx([21.0, 0.7])
    assert seeds.tolist() == [0, 1]
    assert [a.tolist() for a in sv.Trees(TWO, 2, 9, 4).per_tree()] == [[2, 2], [9, 9], [4, 4]]


def test_arrays_are_copied_and_survive_pickling():
    positions = np.zeros((3, 3))
    trees = sv.Trees(positions, "beech", [3, 4, 5])
    positions += 1
    assert not trees.positions.any()
    assert not trees.positions.flags.writeable
    assert pickle.loads(pickle.dumps(trees)) == trees


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"positions": [(0, np.nan, 0)]}, "positions must be an array of N × 3 finite"),
        ({"positions": [(0, 0)]}, "positions must be an array of N × 3"),
        ({"positions": [(1e9, 0, 0)]}, "within 10,000 km"),
        ({"positions": np.broadcast_to(np.int8(0), (MAX_TREES + 1, 3))}, "up to 8,000,000"),
        ({"species": "elm"}, "names from spruce, pine, beech"),
        ({"species": [0, 10]}, "names from spruce"),
        ({"species": None}, "names from spruce"),
        ({"species": [["pine"], "pine"]}, "names from spruce"),
        ({"heights": [1, 0]}, "above 0"),
        ({"heights": 500}, "up to 200"),
        ({"heights": [1, 2, 3]}, "2 positions but 3 heights"),
        ({"seeds": -1}, "whole numbers"),
    ],
)
def test_mistakes_are_refused_by_name(settings, words):
    with pytest.raises(sv.SkyvaleError, match=words):
        sv.Trees(**{"positions": TWO} | settings)


def test_lengths_are_checked_again_after_an_edit():
    trees = sv.Trees(TWO, heights=[3, 4])
    trees.positions = np.zeros((3, 3))
    with pytest.raises(sv.SkyvaleError, match="3 positions but 2 heights"):
        trees.per_tree()
