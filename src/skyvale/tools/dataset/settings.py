"""The settings of a data set. A sample follows from them and its number alone."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np

from skyvale.core.files import FileName
from skyvale.core.settings import (
    Settings,
    Vector2,
    check_of,
    checked_argument,
    function,
    instance_of,
    integer,
    name_text,
    number,
    one_of,
    optional,
    setting,
)
from skyvale.gpu.adapters import choose_adapter
from skyvale.render.frame.options import Antialiasing, Options, Quality
from skyvale.scene.biome import Biome
from skyvale.scene.camera import Camera
from skyvale.scene.rig import Rig
from skyvale.scene.scene import Scene
from skyvale.scene.terrain import Terrain
from skyvale.scene.trajectory import Trajectory
from skyvale.scene.weather import Weather
from skyvale.tools.dataset import choices
from skyvale.tools.dataset.choices import list_of, low_and_high
from skyvale.tools.dataset.memory import Samples
from skyvale.tools.dataset.preview import Estimate, preview
from skyvale.tools.dataset.variety import MOST_SAMPLES, Shot, location_of

_SHARE = number(0.0, 1.0)


@dataclass(eq=False)
class Dataset(Settings):
    """An endless series of samples. Each pair is a range, and each list is chosen from.

    What is None varies as the manual's page on data sets says.

    Attributes:
        size: Width and height in pixels. It, `quality` and `antialiasing` go to the `Renderer`.
        samples_per_valley: How many samples in a row show one land, on one date.
        seed: Chooses the lands, and all that varies in them.
        hour: Solar time. For a range over midnight, go past 24.
        cloud_cover: From 0, clear, to 1, overcast. Without a `weather`, it makes every day fair.
        wind_speed: Metres a second, from any direction.
        fov: Degrees across the picture's height.
        camera_height: Metres above the ground or the water. Low ones are the likeliest.
        camera_speed: Metres a second. The camera also turns, by up to 5° a second for each.
        interval: Seconds from a sample's picture to its next one.
        f_number: That of a lens focused on the picture's centre. With none, all is sharp.
        land: Names as for `landscape`, terrains or elevation files.
        biome: Names or `Biome` objects.
        date: Dates, or "summer" for a land without a season.
        weather: Names or `Weather` objects, or "fair" for none.
        pitch: Degrees that the camera looks up.
        roll: Degrees that it leans. The middle of the range is the likeliest.
        skies: A folder of skies that `load_sky` reads, or a list of files.
        sky_share: The share of the samples that are under those.
        outputs: What a sample has besides "rgb". It may also name "distance", "backward_flow"
            and "occlusion".
        stereo: Metres to a second camera on the right, which brings "right_rgb" and "disparity".
        camera: Gives every camera its projection, calibration, lens, shutter and sensor.
        rig: More cameras and LiDARs, which that camera carries.
        frames: How many samples in a row make a sequence, `interval` apart.
        path: What a sequence follows: "walk", "drive", "fly" or a `Trajectory`.
        models: Model files by their label, like `{"drone": ["quad.glb"]}`.
        objects: How many of those are placed in a sample.
        object_size: An object's longest side, as a share of the picture's height.
        airborne: The share of the objects that are in the air.
        moving: The share that move.
        hidden: The share that are put partly behind a plant or a stone, where there is one.
        edit: Called with each scene and a NumPy `Generator`. It changes the scene before it is
            drawn.
        labels: The classes that `edit` brings in.
    """

    size: tuple[int, int] = setting(check_of(Options, "size"), (640, 480))
    seed: int = setting(integer(0, 2**64 - 1), 0)
    samples_per_valley: int = setting(integer(1, MOST_SAMPLES), 10)
    hour: Vector2 | None = setting(optional(low_and_high(0.0, 48.0)), None)
    cloud_cover: Vector2 | None = setting(optional(low_and_high(0.0, 1.0)), None)
    wind_speed: Vector2 | None = setting(optional(low_and_high(0.0, 100.0)), None)
    fov: Vector2 = setting(low_and_high(1.0, 150.0), (24.0, 70.0))
    camera_height: Vector2 = setting(low_and_high(0.2, 3000.0), (1.4, 120.0))
    camera_speed: Vector2 | None = setting(optional(low_and_high(0.0, 50.0)), None)
    interval: float = setting(number(0.0, 10.0, above=True), 1 / 30)
    f_number: float | None = setting(optional(number(0.0, above=True)), None)
    quality: Quality = setting(check_of(Options, "quality"), "medium")
    antialiasing: Antialiasing = setting(check_of(Options, "antialiasing"), "fxaa")
    _: KW_ONLY
    land: Sequence[str | Path | Terrain] | None = setting(optional(list_of(choices.land)), None)
    biome: Sequence[str | Biome] | None = setting(optional(list_of(choices.biome)), None)
    date: Sequence[str] | None = setting(optional(list_of(choices.date)), None)
    weather: Sequence[str | Weather] | None = setting(optional(list_of(choices.weather)), None)
    pitch: Vector2 | None = setting(optional(low_and_high(-90.0, 90.0)), None)
    roll: Vector2 = setting(low_and_high(-180.0, 180.0), (-25.0, 25.0))
    skies: Sequence[Path] | None = setting(optional(choices.skies), None)
    sky_share: float = setting(_SHARE, 0.3)
    outputs: Sequence[str] = setting(
        list_of(one_of("rgb", *choices.OUTPUTS), 0), choices.OUTPUTS[:6]
    )
    stereo: Vector2 | None = setting(optional(low_and_high(0.001, 1000.0)), None)
    camera: Camera | None = setting(optional(instance_of(Camera)), None)
    rig: Rig | None = setting(optional(instance_of(Rig)), None)
    frames: int = setting(integer(1, 100_000), 1)
    path: Literal["walk", "drive", "fly"] | Trajectory | None = setting(
        optional(choices.path), None
    )
    models: dict[str, Any] = setting(choices.models, default_factory=dict)
    objects: Vector2 = setting(low_and_high(0, 100), (1, 4))
    object_size: Vector2 = setting(low_and_high(0.001, 2.0), (0.04, 0.4))
    airborne: float = setting(_SHARE, 0.5)
    moving: float = setting(_SHARE, 0.5)
    hidden: float = setting(_SHARE, 0.25)
    edit: Callable[[Scene, np.random.Generator], object] | None = setting(optional(function), None)
    labels: Sequence[str] = setting(list_of(name_text, 0), ())

    def shot(
        self, index: int, *, backend: str | None = None, adapter: int | str | None = None
    ) -> Shot:
        """The scene of a sample, to look into or to draw in another way.

        Its land is kept until another is asked for. `backend` and `adapter` are for `landscape`.
        """
        index = checked_argument("index", integer(0, MOST_SAMPLES - 1), index)
        return location_of(self, index, choose_adapter(backend, adapter).index).shot(self, index)

    def samples(
        self,
        indices: Iterable[int],
        keys: Iterable[str] | None = None,
        *,
        backend: Literal["vulkan", "metal", "d3d12", "gl"] | None = None,
        adapter: int | str | None = None,
    ) -> Samples:
        """What `load_sample` would give for each of `indices`, drawn as it is asked for.

        The result can be looped over, indexed and pickled, so PyTorch takes it as a data set. With
        `keys`, each sample has only those.
        """
        return Samples(self.replace(), indices, keys, backend, adapter)

    def preview(
        self,
        path: FileName,
        count: int = 1000,
        lands: int = 6,
        *,
        backend: Literal["vulkan", "metal", "d3d12", "gl"] | None = None,
        adapter: int | str | None = None,
    ) -> Estimate:
        """Write a picture of two samples from each of the first `lands`, with their truth.

        The result has the `seconds` that one process would take for `count` samples, and their
        `bytes`.
        """
        return preview(self, path, count, lands, backend, adapter)
