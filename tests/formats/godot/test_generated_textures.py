import base64
import sys

import numpy as np
import pytest

import skyvale as sv


@pytest.fixture
def pixels(tres):
    """The pixels of a texture whose property `slot` is a resource of the type `inner`."""

    def pixels(kind, properties, slot, inner, inner_properties=""):
        declaration = f'[sub_resource type="{inner}" id="i"]\n{inner_properties}'
        path = tres(kind, f'{slot} = SubResource("i")\n{properties}', declaration)
        return sv.load_texture(path).pixels

    return pixels


@pytest.mark.parametrize(
    ("gradient", "red"),
    [
        ("", [0, 64, 128, 191, 255]),
        ("interpolation_mode = 1", [0, 0, 0, 0, 255]),
        ("interpolation_mode = 2", [0, 52, 128, 203, 255]),
        ("interpolation_color_space = 1", [0, 137, 188, 225, 255]),
        ("interpolation_color_space = 2", [0, 34, 99, 174, 255]),
        ("offsets = PackedFloat32Array(0.75, 0.25)", [255, 255, 128, 0, 0]),
        ("offsets = PackedFloat32Array(0.5)\ncolors = PackedColorArray(0.2, 0, 0, 1)", [51] * 5),
        ("offsets = PackedFloat32Array(0.5, 0.5)", [0, 0, 0, 255, 255]),
        ("offsets = PackedFloat32Array()\ncolors = PackedColorArray()", [0] * 5),
    ],
)
def test_gradients(pixels, gradient, red):
    found = pixels("GradientTexture1D", "width = 5", "gradient", "Gradient", gradient)
    assert found[0, :, 0].tolist() == red


@pytest.mark.parametrize(
    ("properties", "corner_and_edge"),
    [
        ("fill = 0", (1, 0)),
        ("fill = 1\nfill_to = Vector2(2, 0)", (0.5**0.5, 0.5)),
        ("fill = 2\nfill_to = Vector2(2, 0)", (0.5, 0.5)),
        ("fill = 3", (0.125, 0.25)),
        ("repeat = 1\nfill_to = Vector2(0.8, 0)", (0.25, 0)),
        ("repeat = 2\nfill_to = Vector2(0.8, 0)", (0.75, 0)),
        ("fill_to = Vector2(0, 0)", (0, 0)),
    ],
)
def test_gradient_fills(pixels, properties, corner_and_edge):
    found = pixels("GradientTexture2D", f"use_hdr = true\n{properties}", "gradient", "Gradient")
    assert (found[-1, -1, 0], found[-1, 0, 0]) == pytest.approx(corner_and_edge, abs=1e-6)


def test_a_curve_is_read_short_of_its_end(pixels):
    line = "_data = [Vector2(0, 0), 0.0, 2.0, 0, 0, Vector2(1, 2), 2.0, 0.0, 0, 0]"
    found = pixels("CurveXYZTexture", "width = 4", "curve_y", "Curve", line)
    assert found[0] == pytest.approx(np.outer([0, 0.5, 1, 1.5], [0, 1, 0]))


def test_noise_is_normalised_inverted_and_shifted(pixels):
    def noise(texture="", settings=""):
        size = f"width = 40\nheight = 24\n{texture}"
        return pixels("NoiseTexture2D", size, "noise", "FastNoiseLite", settings)[..., 0]

    assert (noise().min(), noise().max()) == (0, 255)
    assert np.array_equal(noise("invert = true"), 255 - noise())
    plain = "normalize = false"
    assert np.array_equal(noise(plain, "offset = Vector3(3, 2, 0)")[:-2, :-3], noise(plain)[2:, 3:])
    assert not np.array_equal(noise(plain, "seed = -7"), noise(plain))


@pytest.mark.parametrize("skirt", [0.3, 1.0])
def test_seamless_noise_wraps_on_every_axis(pixels, skirt):
    properties = (
        f"width = 32\nheight = 32\ndepth = 32\nseamless = true\nseamless_blend_skirt = {skirt}"
    )
    volume = pixels("NoiseTexture3D", properties, "noise", "FastNoiseLite", "fractal_type = 0")
    for axis in range(3):
        steps = np.moveaxis(np.abs(volume.astype(int) - np.roll(volume, 1, axis)), axis, 0)
        assert steps[0].mean() < 2 * steps[1:].mean()


def test_flat_noise_is_a_flat_normal_map(pixels):
    found = pixels(
        "NoiseTexture2D", "as_normal_map = true", "noise", "FastNoiseLite", "frequency = 0"
    )
    assert (found == [127, 127, 255, 255]).all()


