"""`skyvale dataset`."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from time import perf_counter
from typing import Annotated, Any, Literal

from cyclopts import Parameter, Token, validators

from skyvale.core.errors import printable
from skyvale.tools.cli.batch import WorkerOptions, progress_bar
from skyvale.tools.cli.options import AdapterOptions, Size


def _span(_: type, tokens: Sequence[Token]) -> tuple[float, float]:
    low, colon, high = tokens[0].value.partition(":")
    try:
        return float(low), float(high if colon else low)
    except ValueError:
        raise ValueError("write one number, or a range like 6:18") from None


Span = Annotated[
    tuple[float, float] | None,
    Parameter(converter=_span, n_tokens=1, accepts_keys=False, metavar="LOW:HIGH", group="Variety"),
]
Count = Parameter(validator=validators.Number(gte=1))

_LONG_RUN = 400  # Samples. Fewer are done before more processes have made up for their start.
_FEWEST_CORES = 8  # Two for each of a GPU's workers.


def _usual_workers(count: int, adapter: AdapterOptions) -> int:
    from skyvale.gpu.adapters import choose_adapter
    from skyvale.gpu.profile import profile_for

    if count < _LONG_RUN or (os.cpu_count() or 1) < _FEWEST_CORES:
        return 1
    return profile_for(choose_adapter(adapter.backend, adapter.adapter)).dataset_workers


def dataset(
    *,
    output: Annotated[Path, Parameter(alias="-o")],
    count: Annotated[int, Count] = 1000,
    size: Size = (640, 480),
    seed: int = 0,
    samples_per_valley: Annotated[int, Count] = 10,
    hour: Span = None,
    clouds: Span = None,
    wind_speed: Span = None,
    fov: Span = None,
    camera_height: Span = None,
    camera_speed: Span = None,
    interval: float | None = None,
    f_number: float | None = None,
    quality: Literal["low", "medium", "high"] = "medium",
    aa: Literal["none", "fxaa", "msaa4"] = "fxaa",
    adapter: AdapterOptions = AdapterOptions(),
    spread: WorkerOptions = WorkerOptions(),
) -> None:
    """Write pictures of many valleys with their ground truth. Run it again to resume.

    Parameters
    ----------
    output
        The folder: a new one, or that of an earlier run with the same settings.
    count
        How many samples the folder has in the end.
    size
        Width and height in pixels.
    seed
        Chooses the valleys, and all that varies in them.
    samples_per_valley
        How many samples each valley gives.
    hour
        Solar time, as one number or a range; by default 6:18.5.
    clouds
        Cloud cover; by default 0:0.9.
    wind_speed
        Metres a second; by default 0:12.
    fov
        Degrees across the picture's height; by default 35:75.
    camera_height
        Metres above the ground, with low ones the likeliest; by default 1.4:120.
    camera_speed
        Metres a second; by default 0:3.
    interval
        Seconds from a sample's picture to its next one; by default 1/30.
    f_number
        Blur as a lens does that is focused on the picture's centre.
    quality
        Density and distance, traded for time.
    aa
        Anti-aliasing. It never filters the ground truth.
    """
    from skyvale.tools.dataset import Dataset, save_dataset

    varied: dict[str, Any] = {"hour": hour, "cloud_cover": clouds, "wind_speed": wind_speed}
    varied |= {"fov": fov, "camera_height": camera_height, "camera_speed": camera_speed}
    varied |= {"interval": interval, "f_number": f_number}
    settings = Dataset(size, seed, samples_per_valley, quality=quality, antialiasing=aa).replace(
        **{name: value for name, value in varied.items() if value is not None}
    )
    began = perf_counter()
    if spread == WorkerOptions():
        spread = WorkerOptions(workers=_usual_workers(count, adapter))
    with spread.arguments() as workers, progress_bar("samples") as progress:
        drawn = save_dataset(
            output, count, settings, progress=progress, **asdict(adapter), **workers
        )
    seconds = perf_counter() - began
    print(printable(f"{output} has {count} samples; {drawn} were drawn now, in {seconds:.1f} s"))
