"""A biome's colours and layers, on the ground."""

import math

import numpy as np
import pytest
from shapes import rays
from world.planting import as_given

import skyvale as sv

SIZE = 96, 96
RAMP = sv.Terrain(np.tile(np.linspace(0, 8, 33), (33, 1)), 80)  # It is 4 m high at x = 0.
LOW = sv.Habitat(elevation=(-math.inf, -math.inf, 3.99, 4.01))


def draw(backend, biome, height=40.0, **parts):
    camera = sv.Camera((0, 4 + height, 0), (0, 0, 0), fov=40)
    scene = sv.Scene(camera, lights=[sv.DirectionalLight((0, 1, 0))], terrain=RAMP, biome=biome)
    scene = scene.replace(**parts)
    frame = sv.Renderer(SIZE, backend, quality="low", outputs=("labels", "depth")).render(scene)
    x = (rays(camera, SIZE) * frame.depth[..., None])[..., 0]
    return frame.linear[..., :3], np.array(sv.label_names(scene))[frame.labels], x


@pytest.mark.parametrize("grain", ["smooth", "stones", "litter", "rock"])
def test_a_layer_lies_in_its_habitat_with_its_colour_and_label(backend, grain):
    clay = sv.GroundLayer("clay", LOW, (0.4, 0.1, 0.05), grain=grain, mottling=0, label="clay")
    light, labels, x = draw(backend, sv.Biome(layers=clay))
    assert set(labels[x < -0.5]) == {"clay"} and "clay" not in labels[x > 0.5]
    assert light[x < -1].mean(0) == pytest.approx(clay.color, rel=0.3)


def test_a_later_layer_covers_an_earlier_one(backend):
    red, blue = sv.GroundLayer("a", color=(0.5, 0, 0)), sv.GroundLayer("b", LOW, (0, 0, 0.5))
    light, _, x = draw(backend, sv.Biome(layers=[red, blue]))
    assert (light[x < -1].argmax(1) == 2).all() and (light[x > 1].argmax(1) == 0).all()


def test_a_tint_multiplies_the_turf(backend):
    plain, _, x = draw(backend, sv.Biome())
    tinted, *_ = draw(backend, sv.Biome(layers=sv.GroundLayer("heath", LOW, tint=(1, 0.5, 0.25))))
    assert (tinted / plain)[x < -1].mean(0) == pytest.approx((1, 0.5, 0.25), abs=0.03)
    assert np.array_equal(tinted[x > 1], plain[x > 1])


@pytest.mark.parametrize("grass", [0.0, 1.0])
def test_blades_keep_off_a_layer_unless_it_lets_them_through(backend, grass):
    sand = sv.GroundLayer("sand", LOW, (0.4, 0.3, 0.2), grass=grass)
    _, labels, x = draw(backend, sv.Biome(layers=sand), 3.0, grass=sv.Grass())
    assert (labels[x > 0.6] == "grass").mean() > 0.3
    assert ((labels[x < -0.6] == "grass").mean() > 0.05) == bool(grass)


def test_a_layer_s_patches_are_those_of_the_plants_with_its_habitat(backend):
    habitat = sv.Habitat(patches=(0.6, 0.6, math.inf, math.inf), patch_size=12)
    peat = sv.GroundLayer("peat", habitat, (0.05, 0.03, 0.02), label="peat")
    biome = sv.Biome(communities=sv.Community("ferns", "fern", 3000, habitat), layers=peat)
    scene = as_given(RAMP, 5, biome=biome)
    camera = sv.Camera((0, 4004, 0), (0, 0, 0), fov=math.degrees(80 / 4000))
    bare = scene.replace(camera=camera, trees=None)
    peat_label = sv.label_names(scene).index("peat")
    is_peat = sv.Renderer(SIZE, backend, outputs="labels").render(bare).labels == peat_label
    columns, rows = ((scene.trees.positions[:, ::2] + 40) * SIZE[0] / 80).astype(int).clip(0, 95).T
    assert is_peat.mean() < 0.6 < 0.8 < is_peat[rows, columns].mean()