@pytest.mark.parametrize(
    ("texture", "noise", "words"),
    [
        ("width = 100000", "", "from 1 to 16384"),
        ("width = 16384\nheight = 16384", "", "a noise texture may have"),
        ("width = 8192\nheight = 8192", "fractal_octaves = 20", "texels times octaves"),
        ("", "fractal_octaves = 2000000000", "64 octaves"),
        ("", "frequency = inf", "must be finite"),
    ],
)
def test_limits_on_noise(pixels, texture, noise, words):
    with pytest.raises(sv.FileError, match=words):
        pixels("NoiseTexture2D", texture, "noise", "FastNoiseLite", noise)


@pytest.mark.parametrize(
    ("kind", "source", "side", "words"),
    [
        ("GradientTexture2D", "gradient", 16384, "texels in all"),
        ("NoiseTexture2D", "noise", 4096, "texels times octaves"),
    ],
)
def test_too_many_textures_are_refused_before_any_is_made(
    material, monkeypatch, kind, source, side, words
):
    monkeypatch.setattr(
        "skyvale.formats.godot.textures._generated", lambda *_: pytest.fail("it was made")
    )
    declarations = [
        '[sub_resource type="Gradient" id="gradient"]',
        '[sub_resource type="FastNoiseLite" id="noise"]\nfractal_octaves = 64',
    ]
    for name in "ab":
        declarations.append(f'[sub_resource type="{kind}" id="{name}"]')
        declarations.append(f'{source} = SubResource("{source}")\nwidth = {side}\nheight = {side}')
    both = 'shader_parameter/a = SubResource("a")\nshader_parameter/b = SubResource("b")'
    with pytest.raises(sv.FileError, match=words):
        material("uniform sampler2D a; uniform sampler2D b;", both, "\n".join(declarations))


def test_a_warp_of_no_amplitude_moves_nothing_and_a_wild_one_is_no_fault(pixels):
    def warped(properties):
        return pixels(
            "NoiseTexture2D", "width = 8\nheight = 8", "noise", "FastNoiseLite", properties
        )

    on = "domain_warp_enabled = true\n"
    assert np.array_equal(warped(on + "domain_warp_amplitude = 0"), warped(""))
    assert not np.array_equal(warped(on), warped(""))
    assert warped(on + "domain_warp_fractal_lacunarity = 1e30").shape[:2] == (8, 8)


def test_an_empty_texture_is_godots_checks(tres):
    with pytest.warns(sv.SkyvaleWarning, match="empty NoiseTexture2D"):
        assert sv.load_texture(tres("NoiseTexture2D")).pixels[0, :2].tolist() == [
            [255, 0, 255],
            [0, 0, 0],
        ]


@pytest.mark.parametrize(
    "data", ["1, 2, 3, 4, 5, 6", f'"{base64.b64encode(bytes(range(1, 7))).decode()}"']
)
def test_embedded_images(pixels, data):
    image = f'data = {{"data": PackedByteArray({data}), "format": "RGB8", "width": 2, "height": 1}}'
    assert pixels("ImageTexture", "", "image", "Image", image).tolist() == [[[1, 2, 3], [4, 5, 6]]]
    with pytest.raises(sv.FileError, match="cut short"):
        pixels("ImageTexture", "", "image", "Image", image.replace("RGB8", "RGBA8"))


def test_a_texture_remembers_its_origin_until_it_is_changed(material):
    declaration = '[sub_resource type="CurveTexture" id="t"]'
    loaded = material("uniform sampler2D a;", 'shader_parameter/a = SubResource("t")', declaration)
    texture = loaded.textures()["a"]
    origin = texture.origin
    assert sv.load_texture(origin.path, origin.project, origin.resource) == texture
    assert texture.replace(mipmaps=True).origin is None


def test_mips_are_rounded_means_of_the_stored_bytes():
    texture = sv.Texture(
        np.array([[0, 255, 9, 9, 99], [0, 255, 9, 10, 99]], np.uint8), mipmaps=True
    )
    assert [level[0, ..., 0].tolist() for level in texture.levels()][1:] == [[[128, 9]], [[69]]]
    volume = sv.Texture(np.arange(8.0).reshape(2, 2, 2), "3d", mipmaps=True)
    assert list(volume.levels())[1].tolist() == [[[[3.5, 3.5, 3.5, 1.0]]]]


def test_a_python_without_the_noise_library_is_named(pixels, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyfastnoiselite", None)
    with pytest.raises(sv.FileError, match="need pyfastnoiselite"):
        pixels("NoiseTexture2D", "width = 8", "noise", "FastNoiseLite", "")
