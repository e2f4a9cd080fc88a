import itertools
import struct
import zlib

import numpy as np
import OpenEXR
import pytest
from PIL import Image
from PIL.PngImagePlugin import PngInfo

import skyvale as sv

RAMP = np.arange(0, 240, 20, np.uint8).reshape(3, 4)
COLORS = np.dstack([RAMP, RAMP[::-1], 255 - RAMP])


def rgba(path):
    return next(sv.load_texture(path).levels())[0]


def png(width, height, depth, kind, rows):
    def chunk(name, data):
        return (
            struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        )

    header = struct.pack(">IIBBBBB", width, height, depth, kind, 0, 0, 0)
    data = zlib.compress(b"".join(b"\0" + row.tobytes() for row in rows))
    return (
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", data) + chunk(b"IEND", b"")
    )


def hdr(rgbe, packed=True, order="-Y"):
    height, width, _ = rgbe.shape
    data = f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n{order} {height} +X {width}\n".encode()
    if not packed:
        return data + rgbe.tobytes()
    for row in rgbe:
        data += struct.pack(">BBH", 2, 2, width)
        for channel, start in itertools.product(range(4), range(0, width, 128)):
            part = row[start : start + 128, channel]
            run = len(part) < 128 and len(set(part)) == 1
            data += bytes([128 + len(part), part[0]] if run else [len(part), *part])
    return data


@pytest.mark.parametrize("name", ["a.png", "a.WEBP", "a.tga", "a.bmp"])
def test_lossless_formats(root, name):
    Image.fromarray(COLORS).save(root / name, lossless=True)
    assert np.array_equal(sv.load_texture(root / name).pixels, COLORS)


def test_jpeg(root):
    Image.new("RGB", (8, 8), (200, 100, 50)).save(root / "a.jpeg", quality=100)
    assert rgba(root / "a.jpeg")[4, 4].tolist() == pytest.approx([200, 100, 50, 255], abs=2)


def test_palette_and_16_bit_images_give_the_same_pixels(root, write):
    Image.fromarray(COLORS).quantize(12).save(root / "palette.png")
    write("deep.png", png(4, 3, 16, 2, (COLORS.astype(int) * 257).astype(">u2")))
    for name in ("palette.png", "deep.png"):
        assert sv.load_texture(root / name) == sv.Texture(COLORS)


def test_a_png_that_declares_linear_light_is_encoded(root):
    chunks = PngInfo()
    chunks.add(b"gAMA", struct.pack(">I", 100000))
    Image.new("RGBA", (1, 1), (0, 64, 255, 64)).save(root / "a.png", pnginfo=chunks)
    assert rgba(root / "a.png")[0, 0].tolist() == [0, 136, 255, 64]


@pytest.mark.parametrize("depth", [8, 16])
def test_grey_is_decoded_as_a_photograph_but_not_as_a_texture(write, depth):
    rows = RAMP if depth == 8 else (RAMP.astype(int) * 257).astype(">u2")
    path = write("grey.png", png(4, 3, depth, 0, rows))
    assert np.array_equal(rgba(path)[..., 2], RAMP)
    assert not sv.load_texture(path).srgb
    (panorama,) = sv.load_sky(path).environment.sky.material.textures().values()
    assert panorama.srgb


@pytest.mark.parametrize("packed", [True, False])
@pytest.mark.parametrize("exponents", [(120, 140), (60, 200)])
def test_radiance_pictures(write, packed, exponents):
    random = np.random.default_rng(0)
    rgbe = random.integers(0, 256, (5, 300, 4), np.uint8)
    rgbe[..., 3] = random.integers(*exponents, (5, 300))
    rgbe[1, 256:] = 0
    rgbe[2, 10:14, 0] = 2, 2, 1, 44  # What begins a row, in the middle of one.
    expected = rgbe[..., :3] * 2.0 ** (rgbe[..., 3:] - 136.0)
    assert np.array_equal(sv.load_texture(write("a.hdr", hdr(rgbe, packed))).pixels, expected)
    upwards = write("a.hdr", hdr(rgbe[::-1], packed, "+Y"))
    assert np.array_equal(sv.load_texture(upwards).pixels, expected)
    with pytest.raises(sv.FileError, match="cut short"):
        sv.load_texture(write("a.hdr", hdr(rgbe, packed)[:-1]))


