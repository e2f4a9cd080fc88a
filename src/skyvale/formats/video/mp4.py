"""H.264 in MP4, in the form that browsers, phones and editors all play."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from skyvale.core.extras import import_extra
from skyvale.core.settings import Array

# ITU-T H.273's codes. sRGB has BT.709's primaries, and a curve of its own.
_BT709, _SRGB_CURVE, _LIMITED_RANGE = 1, 13, 1


def import_av() -> Any:
    return import_extra("av", "video", "write an MP4")


def mp4_planes(rgb: Array) -> Array:
    """A picture as BT.709 Y'CbCr 4:2:0. That needs even sides, so an odd one's edge is repeated."""
    av = import_av()
    height, width, _ = rgb.shape
    if height % 2 or width % 2:
        rgb = np.pad(rgb, ((0, height % 2), (0, width % 2), (0, 0)), mode="edge")
    filters = av.video.reformatter.Interpolation
    planes: Array = (
        av.VideoFrame.from_numpy_buffer(np.ascontiguousarray(rgb), "rgb24")
        .reformat(
            format="yuv420p",
            dst_colorspace="itu709",
            src_color_range="JPEG",
            dst_color_range="MPEG",
            interpolation=filters.BILINEAR | filters.ACCURATE_RND | filters.FULL_CHR_H_INP,
            threads=1,
        )
        .to_ndarray()
    )
    return planes


@contextlib.contextmanager
def writing_mp4(
    path: Path, size: tuple[int, int], fps: float, crf: float
) -> Iterator[Callable[[Array], None]]:
    """A function that appends what `mp4_planes` gave."""
    av, numbers = import_av(), count()
    try:
        with av.open(str(path), "w", "mp4", options={"movflags": "+faststart"}) as container:
            rate = Fraction(fps).limit_denominator(1001)
            # swscale centres chroma between the pixels, and H.264 assumes it to their left.
            # x264's AVX-512 rate control gives other bytes from run to run.
            tuning = "chromaloc=1:cpu-independent=1"
            options = {"crf": str(crf), "preset": "veryfast", "x264-params": tuning}
            stream = container.add_stream("libx264", rate, options)
            codec = stream.codec_context
            codec.width, codec.height = (side + side % 2 for side in size)
            codec.pix_fmt, codec.thread_type = "yuv420p", "FRAME"
            codec.colorspace, codec.color_primaries = _BT709, _BT709
            codec.color_trc, codec.color_range = _SRGB_CURVE, _LIMITED_RANGE

            def append(planes: Array) -> None:
                frame = av.VideoFrame.from_numpy_buffer(planes, "yuv420p")
                frame.pts = next(numbers)
                container.mux(stream.encode(frame))

            yield append
            container.mux(stream.encode(None))
    except av.FFmpegError as error:
        raise OSError(error.errno, error.strerror) from None
