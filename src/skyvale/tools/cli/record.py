"""`skyvale record`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from skyvale.core.errors import SkyvaleError
from skyvale.tools.cli.batch import progress_bar
from skyvale.tools.cli.cameras import CameraOptions, has_size
from skyvale.tools.cli.options import AdapterOptions, PictureOptions, SceneOptions


def record(
    scene: Path | None = None,
    /,
    *,
    output: Annotated[Path, Parameter(alias="-o")],
    outputs: str = "depth",
    stereo: float | None = None,
    lidar: str | None = None,
    time: float = 0.0,
    frames: int | None = None,
    fps: float = 10.0,
    cameras: CameraOptions = CameraOptions(),
    contents: SceneOptions = SceneOptions(),
    picture: PictureOptions = PictureOptions(),
    adapter: AdapterOptions = AdapterOptions(),
) -> None:
    """Record a rig's cameras and LiDARs along a path, with ground truth and poses.

    Parameters
    ----------
    scene
        A .toml scene, which may have a rig and a camera path. Without one, the valley.
    output
        A new or empty folder.
    outputs
        What to keep besides the pictures, with commas: depth, distance, normal, labels, instances,
        flow or linear.
    stereo
        Make a pair of the first camera, so many metres apart.
    lidar
        Add a LiDAR at the body, such as VLP-16 or OS1-64.
    time
        The moment to start at, in seconds.
    frames
        How many. By default, until the path ends.
    fps
        Frames in each second.
    """
    from skyvale.render.frame.options import Options
    from skyvale.scene.lidar import Lidar
    from skyvale.scene.rig import Mount, Rig, on_body
    from skyvale.tools.recording import check_recording, save_recording

    check_recording(output)
    names = Options(outputs=tuple(outputs.replace(",", " ").split())).outputs
    added = [Mount("lidar", lidar=Lidar.preset(lidar))] if lidar else []
    rig, poses = cameras.read(picture)
    loaded = contents.load(scene, adapter)
    cameras.move(loaded, poses)
    mounts = list((rig or loaded.rig or Rig((Mount("cam0", on_body(loaded.camera)),))).mounts)
    if stereo is not None:
        if sum(bool(mount.camera) for mount in mounts) != 1 or not mounts[0].camera:
            raise SkyvaleError("--stereo makes a pair of one camera, and this rig has its own")
        pair = Rig.stereo(stereo, mounts[0].camera).mounts
        mounts[:1] = [each.replace(size=mounts[0].size) for each in pair]
    for index, mount in enumerate(mounts):
        if mount.camera:
            size = None if has_size(picture) else mount.size
            mounts[index] = mount.replace(camera=cameras.fitted(mount.camera, fps), size=size)
    loaded.rig = Rig((*mounts, *added))
    with progress_bar("frames") as progress:
        settings = picture.settings(adapter)
        save_recording(
            loaded, output, frames, fps, start=time, outputs=names, progress=progress, **settings
        )
