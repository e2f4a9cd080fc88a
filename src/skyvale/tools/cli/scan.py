"""`skyvale scan`."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from skyvale.core.files import check_writable, keeping
from skyvale.tools.cli.batch import signs_of_life
from skyvale.tools.cli.options import AdapterOptions, SceneOptions


def scan(
    scene: Path | None = None,
    /,
    *,
    output: Annotated[Path, Parameter(alias="-o")],
    lidar: str = "VLP-16",
    time: float = 0.0,
    noise: float = 0.0,
    contents: SceneOptions = SceneOptions(),
    adapter: AdapterOptions = AdapterOptions(),
) -> None:
    """Scan a land or a scene with a LiDAR, which stands level at the camera's place.

    Parameters
    ----------
    scene
        A .toml scene. Without one, the valley.
    output
        The points, as .ply or as KITTI's .bin.
    lidar
        VLP-16, HDL-32E, HDL-64E, OS0-128, OS1-64, OS1-128, OS2-128 or XT32.
    time
        The moment to scan, in seconds.
    noise
        The standard deviation of the ranges, in metres.
    """
    from skyvale.formats.points import check_points_suffix
    from skyvale.render.renderer import Renderer
    from skyvale.scene.lidar import Lidar
    from skyvale.world.animation import camera_at

    unit = Lidar.preset(lidar, noise=noise)
    check_points_suffix(output)
    check_writable(output)
    loaded = contents.load(scene, adapter)
    camera = camera_at(loaded, time)
    (x, y, z), (right_x, _, right_z) = camera.position, camera.axes()[0]
    unit = unit.replace(position=(x, y, z), target=(x + right_z, y, z - right_x))
    with keeping(loaded.sources), signs_of_life():
        Renderer(**asdict(adapter)).scan(loaded, unit, time).save(output)
