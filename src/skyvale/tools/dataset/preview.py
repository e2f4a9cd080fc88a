"""A look at a data set before a long run."""

from __future__ import annotations

import math
import statistics
from time import perf_counter
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from skyvale.core.files import FileName, check_writable, checked_path
from skyvale.core.settings import Array, checked_argument, integer
from skyvale.formats.images.writing import save_image
from skyvale.render.renderer import Renderer
from skyvale.tools.dataset import drawing, formats
from skyvale.tools.dataset.variety import MOST_SAMPLES, location_of, samples_a_land

if TYPE_CHECKING:
    from PIL.Image import Image

    from skyvale.tools.dataset.settings import Dataset

_WIDTH = 320  # Of each picture on the sheet.
_FARTHEST_M = 10_000.0


class Estimate(NamedTuple):
    """For a whole run in one process."""

    seconds: float
    bytes: int


def preview(
    dataset: Dataset, path: FileName, count: int, lands: int, backend: Any, adapter: Any
) -> Estimate:
    count = checked_argument("count", integer(1, MOST_SAMPLES), count)
    each = samples_a_land(dataset)
    lands = min(checked_argument("lands", integer(1, 100), lands), math.ceil(count / each))
    check_writable(checked_path("path", path))
    drawing.check(dataset)
    strips, sizes, times = [], [], []
    with Renderer(**drawing.renderer_settings(dataset, backend, adapter)) as renderer:
        for index in (n * each + step for n in range(lands) for step in (0, min(each - 1, 1))):
            began = perf_counter()
            shot = location_of(dataset, index, renderer.adapter.index).shot(dataset, index)
            sample = next(drawing.draw_each(renderer, dataset, [(index, shot)]))()
            sizes.append(sum(map(len, formats.sample_files(*sample).values())))
            times.append(perf_counter() - began)
            strips.append(_strip(sample))
    save_image(path, np.vstack([np.hstack(strips[n : n + 2]) for n in range(0, len(strips), 2)]))
    # Early lands also compile shaders, so the quicker ones say more about a long run.
    first, later = min(times[::2]), statistics.median_low(times[1::2])
    firsts = math.ceil(count / each)
    return Estimate(
        firsts * first + (count - firsts) * later, round(count * statistics.mean(sizes))
    )


def _strip(sample: drawing.Sample) -> Array:
    """The picture with its boxes, with its labels and instances, and with its depth."""
    from PIL import ImageDraw

    arrays, facts = sample
    rgb = marked = deep = arrays["rgb"]
    if "labels" in arrays:
        marked = rgb // 2 + _colors(arrays["labels"] * 0.382) // 2
    if "instances" in arrays:
        ids = arrays["instances"]
        is_edge = (ids != np.roll(ids, 1, 0)) | (ids != np.roll(ids, 1, 1))
        marked = np.where(is_edge[..., None], marked // 2, marked)
    if (depth := arrays.get("depth", arrays.get("distance"))) is not None:
        far = np.log(np.abs(depth).clip(1, _FARTHEST_M)) / math.log(_FARTHEST_M)
        deep = _colors(0.8 * far) * np.isfinite(depth)[..., None]
    pictures = [_small(each) for each in (rgb, marked, deep)]
    pen, scale = ImageDraw.Draw(pictures[0]), _WIDTH / rgb.shape[1]
    for each in facts.get("objects", ()):
        left, top, width, height = (scale * side for side in each["box"])
        pen.rectangle((left, top, left + width, top + height), outline="yellow")
        pen.text((left, top - 11), each["label"], "yellow")
    words = " ".join(str(facts[key]) for key in ("index", "land", "biome", "date", "weather"))
    pen.text((3, 2), words, "white", stroke_width=1, stroke_fill="black")
    return np.hstack([np.asarray(each) for each in pictures])


def _colors(hues: Array) -> Array:
    return np.asarray(
        127 + 127 * np.cos(math.tau * (hues[..., None] - (0, 1 / 3, 2 / 3))), np.uint8
    )


def _small(pixels: Array) -> Image:
    from PIL import Image

    height = max(round(_WIDTH * pixels.shape[0] / pixels.shape[1]), 1)
    return Image.fromarray(pixels).resize((_WIDTH, height))