def test_the_ground_and_the_meadow_take_the_biome_s_colours(backend):
    snowy = RAMP.replace(snow_line=-1000)
    light, *_ = draw(backend, sv.Biome(ground=sv.Ground(snow=(0.1, 0.1, 0.8))), terrain=snowy)
    assert light.mean((0, 1)).argmax() == 2
    meadow = sv.Meadow(sv.Herb("flax", drift=0), drift_colors=[(0, 0, 0.9)] * 4, straw=(0.5, 0, 0))
    dry, *_ = draw(backend, sv.Biome(meadow=meadow), 3.0, grass=sv.Grass(dryness=1, flowers=0))
    assert dry.mean((0, 1))[0] > 3 * dry.mean((0, 1))[1]


def test_a_layer_of_sand_follows_the_terrain_s_map_of_it(backend):
    dune = sv.GroundLayer("dune", sv.Habitat(sand=(0.5, 1)), (0.5, 0.3, 0.1), label="dune")
    sandy = RAMP.replace(sand=RAMP.heights < 4)
    _, labels, x = draw(backend, sv.Biome(layers=dune), terrain=sandy)
    assert set(labels[x < -3]) == {"dune"} and "dune" not in labels[x > 2]
    assert "dune" not in draw(backend, sv.Biome(layers=dune))[1]


def test_a_soil_has_the_rock_s_colour_and_leaves_scree_bare(backend):
    dust = sv.GroundLayer(
        "a", color=(0, 0, 0.4), mottling=0, label="dust", bedrock=0.5, is_soil=True
    )
    stony = RAMP.replace(scree=RAMP.heights > 4, rock_color=(0.4, 0, 0))
    light, labels, x = draw(backend, sv.Biome(layers=dust), terrain=stony)
    assert set(labels[x < -5]) == {"dust"} and "dust" not in labels[x > 5]
    assert light[x < -5].mean(0) == pytest.approx((0.2, 0, 0.2), abs=0.04)


def test_a_layer_s_fields_are_those_of_the_plants_and_dry_their_blades(backend):
    habitat = sv.Habitat(fields=(0, 0.5))
    straw = sv.GroundLayer("straw", habitat, tint=(1, 1, 1), dryness=0.7)
    ferns = sv.Community("ferns", "fern", 3000, habitat)
    biome = sv.Biome(communities=ferns, layers=straw, woodland=None, field_size=20)
    scene = sv.landscape(RAMP, 5, biome=biome, dress=False)
    camera = sv.Camera((0, 4004, 0), (0, 0, 0), fov=math.degrees(80 / 4000))
    dry, green = (
        draw(backend, each, terrain=scene.terrain, camera=camera)[0][..., 0]
        for each in (scene.biome, scene.biome.replace(layers=()))
    )
    is_dry = dry > 1.25 * green
    columns, rows = ((scene.trees.positions[:, ::2] + 40) * SIZE[0] / 80).astype(int).clip(0, 95).T
    assert 0.25 < is_dry.mean() < 0.75 < 0.9 < is_dry[rows, columns].mean()


def test_undergrowth_grows_in_its_habitat_and_a_stone_of_bedrock_has_its_colour(backend):
    stones = sv.Undergrowth("rock", 2, heights=(0.5, 0.7), odds=1, habitat=LOW)
    far_off = sv.Trees([(39, 8, 39)], "rock", undergrowth=1.0)
    blue = RAMP.replace(rock_color=(0.05, 0.05, 0.4))
    light, labels, x = draw(backend, sv.Biome(undergrowth=stones), terrain=blue, trees=far_off)
    is_stone = labels == "boulder"
    assert is_stone[x < -1].mean() > 0.1 and not is_stone[x > 1.5].any()
    red, _, blue = light[is_stone].mean(0)
    assert blue > 3 * red


def test_snow_lies_only_where_a_map_has_it(backend):
    _, labels, x = draw(
        backend, sv.Biome(), terrain=RAMP.replace(snow_line=0, snow=RAMP.heights < 4)
    )
    assert set(labels[x < -5]) == {"snow"} and "snow" not in labels[x > 5]


def test_a_desert_has_no_green_ground_on_any_slope(backend):
    x = np.linspace(-40, 40, 81)
    bowl = sv.Terrain(np.tile(np.maximum(x + 10, 0) ** 2 / 30, (81, 1)), 80)
    light, labels, _ = draw(
        backend, "desert", 150.0, terrain=bowl.replace(rock_color=(0.3, 0.2, 0.1))
    )
    assert {"ground", "rock"} <= set(labels.flat)
    red, green, _ = light[labels != "sky"].T
    assert (red > 1.05 * green).all()
