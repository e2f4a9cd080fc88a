"""How work is tuned to the kind of device. Code reads `gpu.profile`, and never asks the adapter."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Literal

from skyvale.gpu.adapters import Adapter
from skyvale.gpu.lavapipe import is_llvmpipe


@dataclass(frozen=True, kw_only=True)
class DeviceProfile:
    """The defaults suit a GPU. Those about speed alone leave the picture as it is."""

    # What the driver is like.
    shares_process_memory: bool = False
    """Buffers and textures lie in the process, which keeps the most memory that they ever took."""
    has_true_timestamps: bool = True
    """Without them, each step is run alone and timed by the host's clock."""
    cuts_long_loops: bool = False
    """Loops silently end after 65,535 turns, so the rasteriser must check that none came near."""
    runs_both_branches: bool = False
    """A branch skips nothing, so work is left out by lists of pixels and by kernel variants."""
    filters_cubes_anisotropically: bool = True
    """Mesa's software filter takes seconds over the folds of the radiance map."""
    submission_ms: float = 10.0
    """Of an H100's time, at most. A GPU a hundredth as fast then takes half of what resets it."""

    # How shaders are written.
    rewrites_kernels: bool = False
    """Kernels are rewritten for Mesa's software compiler; see `gpu/programs.py`."""
    translates_skies_for_cpu: bool = False
    """The sky language's `Variant.software`."""

    # How work is shared out. A GPU waits for its slowest thread, so it splits work early. A CPU
    # has few threads, and pays for each start and each hand-over.
    large_shape_pixels: float = 96.0
    """The rasteriser hands a shape of more pixels over to a second kernel."""
    huge_shape_pixels: float = 1536.0
    """A shape of more pixels is cut into tiles."""
    shape_tile_side: int = 32
    """In pixels."""
    shape_list_length: int = 1 << 19
    """The room for shapes and tiles that are handed over. With `cuts_long_loops`, the least."""
    reads_depth_before_atomics: bool = False
    """A hidden pixel then costs a read in place of an atomic operation."""
    has_few_threads: bool = False
    """A thread takes a row of pixels or several triangles, where a GPU's takes one."""
    small_stone_pixels: float = 24.0
    """One thread traces a stone of up to so many pixels."""
    stone_band_pixels: float = 256.0
    """A workgroup traces so many of a larger one."""
    stack_pixels: int = 1 << 21
    """A batch's views are drawn in stacks of about so many pixels at most."""
    stack_views: int = 128
    """And of so many views, each of which takes some megabytes at any size."""
    rays_a_pass: int = 1 << 19
    """At most. The host copies one pass's results while the next is traced."""
    grass_pixels_a_thread: float = 64.0
    grass_threads_a_plant: int = 12
    """At most."""
    uncounted_grass_strokes: float = math.inf
    """Past this estimate, the host waits for the true count, which saves most of their room."""

    # What the tools do unless they are told otherwise.
    dataset_workers: int = 8
    """One process leaves a GPU mostly idle, while a software driver has every core already."""
    bench_frames: int = 400
    viewer_quality: Literal["low", "medium"] = "medium"
    viewer_frame_seconds: float = 1 / 30
    """While things move, the viewer draws smaller to keep within this."""
    viewer_first_scales: tuple[tuple[str, float], ...] = ()
    """By stage, the scale of the first picture, before any has been timed. Others start at 1."""
    viewer_still_samples: int = 16
    viewer_rest_samples: int = 16
    """For each pixel of a world that has come to rest. With 1, it gets FXAA."""


GPU = DeviceProfile()
SOFTWARE = DeviceProfile(
    shares_process_memory=True,
    has_true_timestamps=False,
    cuts_long_loops=True,
    runs_both_branches=True,
    filters_cubes_anisotropically=False,
    submission_ms=math.inf,
    translates_skies_for_cpu=True,
    large_shape_pixels=2048.0,
    huge_shape_pixels=6144.0,  # Under an eighth of the loops' limit, which eight threads share.
    shape_tile_side=256,
    shape_list_length=1 << 17,
    reads_depth_before_atomics=True,
    has_few_threads=True,
    small_stone_pixels=256.0,  # Past this, a CPU's eight threads would wait long for each other.
    stone_band_pixels=6144.0,
    stack_pixels=1 << 18,
    stack_views=16,
    rays_a_pass=1 << 17,
    grass_pixels_a_thread=128.0,
    grass_threads_a_plant=1,
    uncounted_grass_strokes=1_500_000,
    dataset_workers=1,
    bench_frames=10,
    viewer_quality="low",
    viewer_frame_seconds=1 / 10,
    viewer_first_scales=(("spheres", 0.7), ("world", 0.35)),
    viewer_still_samples=4,
    viewer_rest_samples=1,
)
LLVMPIPE = replace(SOFTWARE, rewrites_kernels=True)


def profile_for(adapter: Adapter) -> DeviceProfile:
    if not adapter.is_software:
        return GPU
    return LLVMPIPE if is_llvmpipe(adapter) else SOFTWARE
