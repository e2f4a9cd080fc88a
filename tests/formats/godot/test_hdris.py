"""A panorama is read as its format defines it, and the same file in a Godot scene as Godot does."""

import itertools
from pathlib import Path

import Imath
import numpy as np
import OpenEXR
import pytest

import skyvale as sv
from skyvale.tools.cli import main

ORANGE = np.array([0.9, 0.3, 0.05])
PLANE = np.ones((4, 8), "f4")
ACES_CG = (0.713, 0.293, 0.165, 0.83, 0.128, 0.044, 0.32168, 0.33767)
REC_2020 = (0.708, 0.292, 0.17, 0.797, 0.131, 0.046, 0.3127, 0.329)
# The published matrices from Rec. 709: of the ACES transforms, and of ITU-R BT.2087.
FROM_REC_709 = {
    ACES_CG: [[0.6131, 0.3395, 0.0474], [0.0702, 0.9164, 0.0134], [0.0206, 0.1096, 0.8698]],
    REC_2020: [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]],
}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def panorama(path):
    return sv.load_sky(path).environment.sky.material.textures()["panorama"].pixels[..., :3]


def layer(prefix, color=(1, 1, 1), names="RGB"):
    return {prefix + name: PLANE * np.float32(v) for name, v in zip(names, color, strict=True)}


def exr(channels, **header):
    OpenEXR.File(header, channels).write("a.exr")
    return "a.exr"


def box(*corners):
    return tuple(np.array(corners, "i4").reshape(2, 2))


def test_the_display_window_is_the_picture():
    stored = np.arange(1, 33, dtype="f4").reshape(4, 8)
    path = exr({"Y": stored}, dataWindow=box(-3, 11, 4, 14), displayWindow=box(-1, 10, 6, 15))
    assert np.array_equal(panorama(path)[..., 1], np.pad(stored[:, 2:], [(1, 1), (0, 2)]))
    assert np.array_equal(sv.load_texture(path).pixels[..., 0], stored)
    path = exr({"Y": stored}, dataWindow=box(20, 0, 27, 3), displayWindow=box(0, 0, 7, 3))
    assert not panorama(path).any()
    with pytest.raises(sv.FileError, match="16384 × 8192"):
        panorama(exr({"Y": stored}, displayWindow=box(0, 0, 99999, 99999)))


@pytest.mark.parametrize("primaries", FROM_REC_709)
def test_primaries_and_their_white(primaries):
    stored = FROM_REC_709[primaries] @ ORANGE
    path = exr(layer("", stored), chromaticities=primaries)
    assert panorama(path)[0, 0] == pytest.approx(ORANGE, abs=3e-4)
    assert sv.load_texture(path).pixels[0, 0] == pytest.approx(stored)
    assert panorama(exr(layer("", (0, 1, 0)), chromaticities=primaries)).min() == 0
    mantissas = np.rint(stored * 256).astype("u1")
    path = hdr("PRIMARIES= " + " ".join(map(str, primaries)), [[[*mantissas, 128]]])
    assert panorama(path)[0, 0] == pytest.approx(ORANGE, abs=0.005)


def test_the_adopted_neutral_becomes_white():
    tungsten = np.array([0.44757, 0.40745], "f4")  # Illuminant A, which has this colour.
    path = exr(layer("", (1.8454, 0.8262, 0.2333)), adoptedNeutral=tungsten)
    assert panorama(path)[0, 0] == pytest.approx(1, abs=2e-3)


@pytest.mark.parametrize(
    "channels",
    [
        layer("ViewLayer.AO.") | layer("ViewLayer.Combined.", ORANGE) | {"ViewLayer.Z.Z": PLANE},
        layer("A.Combined.") | layer("Composite.Combined.", ORANGE),
        layer("beauty.") | layer("", ORANGE) | {"Z": PLANE},
        layer("albedo.") | layer("N.", names="XYZ") | layer("sky.", ORANGE) | {"Z": PLANE},
        layer("diffuse.") | layer("rgba.", ORANGE, ["red", "green", "blue"]),
        layer("", ORANGE) | {"A": PLANE.astype("f2")},
        layer("", ORANGE) | {"G": (PLANE * 0.3).astype("f2"), "id": PLANE.astype("u4")},
    ],
    ids=range(7),
)
def test_the_picture_among_layers_and_types(channels):
    assert panorama(exr(channels))[0, 0] == pytest.approx(ORANGE, abs=1e-3)


