"""Species that users define, from growth settings or from a model."""

import pickle

import numpy as np
import pytest
from formats.gltf.gltf_files import square, write_glb
from shapes import floor, matte, moved, quad

import skyvale as sv
from skyvale.scene.species import HABITS, SHAPES
from skyvale.world.plants import models_of

RED = sv.Foliage(color=(0.3, 0.02, 0.02))
MAPLE = sv.Species("maple", sv.Growth(height=6, foliage=RED), label="maple")


def sign():
    """A post, under a board whose left half is cut out, and whose right is blue over yellow."""
    pixels = np.zeros((8, 8, 4), "u1")
    pixels[:4, 4:], pixels[4:, 4:] = (0, 0, 255, 255), (255, 255, 0, 255)
    leaf = sv.Material((1, 1, 1), albedo_texture=pixels, alpha_cutoff=0.5)
    board = quad((-2, 6, 0), (4, 0, 0), (0, -4, 0), leaf, uvs=[(0, 0), (1, 0), (0, 1), (1, 1)])
    post = quad((-0.2, 0, 0), (0.4, 0, 0), (0, 2, 0), sv.Material((0.5, 0.0, 0.0)))
    return [each.replace(transform=moved(30, 7, -4)) for each in (board, post)]


SIGN = sv.Species("sign", meshes=sign(), label="sign")


def scene_of(species, wind=0.0, distance=30.0):
    scene = sv.Scene(trees=sv.Trees([(0, 0, 0)], species, 6.0, seeds=3), wind=sv.Wind(speed=wind))
    scene.environment.background, scene.environment.background_color = "color", (1, 1, 1)
    scene.camera = sv.Camera(
        (0, 3, distance), (0, 3, 0), fov=2 * np.degrees(np.arctan(4 / distance))
    )
    return scene


def draw(backend, scene, side, time=0.0):
    outputs = "labels", "instances", "flow"
    return sv.Renderer((side, side), backend, "none", quality="low", outputs=outputs).render(
        scene, time
    )


def test_the_ten_species_keep_their_numbers_and_others_follow():
    trees = sv.Trees(np.zeros((4, 3)), ["reed", MAPLE, "Maple ", "moss"])
    names = "spruce pine beech larch snag shrub fern boulder log reed maple moss"
    assert [each.name for each in trees.species_list] == names.split()
    assert trees.species.tolist() == [9, 10, 10, 11]
    assert trees.per_tree()[1].tolist() == pytest.approx([2.2, 6, 6, 0.2])
    assert pickle.loads(pickle.dumps(trees)) == trees


def test_a_changed_built_in_species_takes_its_place(backend):
    beech = sv.species("beech")
    red = beech.replace(forms=beech.forms[-1].replace(foliage=RED))
    scene = scene_of("beech")
    green = draw(backend, scene, 48)
    scene.trees.own_species = red
    assert scene.trees.species.tolist() == [2]
    for frame, strongest in ((green, 1), (draw(backend, scene, 48), 0)):
        assert frame.linear[frame.instances > 0][:, :3].mean(0).argmax() == strongest


@pytest.mark.parametrize("species", [MAPLE, SIGN], ids=["grown", "model"])
def test_it_has_its_own_label_and_looks_the_same_as_an_impostor(backend, species):
    scene = scene_of(species)
    assert sv.label_names(scene) == (*sv.label_names(), species.name)
    near, far = (draw(backend, scene, side) for side in (480, 64))
    scene.trees = None  # A frame keeps those of the scene as it was drawn.
    assert near.label_names == (*sv.label_names(), species.name)
    assert set(np.unique(near.labels)) == set(np.unique(far.labels)) == {0, len(sv.label_names())}
    assert (far.labels > 0).mean() == pytest.approx((near.labels > 0).mean(), rel=0.25)
    colors = [frame.linear[frame.labels > 0].mean(0) for frame in (near, far)]
    assert colors[1] == pytest.approx(colors[0], rel=0.25, abs=0.01)


@pytest.mark.parametrize("side", [480, 64], ids=["model", "impostor"])
def test_a_model_stands_on_its_foot_with_its_texture_upright_and_cut_out(backend, side):
    frame = draw(backend, scene_of(SIGN), side)
    shows, (red, _, blue) = frame.labels > 0, np.moveaxis(frame.linear[..., :3], 2, 0)
    y = 7 - 8 * (np.indices(shows.shape)[0] + 0.5) / side
    assert (y[shows].min(), y[shows].max()) == pytest.approx((0, 6), abs=0.3)
    top, middle, post = (shows & (np.abs(y - at) < 0.6) for at in (5, 3, 1))
    assert blue[top].mean() > 5 * red[top].mean()
    assert red[middle].mean() > 5 * blue[middle].mean()
    assert top.sum() / post.sum() == pytest.approx(2 / 0.4, rel=0.45)


