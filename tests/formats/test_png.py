import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

import skyvale as sv
from skyvale.core.srgb import srgb_to_linear
from skyvale.formats.images.light import save_strips
from skyvale.formats.images.png import png_bytes


@pytest.mark.parametrize("shape", [(1, 1, 3), (7, 5), (3, 9, 2), (5, 3, 4), (1081, 1001, 3)])
def test_another_decoder_gets_the_same_pixels(shape):
    pixels = np.random.default_rng(0).integers(0, 256, shape, np.uint8)[::-1, ::-1]
    data = png_bytes(pixels)
    Image.open(io.BytesIO(data)).verify()
    assert np.array_equal(Image.open(io.BytesIO(data)), pixels)
    stream, place = b"", 8
    while place < len(data):
        length, kind = struct.unpack_from(">I4s", data, place)
        stream += data[place + 8 :][:length] if kind == b"IDAT" else b""
        place += length + 12
    assert len(zlib.decompress(stream)) == pixels.size + len(pixels)  # It checks the Adler sum.


def test_strips_join_into_one_picture(tmp_path):
    pixels = np.random.default_rng(0).integers(0, 256, (300, 1500, 3), np.uint8)
    save_strips(tmp_path / "a.png", (1500, 300), np.split(srgb_to_linear(pixels / 255), [1, 290]))
    assert np.array_equal(Image.open(tmp_path / "a.png"), pixels)


def test_a_gradient_is_small():
    pixels = np.broadcast_to(np.arange(1024, dtype=np.uint8)[:, None], (512, 1024, 3))
    assert len(png_bytes(pixels)) < pixels.size / 50


@pytest.mark.parametrize(
    "pixels", [np.full((2, 2), 1 << 24, "u4"), np.ones((2, 2)), np.ones((2, 2, 2)), [[1]]]
)
@pytest.mark.parametrize("name", ["a.png", "a.exr"])
def test_an_array_that_is_no_picture_is_refused(tmp_path, name, pixels):
    with pytest.raises(sv.SkyvaleError, match="pixels must be"):
        sv.save_image(tmp_path / name, pixels)
    assert not list(tmp_path.iterdir())


def test_linear_light_keeps_its_alpha(tmp_path):
    light = np.ones((200, 2, 4), "f4")
    sv.save_image(tmp_path / "opaque.png", light)
    light[-1] = (0.5, 0.108, 0, 0.5), (0, 0, 0, 0)
    sv.save_image(tmp_path / "clear.png", light)
    assert Image.open(tmp_path / "opaque.png").mode == "RGB"
    pixels = np.array(Image.open(tmp_path / "clear.png"))
    assert pixels[-1].tolist() == [[255, 128, 0, 128], [0, 0, 0, 0]] and (pixels[:-1] == 255).all()