@pytest.mark.parametrize(
    "parts",
    [
        {"depth": {"Z": PLANE}, "sky": layer("", ORANGE)},
        {"AO": layer(""), "diffuse": layer(""), "beauty": layer("", ORANGE)},
        {"one": layer("", ORANGE), "two": layer("")},
    ],
    ids=range(3),
)
def test_the_picture_among_parts(parts):
    OpenEXR.File([OpenEXR.Part({}, own, name) for name, own in parts.items()]).write("a.exr")
    assert panorama("a.exr")[0, 0] == pytest.approx(ORANGE)


def test_what_is_not_plainly_a_panorama_is_refused():
    with pytest.raises(sv.FileError, match="layers are diffuse, specular"):
        panorama(exr(layer("diffuse.") | layer("specular.")))
    with pytest.raises(sv.FileError, match="cube map"):
        panorama(exr(layer(""), envmap=OpenEXR.ENVMAP_CUBE))
    with pytest.raises(sv.FileError, match="span no colours"):
        panorama(exr(layer(""), chromaticities=(0.3,) * 8))


def test_luminance_alone_is_grey():
    path = exr({"Y": PLANE * 3, "A": PLANE, "Z": PLANE}, chromaticities=ACES_CG)
    assert (panorama(path) == 3).all()


def test_chroma_at_half_the_size():
    y, x = np.indices(PLANE.shape)
    luminance = (1.0 + x + y).astype("f4")
    red, blue = 0.1 * x, -0.2 * y
    header, kind = OpenEXR.Header(8, 4), Imath.PixelType(Imath.PixelType.FLOAT)
    header["channels"] = {n: Imath.Channel(kind, len(n), len(n)) for n in ("Y", "RY", "BY")}
    planes = {"Y": luminance, "RY": red[::2, ::2], "BY": blue[::2, ::2]}
    file = OpenEXR.OutputFile("a.exr", header)
    file.writePixels({name: plane.astype("f4").tobytes() for name, plane in planes.items()})
    file.close()
    pixels = panorama("a.exr")
    assert pixels @ (0.2126, 0.7152, 0.0722) == pytest.approx(luminance, rel=1e-3)
    chroma = (pixels / luminance[..., None] - 1)[:-1, :-1]
    assert chroma[..., ::2] == pytest.approx(np.dstack([red, blue])[:-1, :-1], abs=1e-5)
    assert np.array_equal(sv.load_texture("a.exr").pixels[..., 0], luminance)


def test_chroma_is_weighed_by_the_files_primaries():
    stored = FROM_REC_709[REC_2020] @ ORANGE
    y = stored @ (0.2627, 0.678, 0.0593)
    channels = layer("", (y, stored[0] / y - 1, stored[2] / y - 1), ["Y", "RY", "BY"])
    assert panorama(exr(channels, chromaticities=REC_2020))[0, 0] == pytest.approx(ORANGE, abs=1e-3)


def hdr(lines, rgbe=(((128, 128, 128, 129),),), size=None):
    rgbe = np.array(rgbe, "u1")
    size = size or "-Y {} +X {}".format(*rgbe.shape)
    Path("a.hdr").write_bytes(f"#?RADIANCE\n{lines}\n\n{size}\n".encode() + rgbe.tobytes())
    return "a.hdr"


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("EXPOSURE=4", [0.25] * 3),
        ("EXPOSURE= 4\r\npfilt -e .5\r\nEXPOSURE=5.0e-01", [0.5] * 3),
        ("old.hdr:\n\tEXPOSURE=8\n# EXPOSURE=3\nEXPOSURE=1e-6", [1e6] * 3),
        ("COLORCORR= 1 2 4\nEXPOSURE=2\nCOLORCORR=2 1 1", [0.25, 0.25, 0.125]),
        ("EXPOSURE=0\nPRIMARIES=0 0 0 0 0 0 0 0", [1] * 3),
        ("PRIMARIES= 0.640 0.330 0.290 0.600 0.150 0.060 0.3333 0.3333", [1] * 3),
    ],
)
def test_radiances_factors_are_undone(lines, expected):
    assert panorama(hdr(lines))[0, 0] == pytest.approx(expected, rel=1e-6)
    assert sv.load_texture("a.hdr").pixels.tolist() == [[[1, 1, 1]]]


@pytest.mark.parametrize("lines", ["EXPOSURE=high", "EXPOSURE=-1", "COLORCORR=1 2", "EXPOSURE=nan"])
def test_a_faulty_factor_is_named(lines):
    with pytest.raises(sv.FileError, match=lines.partition("=")[0]):
        panorama(hdr(lines))


