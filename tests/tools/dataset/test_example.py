import runpy
import sys
from pathlib import Path

import numpy as np


def test_the_example_makes_a_point_cloud(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["dataset.py", str(tmp_path), "32", "24", "1"])
    runpy.run_path(str(Path(__file__).parents[3] / "examples/dataset.py"))
    points = np.loadtxt(tmp_path / "points.xyz")
    assert points.shape[1] == 6 and len(points) > 100 and points[:, 1].min() > -30
