"""The options that say what the camera is, and how it moves."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter, Token

from skyvale.core.errors import SkyvaleError
from skyvale.tools.cli.options import PictureOptions

if TYPE_CHECKING:
    from skyvale.scene.camera import Camera
    from skyvale.scene.rig import Rig
    from skyvale.scene.scene import Scene
    from skyvale.scene.trajectory import Trajectory


def _seconds(_: type, tokens: Sequence[Token]) -> float:
    try:
        over, _slash, under = tokens[0].value.partition("/")
        return float(over) / float(under or 1)
    except (ValueError, ZeroDivisionError):
        raise ValueError("write it in seconds, like 0.02 or 1/50") from None


Seconds = Annotated[float | None, Parameter(converter=_seconds, allow_leading_hyphen=True)]


@Parameter(name="*", group="Camera")
@dataclass(frozen=True, kw_only=True)
class CameraOptions:
    """
    Parameters
    ----------
    projection
        How directions become pixels.
    extent
        The metres from an orthographic picture's bottom to its top.
    calibration
        A calibration file of OpenCV, ROS, Kalibr or KITTI. Repeat it for a file for each camera.
        The picture has its size, unless --size is given.
    shutter
        The exposure in seconds, like 1/50, which blurs what moves.
    shutter_angle
        The exposure as degrees of a frame at --fps. 180 gives a cinema camera's blur.
    readout
        A rolling shutter's seconds from the top row to the bottom one.
    noise
        The standard deviation of the sensor's noise in white, like 0.02.
    vignetting
        The share of the light that the corners lose.
    poses
        A TUM or KITTI pose file for the camera to follow, from where it stands.
    poses_up
        The axis that points up in that file, if not as usual for its format.
    poses_axes
        The body's axes in that file: optical has z ahead, and ros has x ahead.
    absolute
        Leave the poses where the file has them.
    gait
        Move the camera along a route that avoids the water and the trees.
    gait_seed
        Another number gives another route.
    seconds
        How long that route takes.
    height
        Metres over the ground, for --poses or --gait.
    """

    projection: Literal["perspective", "equirectangular", "orthographic"] | None = None
    extent: float | None = None
    calibration: Annotated[tuple[Path, ...], Parameter(show_default=False)] = ()
    shutter: Seconds = None
    shutter_angle: float | None = None
    readout: Seconds = None
    noise: float | None = None
    vignetting: float | None = None
    poses: Path | None = None
    poses_up: Annotated[Literal["z", "y", "-y"] | None, Parameter(allow_leading_hyphen=True)] = None
    poses_axes: Literal["optical", "ros"] = "optical"
    absolute: bool = False
    gait: Literal["walk", "drive", "fly"] | None = None
    gait_seed: int = 0
    seconds: float = 30.0
    height: float | None = None

    def read(self, picture: PictureOptions) -> tuple[Rig | None, Trajectory | None]:
        """The files that it names, so that their faults show before a land is made."""
        from skyvale.formats.robotics.calibrations import load_rig
        from skyvale.formats.robotics.poses import load_poses

        for first, second in (
            ("poses", "gait"),
            ("shutter", "shutter_angle"),
            ("absolute", "height"),
        ):
            if getattr(self, first) and getattr(self, second):
                raise SkyvaleError(f"give --{first} or --{second.replace('_', '-')}, not both")
        if self.height is not None and not (self.poses or self.gait):
            raise SkyvaleError("--height goes with --poses or --gait")
        size = picture.size if has_size(picture) else None
        rig = load_rig(self.calibration, size=size) if self.calibration else None
        up, axes = self.poses_up, self.poses_axes
        return rig, load_poses(self.poses, up=up, axes=axes) if self.poses else None

    def move(self, scene: Scene, poses: Trajectory | None) -> None:
        from skyvale.world.roaming import roam
        from skyvale.world.trajectories import place_poses

        if poses:
            scene.camera_path = poses if self.absolute else place_poses(scene, poses, self.height)
        elif self.gait:
            scene.camera_path = roam(
                scene, self.gait, self.seconds, self.gait_seed, height=self.height
            )

    def fitted(self, camera: Camera, fps: float) -> Camera:
        """A copy with the projection, the shutter and the sensor that are asked for."""
        from skyvale.scene.camera import Sensor, Shutter, shutter_seconds

        def given(**values: object) -> dict[str, object]:
            return {name: value for name, value in values.items() if value is not None}

        camera = camera.replace(**given(projection=self.projection, extent=self.extent))
        angle = self.shutter_angle
        seconds = self.shutter if angle is None else shutter_seconds(angle, fps)
        if exposure := given(seconds=seconds, readout=self.readout):
            camera.shutter = (camera.shutter or Shutter(0.0)).replace(**exposure)
        if flaws := given(noise=self.noise, vignetting=self.vignetting):
            camera.sensor = (camera.sensor or Sensor()).replace(**flaws)
        return camera


def has_size(picture: PictureOptions) -> bool:
    """Whether --size was given."""
    return picture.size is not PictureOptions.size
