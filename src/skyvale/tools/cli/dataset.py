"""`skyvale dataset`."""

from __future__ import annotations

import os
import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import timedelta
from pathlib import Path
from time import perf_counter
from typing import Annotated, Any, Literal

from cyclopts import Parameter, Token, validators

from skyvale.core.errors import SkyvaleError, printable
from skyvale.tools.cli.batch import WorkerOptions, progress_bar
from skyvale.tools.cli.cameras import CameraOptions, Seconds
from skyvale.tools.cli.options import AdapterOptions, Size


def _span(_: type, tokens: Sequence[Token]) -> tuple[float, float]:
    low, colon, high = tokens[0].value.partition(":")
    try:
        return float(low), float(high if colon else low)
    except ValueError:
        raise ValueError("write one number, or a range like 6:18") from None


Span = Annotated[
    tuple[float, float] | None,
    Parameter(
        converter=_span,
        n_tokens=1,
        accepts_keys=False,
        metavar="LOW:HIGH",
        allow_leading_hyphen=True,
    ),
]
Count = Parameter(validator=validators.Number(gte=1))

_USUAL_SIZE = 640, 480
_LONG_RUN = 400  # Samples. Fewer are done before more processes have made up for their start.
_CORES_A_WORKER = 2
_WORKER_BYTES, _WORKER_BYTES_A_PIXEL = 2 << 30, 600  # On the GPU: a land, and a picture's targets.


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


@Parameter(name="*", group="Variety")
@dataclass(frozen=True, kw_only=True)
class VarietyOptions:
    """
    Parameters
    ----------
    land
        Names or elevation files, with commas. By default, every land.
    biome
        Names, with commas. By default, those that suit each land.
    date
        Dates like 2025-10-15, with commas, or summer. By default, any day.
    weather
        Names, with commas; fair is none. By default, those that suit the biome and the date.
    hour
        Solar time, as one number or a range. By default the sun is up.
    clouds
        Cloud cover; by default 0:0.7, or less if dry. Without --weather, it makes every day fair.
    wind_speed
        Metres a second; by default 0:12, and more in a storm.
    skies
        A folder of Godot skies and panoramas.
    sky_share
        The share of the samples that are under those; by default 0.3.
    fov
        Degrees across the picture's height; by default 24:70. Far views take the narrower ones.
    camera_height
        Metres above the ground, with low ones the likeliest; by default 1.4:120.
    camera_speed
        Metres a second; by default 0.2 to 25, with slow ones the likeliest.
    pitch
        Degrees that the camera looks up. By default it suits the subject.
    roll
        Degrees that it leans, with the middle the likeliest; by default -25:25.
    """

    land: str | None = None
    biome: str | None = None
    date: str | None = None
    weather: str | None = None
    hour: Span = None
    clouds: Span = None
    wind_speed: Span = None
    skies: Path | None = None
    sky_share: float | None = None
    fov: Span = None
    camera_height: Span = None
    camera_speed: Span = None
    pitch: Span = None
    roll: Span = None

    def settings(self) -> dict[str, Any]:
        own = asdict(self)
        return _given(cloud_cover=own.pop("clouds"), **own)


@Parameter(name="*", group="Objects")
@dataclass(frozen=True, kw_only=True)
class ObjectOptions:
    """
    Parameters
    ----------
    model
        LABEL=FILE, like drone=quad.glb. Repeat it for more files or labels.
    objects
        How many are placed in a sample; by default 1:4.
    object_size
        An object's longest side, as a share of the picture's height; by default 0.04:0.4.
    airborne
        The share of them that are in the air; by default 0.5.
    moving
        The share that move; by default 0.5.
    hidden
        The share that are put partly behind a plant or a stone; by default 0.25.
    """

    model: Annotated[tuple[str, ...], Parameter(show_default=False, negative=())] = ()
    objects: Span = None
    object_size: Span = None
    airborne: float | None = None
    moving: float | None = None
    hidden: float | None = None

    def settings(self) -> dict[str, Any]:
        own, models = asdict(self), dict[str, list[Path]]()
        for each in own.pop("model"):
            label, equals, file = each.partition("=")
            if not equals:
                raise SkyvaleError(f"write --model as LABEL=FILE, like drone=quad.glb, not {each}")
            models.setdefault(label, []).append(Path(file).expanduser())
        return _given(models=models, **own)