@pytest.mark.parametrize("dtype", [np.float16, np.float32])
def test_exr_values_are_kept_and_made_finite(root, dtype):
    light = np.array([[[0.25, 900.0, np.inf], [np.nan, 1.0, 2.0]]], dtype)
    OpenEXR.File({}, {"RGB": light}).write(str(root / "é.exr"))
    assert sv.load_texture(root / "é.exr").pixels.tolist() == [[[0.25, 900, 65504], [0, 1, 2]]]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "not a PNG"),
        (b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        (png(4, 3, 8, 2, COLORS)[:-30], "cannot be read"),
        (png(13000, 13000, 8, 2, COLORS), "16384 × 8192"),
        (png(60000, 60000, 8, 2, COLORS), "16384 × 8192"),
        (b"#?RADIANCE\n\n-Y 99999 +X 99999\n", "16384 × 8192"),
        (b"v/1\x01\x02\0\0\0", "cannot be read"),
    ],
    ids=range(7),
)
def test_bad_images_say_why(write, content, words):
    with pytest.raises(sv.FileError, match=words):
        sv.load_texture(write("a.png", content))


@pytest.fixture
def imported(root, write):
    def imported(pixels, options="", importer="texture"):
        Image.fromarray(np.asarray(pixels, np.uint8)).save(root / "a.png")
        write("a.png.import", f'[remap]\nimporter="{importer}"\n[params]\n{options}\n')
        return sv.load_texture(root / "a.png")

    return imported


def test_mipmaps_are_off_unless_asked_for(imported):
    assert not imported(COLORS).mipmaps
    assert imported(COLORS, "mipmaps/generate=true").mipmaps


def test_clear_texels_take_the_nearest_opaque_colour(imported):
    row = np.zeros((1, 12, 4))
    row[0, 0], row[0, 3] = (10, 0, 0, 20), (40, 0, 0, 255)
    assert imported(row).pixels[0, :, 0].tolist() == [10, 10, 40, 40, 40, 40, 40, 40, 0, 0, 0, 0]
    assert np.array_equal(imported(row, "process/fix_alpha_border=false").pixels, row)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("process/premult_alpha=true", [100, 50, 25, 127]),
        ("process/normal_map_invert_y=true", [200, 155, 50, 127]),
        ("process/channel_remap/red=7\nprocess/channel_remap/alpha=10", [128, 100, 50, 255]),
    ],
)
def test_processing(imported, options, expected):
    assert imported([[(200, 100, 50, 127)]], options).pixels[0, 0].tolist() == expected


def test_the_size_limit(imported):
    assert (
        imported(np.full((20, 40), 9), "process/size_limit=10").pixels.tolist() == [[[9]] * 10] * 5
    )


def test_hdr_processing(write):
    path = write(
        "a.hdr", hdr(np.array([[(128, 128, 128, 128), (128, 128, 128, 142)]], "u1"), False)
    )
    write("a.hdr.import", "[params]\nprocess/hdr_as_srgb=true")
    assert rgba(path)[0, 0, 0] == pytest.approx(0.214041)
    write("a.hdr.import", "[params]\nprocess/hdr_clamp_exposure=true")
    assert rgba(path)[0, :, 0] == pytest.approx([0.5, 7168])


def test_slices_run_row_by_row(imported):
    grid = np.arange(6).reshape(3, 2).repeat(2, 0).repeat(2, 1)
    cube = imported(grid, importer="cubemap_texture")
    volume = imported(grid, "slices/horizontal=2\nslices/vertical=3", "3d_texture")
    assert (cube.kind, volume.kind) == ("cube", "3d")
    assert cube.mipmaps and volume.mipmaps
    assert cube.pixels[:, 1, 1, 0].tolist() == volume.pixels[:, 0, 0, 0].tolist() == [*range(6)]
    with pytest.raises(sv.FileError, match="8 × 8 slices"):
        imported(grid, importer="3d_texture")
