"""The paths that a land is given."""

import numpy as np
import pytest
from world.planting import as_given

import skyvale as sv
from skyvale.world.viewpoint import STANCES, viewpoint

X, Z = np.meshgrid(*[np.linspace(-1000, 1000, 501)] * 2)
WALKS = sv.Biome(woodland=None, paths=sv.PathNetwork(footpaths=3, tracks=1))
LEVEL = np.zeros_like(X)


def land(heights, biome=WALKS, **settings):
    return as_given(sv.Terrain(heights, 2000, **settings), 1, biome=biome)


def closely(paths):
    """The x and z of a place every quarter of a stride."""
    shares = np.linspace(0, 1, 5)[:, None, None]
    steps = [each.points[:-1] + shares * np.diff(each.points, axis=0) for each in paths]
    return np.concatenate(steps, axis=1).reshape(-1, 2).T


def grades(terrain, path):
    rises = np.diff(terrain.height_at(*path.points.T))
    return np.abs(rises) / np.hypot(*np.diff(path.points, axis=0).T)


@pytest.mark.parametrize("centre", [(0, 0), (500_000, 4_800_000)])
def test_a_steep_slope_is_climbed_in_switchbacks_within_the_grade(centre):
    terrain = land(0.55 * np.maximum(X, 0), centre=centre).terrain
    for path in terrain.paths:
        assert grades(terrain, path).max() <= {"trodden": 0.25, "track": 0.14}[path.kind] + 1e-4
    tracks = [each for each in terrain.paths if each.kind == "track"]
    assert closely(tracks)[0].max() < centre[0] + 4  # The slope would tip a cart.
    climber = max(terrain.paths, key=lambda each: np.ptp(terrain.height_at(*each.points.T)))
    steps = np.diff(climber.points, axis=0)
    assert np.ptp(terrain.height_at(*climber.points.T)) > 200
    assert np.sum(np.sum(steps[1:] * steps[:-1], axis=1) < 0) > 5


def test_paths_go_round_a_lake_a_cliff_and_dunes():
    bowl = np.minimum(0.02 * (np.hypot(X, Z) - 300), 1)
    mesa = 30.0 * (np.hypot(X - 600, Z) < 200)
    scene = land(bowl + mesa, water=LEVEL, sand=Z > 600)
    x, z = closely(scene.terrain.paths)
    assert np.hypot(x, z).min() > 280 and z.max() < 604
    assert np.abs(np.hypot(x - 600, z) - 200).min() > 1
    assert len({*np.sign(x)}) == len({*np.sign(z)}) == 2
    assert land(LEVEL, sand=np.ones((2, 2))).terrain.paths == ()


@pytest.mark.parametrize(
    ("width", "depth", "is_forded"), [(4, 0.2, True), (4, 0.9, False), (30, 0.2, False)]
)
def test_only_a_small_stream_is_crossed(width, depth, is_forded):
    bed = np.minimum(0.12 * np.maximum(np.abs(X) - width / 2, 0) - depth, 1)
    paths = land(bed, water=LEVEL).terrain.paths
    crosses = [each.points[:, 0].min() < -25 and each.points[:, 0].max() > 25 for each in paths]
    assert len(paths) > 3 and any(crosses) == is_forded


def test_the_biome_says_how_much_there_is_and_own_paths_are_kept():
    def kilometres(**network):
        paths = land(LEVEL, WALKS.replace(paths=sv.PathNetwork(**network))).terrain.paths
        return [sum(p.length for p in paths if p.kind == k) / 1000 for k in ("trodden", "track")]

    assert kilometres(footpaths=1, tracks=0) == pytest.approx([4.3, 0], rel=0.3)
    assert kilometres(footpaths=0, tracks=0.5) == pytest.approx([0, 2.5], rel=0.4)
    assert land(LEVEL, WALKS.replace(paths=None)).terrain.paths == ()
    own = (sv.Footpath([(0, 0), (9, 9)]),)
    assert land(LEVEL, paths=own).terrain.paths == own


def test_nothing_is_planted_on_a_path_and_nothing_else_moves():
    wooded = WALKS.replace(communities=sv.Community("wood", ["pine"], 400))
    path = sv.Footpath([(-900, 7), (900, 7)], 4)
    bare = land(LEVEL, wooded.replace(paths=None)).trees
    cleared = land(LEVEL, wooded, paths=path).trees
    gone = bare.positions[~np.isin(bare.seeds, cleared.seeds)]
    x, _, z = cleared.positions.T
    assert np.abs(z[np.abs(x) < 900] - 7).min() > 2.5 and np.abs(gone[:, 2] - 7).max() < 5


def test_the_valley_has_paths_from_its_cache_too():
    first, second = sv.valley().terrain, sv.valley().terrain
    assert first.paths == second.paths and sum(each.length for each in first.paths) > 20_000
    assert max(grades(first, each).max() for each in first.paths) < 0.2501


def test_one_stance_looks_along_a_path():
    scene = land(LEVEL)
    with sv.Renderer((48, 27), quality="low", outputs=["labels"]) as renderer:
        shares = []
        for seed in range(len(STANCES)):
            scene.camera = viewpoint(scene, seed, sv.sun_direction(16))
            frame = renderer.render(scene)
            shares.append((frame.labels[-8:] == frame.label_names.index("path")).any(axis=1).mean())
    assert max(shares) == 1