@Parameter(name="*", group="Sensors")
@dataclass(frozen=True, kw_only=True)
class SensorOptions:
    """
    Parameters
    ----------
    outputs
        What a sample has besides rgb, with commas. By default next_rgb, depth, normal, labels,
        instances and flow; there are also distance, backward_flow and occlusion.
    stereo
        Metres to a second camera, as one number or a range. It brings disparity.
    calibration
        A calibration file of OpenCV, ROS, Kalibr or KITTI, with one camera or a rig.
    lidar
        Add a LiDAR at the camera, such as VLP-16 or OS1-64.
    projection
        How directions become pixels.
    f_number
        Blur as a lens does that is focused on the picture's centre.
    shutter
        The exposure in seconds, like 1/50, which blurs what moves.
    noise
        The standard deviation of the sensor's noise in white, like 0.02.
    interval
        Seconds from a sample's picture to its next one; by default 1/30.
    frames
        How many samples in a row make a sequence.
    gait
        How a sequence moves. By default, low cameras walk and high ones fly.
    poses
        A TUM or KITTI pose file for each sequence to follow.
    """

    outputs: str | None = None
    stereo: Span = None
    calibration: Annotated[tuple[Path, ...], Parameter(show_default=False, negative=())] = ()
    lidar: str | None = None
    projection: Literal["perspective", "equirectangular", "orthographic"] | None = None
    f_number: float | None = None
    shutter: Seconds = None
    noise: float | None = None
    interval: Seconds = None
    frames: int | None = None
    gait: Literal["walk", "drive", "fly"] | None = None
    poses: Path | None = None

    def settings(self, size: tuple[int, int] | None) -> dict[str, Any]:
        from skyvale.formats.robotics.calibrations import load_rig
        from skyvale.formats.robotics.poses import load_poses
        from skyvale.scene.camera import Camera
        from skyvale.scene.lidar import Lidar
        from skyvale.scene.rig import Mount, Rig

        if self.gait and self.poses:
            raise SkyvaleError("give --gait or --poses, not both")
        fitting = CameraOptions(projection=self.projection, shutter=self.shutter, noise=self.noise)
        mounts = list(load_rig(self.calibration, size=size).mounts) if self.calibration else []
        mounts = [x.replace(camera=x.camera and fitting.fitted(x.camera, 1.0)) for x in mounts]
        first = mounts.pop(0) if mounts else Mount("body", fitting.fitted(Camera(), 1.0))
        mounts += [Mount("lidar", lidar=Lidar.preset(self.lidar))] if self.lidar else []
        plain = ("outputs", "stereo", "f_number", "interval", "frames")
        return _given(
            size=size or first.size or _USUAL_SIZE,
            camera=None if first.camera == Camera() else first.camera,
            rig=Rig(tuple(mounts)) if mounts else None,
            path=load_poses(self.poses) if self.poses else self.gait,
            **{name: getattr(self, name) for name in plain},
        )


def _usual_workers(count: int, size: tuple[int, int], adapter: AdapterOptions) -> int:
    from skyvale.gpu.adapters import choose_adapter
    from skyvale.gpu.memory import free_memory
    from skyvale.gpu.profile import profile_for

    if count < _LONG_RUN:
        return 1
    chosen = choose_adapter(adapter.backend, adapter.adapter)
    fitting = free_memory(chosen.name) // (
        _WORKER_BYTES + _WORKER_BYTES_A_PIXEL * size[0] * size[1]
    )
    cores = (os.cpu_count() or 1) // _CORES_A_WORKER
    return max(min(profile_for(chosen).dataset_workers, cores, fitting), 1)


def dataset(
    *,
    output: Annotated[Path | None, Parameter(alias="-o")] = None,
    count: Annotated[int, Count] = 1000,
    size: Size = _USUAL_SIZE,
    seed: int = 0,
    samples_per_land: Annotated[int, Count, Parameter(alias="--samples-per-valley")] = 10,
    preview: Path | None = None,
    yolo: bool = False,
    quality: Literal["low", "medium", "high"] = "medium",
    aa: Literal["none", "fxaa", "msaa4"] = "fxaa",
    variety: VarietyOptions = VarietyOptions(),
    objects: ObjectOptions = ObjectOptions(),
    sensors: SensorOptions = SensorOptions(),
    adapter: AdapterOptions = AdapterOptions(),
    spread: WorkerOptions = WorkerOptions(),
) -> None:
    """Write pictures of many lands with their ground truth. Run it again to resume.

    Parameters
    ----------
    output
        The folder: a new one, or that of an earlier run with the same settings.
    count
        How many samples the folder has in the end.
    size
        Width and height in pixels.
    seed
        Chooses the lands, and all that varies in them.
    samples_per_land
        How many samples each land gives.
    preview
        Write only this picture, of some samples with their truth, and say what the run would take.
    yolo
        Also write the objects' boxes as YOLO reads them.
    quality
        Density and distance, traded for time.
    aa
        Anti-aliasing. It never filters the ground truth.
    """
    from rich.filesize import decimal

    from skyvale.tools.dataset import Dataset, save_dataset

    own = variety.settings() | objects.settings()
    own |= sensors.settings(None if size is _USUAL_SIZE else size)
    settings = Dataset(
        seed=seed, samples_per_valley=samples_per_land, quality=quality, antialiasing=aa, **own
    )
    if preview:
        seconds, space = settings.preview(preview, count, **asdict(adapter))
        disk = next(x for x in ((output or preview).absolute() / "_").parents if x.exists())
        free = shutil.disk_usage(disk).free
        print(
            f"{count:,} samples would take about {timedelta(seconds=round(seconds))} in one "
            f"process, and {decimal(round(space))} of the {decimal(free)} that are free"
        )
        return
    if output is None:
        raise SkyvaleError("give a folder with -o, or a picture with --preview")
    began = perf_counter()
    if spread == WorkerOptions():
        spread = WorkerOptions(workers=_usual_workers(count, settings.size, adapter))
    with spread.arguments() as workers, progress_bar("samples") as progress:
        drawn = save_dataset(
            output, count, settings, progress=progress, yolo=yolo, **asdict(adapter), **workers
        )
    seconds = perf_counter() - began
    has = "1 sample" if count == 1 else f"{count} samples"
    new = "1 was" if drawn == 1 else f"{drawn} were"
    print(printable(f"{output} has {has}; {new} drawn now, in {seconds:.1f} s"))