def test_xyz_as_radiance_writes_it():
    # What its ra_xyze makes of white and of the orange.
    stored = [[(128, 128, 128, 129), (134, 107, 24, 128)]]
    path = hdr("EXPOSURE=5.5866e-03\nFORMAT=32-bit_rle_xyze", stored)
    assert panorama(path)[0] == pytest.approx(np.array([(1, 1, 1), ORANGE]), abs=0.01)


@pytest.mark.parametrize(("down", "right", "by_row"), list(itertools.product([1, 0], repeat=3)))
def test_all_eight_orientations(down, right, by_row):
    picture = np.arange(128, 134).reshape(2, 3)
    axes = [f"{'+-'[down]}Y 2", f"{'-+'[right]}X 3"]
    stored = picture[:: 2 * down - 1, :: 2 * right - 1]
    stored, axes = (stored, axes) if by_row else (stored.T, axes[::-1])
    path = hdr("#", np.dstack([stored] * 3 + [np.full(stored.shape, 136)]), " ".join(axes))
    assert np.array_equal(panorama(path)[..., 0], picture)


def test_radiances_old_run_lengths():
    coded = [[(200, 0, 0, 136), (1, 1, 1, 2), (1, 1, 1, 1), (130, 0, 0, 136)]]
    assert panorama(hdr("#", coded, "-Y 1 +X 260"))[0, :, 0].tolist() == [200] * 259 + [130]
    with pytest.raises(sv.FileError, match="cut short"):
        panorama(hdr("#", coded, "-Y 2 +X 260"))


def test_a_scene_file_names_the_panorama_and_a_godot_material_keeps_godots_reading():
    scene = sv.load_scene(hdr("EXPOSURE=4"))
    sv.save_scene(scene, "a.toml")
    assert sv.load_scene("a.toml") == scene
    Path("a.tres").write_text(
        '[gd_resource type="PanoramaSkyMaterial" format=3]\n'
        '[ext_resource type="Texture2D" path="a.hdr" id="1"]\n'
        '[resource]\npanorama = ExtResource("1")'
    )
    (texture,) = sv.load_sky("a.tres").environment.sky.material.textures().values()
    assert texture.pixels.max() == 1


PANORAMA = """[ext_resource type="Texture2D" path="sun.exr" id="1"]
[sub_resource type="PanoramaSkyMaterial" id="m"]
panorama = ExtResource("1")
energy_multiplier = 2.0
[sub_resource type="Sky" id="s"]
sky_material = SubResource("m")
"""
ENVIRONMENT = 'background_mode = 2\nbackground_energy_multiplier = 1.5\nsky = SubResource("s")\n'
SCENE = (
    f'[gd_scene format=3]\n{PANORAMA}[sub_resource type="Environment" id="e"]\n{ENVIRONMENT}'
    '[node name="World" type="WorldEnvironment"]\nenvironment = SubResource("e")\n'
)


@pytest.fixture
def sunny(root):
    pixels = np.full((128, 256, 3), 0.05, "f4")
    pixels[40, 70] = 4000, 3000, 2000
    sv.save_image(root / "sun.exr", pixels)
    return root / "sun.exr"


def test_a_panorama_in_a_godot_file_brings_its_sun(sunny, tres, write):
    (direct,) = sv.load_sky(sunny).lights
    resource, scene = tres("Environment", ENVIRONMENT, PANORAMA), write("a.tscn", SCENE)
    for holder in (sv.load_sky(resource), sv.load_sky(scene), sv.load_scene(resource)):
        (sun,) = holder.lights
        assert sun.energy == pytest.approx(2 * 1.5 * direct.energy, rel=1e-3) and sun.energy > 1
        assert sun.direction == pytest.approx(direct.direction, abs=1e-3) and sun.turns_with_sky


def test_a_scene_keeps_its_own_lights_under_a_panorama(sunny, write):
    assert sv.load_scene(write("a.tscn", SCENE)).lights == []
    lit = SCENE + '[node name="Sun" type="DirectionalLight3D" parent="."]\nlight_energy = 7.0'
    assert [sun.energy for sun in sv.load_sky(write("b.tscn", lit)).lights] == [7]


def test_the_viewer_lights_the_valley_with_a_scenes_panorama(sunny, write, monkeypatch):
    shown = []
    monkeypatch.setattr("skyvale.tools.viewer.view", lambda viewer, _: shown.append(viewer))
    monkeypatch.setattr(
        "skyvale.tools.viewer.subjects.FileSubject",
        lambda _, load: shown.append(load()) or sv.Scene(),
    )
    assert main(["view", "--sky", str(write("a.tscn", SCENE))]) == 0
    assert shown[0].lights == list(sv.load_sky(write("a.tscn", SCENE)).lights) != []