@pytest.mark.parametrize("species", [MAPLE, SIGN], ids=["grown", "model"])
def test_it_casts_a_shadow_and_sways(backend, species):
    scene = scene_of(species, wind=9.0)
    swayed = draw(backend, scene, 400, 3.0)
    assert np.abs(swayed.flow[:200][swayed.labels[:200] > 0]).mean() > 0.01
    assert not np.array_equal(swayed.labels, draw(backend, scene, 400, 4.0).labels)
    still = draw(backend, scene_of(species.replace(give=0), wind=9.0), 400, 3.0)
    assert np.abs(still.flow[still.labels > 0]).mean() < (1e-3 if species.meshes else 0.5)

    scene.meshes, scene.lights = [floor(20, matte())], [sv.DirectionalLight((1, 1, 0.6), 3.0)]
    scene.camera = sv.Camera((0, 30, 0), (0, 0, 0), fov=40)
    frame = draw(backend, scene, 96)
    ground = frame.linear[frame.labels == 9][:, 1]
    assert (ground < 0.7 * np.median(ground)).sum() > 30


def test_a_scene_may_have_more_than_40_models_and_16_labels(backend):
    count = 48
    forms = [sv.Growth("bush", 0.3, seed=k, foliage=RED.replace(variants=1)) for k in range(2)]
    kinds = [sv.Species(f"bush {k:02}", forms, label=f"bush {k:02}") for k in range(count // 2)]
    x = np.arange(len(kinds)) - 11.5
    scene = sv.Scene(trees=sv.Trees(np.column_stack([x, 0 * x, 0 * x]), kinds, 0.5))
    scene.camera = sv.Camera((0, 0.2, 40), (0, 0.2, 0), fov=34)
    labels = draw(backend, scene, 400).labels
    found = [labels[:, round(200 + each * 200 / 12.23)].max() for each in x]
    assert [sv.label_names(scene)[label] for label in found] == [each.name for each in kinds]


def usable(habit):
    return sv.Growth(habit, 14.0 if "stem" in HABITS[habit] else 0.8)


@pytest.mark.parametrize(("habit", "name"), [(h, n) for h, row in HABITS.items() for n in row])
def test_every_setting_of_a_habit_has_its_effect(habit, name):
    base = usable(habit).replace(**({"crown": 0.6} if "crown" in HABITS[habit] else {}))
    value = base.value(name)
    if "foliage" in name:
        changed = (value or base.value("foliage")).replace(color=(0.3, 0.1, 0.1), spray=(0.5, 0.5))
    else:
        changed = value + 1 if name == "clumps" else 0.7 * value or 0.8
    before, after = (models_of(sv.Species("a", g)) for g in (base, base.replace(**{name: changed})))
    assert before["parts"].tobytes() != after["parts"].tobytes()


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_of_foliage_is_painted_in_its_colour(shape):
    growth = sv.Growth("bush", 1.0, foliage=sv.Foliage(shape, (0.02, 0.02, 0.4)))
    grown = models_of(sv.Species("a", growth))
    assert 0.02 < (covered := grown["masks0"][0, ..., 0] > 127).mean() < 0.9
    assert np.median(grown["colors0"][0, covered, :3], axis=0).argmax() == 2


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: sv.Growth("boulder", 1, droop=0.5), "droop has no effect on 'boulder'"),
        (lambda: sv.Growth("liana"), "one of 'broadleaf'"),
        (lambda: sv.Growth("bush"), "8 m at most"),
        (lambda: sv.Species("oak"), "either forms or meshes"),
        (lambda: sv.Species("flat", meshes=floor(1, matte())), "no height"),
        (lambda: sv.species("elm"), "one of 'spruce'"),
        (lambda: setattr(sv.species("pine"), "height", 3), r"replace\(height="),
        (lambda: sv.Trees(np.zeros((2, 3)), [MAPLE, MAPLE.replace(give=2)]), "two different"),
        (lambda: sv.GroundLayer("sand"), "either a color or a tint"),
    ],
)
def test_mistakes_are_refused_by_name(make, words):
    with pytest.raises(sv.SkyvaleError, match=words):
        make()


def test_species_survive_a_scene_file_which_names_a_model_by_its_file(tmp_path):
    write_glb(tmp_path / "tree.glb", *square())
    loaded = sv.Species("card", meshes=sv.load_model(tmp_path / "tree.glb"))
    scene = sv.Scene(trees=sv.Trees(np.eye(4, 3), [MAPLE, SIGN, loaded, "pine"]))
    sv.save_scene(scene, tmp_path / "a.toml")
    assert sv.load_scene(tmp_path / "a.toml") == scene
    assert '"tree.glb"' in (tmp_path / "a.toml").read_text()


@pytest.mark.parametrize("habit", ["forking", "thicket", "palm", "columns"])
@pytest.mark.parametrize("end", [0, 1], ids=["least", "most"])
def test_a_habit_grows_at_the_ends_of_its_settings(habit, end):
    ends = {"width": (0.15, 2), "crown": (0.15, 1), "bole": (0.03, 0.9), "stem": (0.002, 0.2)}
    ends |= {"clumps": (1, 64), "splay": (0, 90), "leaf_area": (0.05, 12)}
    given = {n: ends.get(n, (0, 1))[end] for n in HABITS[habit] if "foliage" not in n}
    grown = models_of(sv.Species("a", sv.Growth(habit, 2.0, **given)))
    assert all(np.isfinite(grown["parts"][name]).all() for name in ("base", "along", "across"))
    assert grown["models"]["radius"][0] > 0
    assert (grown["parts"]["base"] + grown["parts"]["along"])[:, 1].max() == pytest.approx(1)
