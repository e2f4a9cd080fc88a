"""`skyvale render`."""

from __future__ import annotations

import warnings
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter, validators

from skyvale.core.cache import working_ahead
from skyvale.core.errors import SkyvaleError, SkyvaleWarning
from skyvale.core.files import check_writable, keeping
from skyvale.tools.cli.batch import WorkerOptions, progress_bar, signs_of_life
from skyvale.tools.cli.cameras import CameraOptions, has_size
from skyvale.tools.cli.options import AdapterOptions, PictureOptions, SceneOptions

if TYPE_CHECKING:
    from skyvale.scene.scene import Scene

_FILM = Parameter(group="Film")
_USUAL_FPS = 60.0
_PANORAMA = 4096, 2048
_OPTICS = "projection", "fov", "fov_axis", "shift", "calibration"


def render(
    scene: Path | None = None,
    /,
    *,
    output: Annotated[Path, Parameter(alias="-o")],
    time: float = 0.0,
    frames: Annotated[int | None, _FILM, Parameter(validator=validators.Number(gte=1))] = None,
    fps: Annotated[float | None, _FILM, Parameter(validator=validators.Number(gt=0))] = None,
    crf: Annotated[float, _FILM, Parameter(validator=validators.Number(gte=1, lte=51))] = 18.0,
    cameras: CameraOptions = CameraOptions(),
    contents: SceneOptions = SceneOptions(),
    picture: PictureOptions = PictureOptions(),
    adapter: AdapterOptions = AdapterOptions(),
    spread: WorkerOptions = WorkerOptions(),
) -> None:
    """Draw a picture or a film of a land, a sky or a scene.

    Parameters
    ----------
    scene
        A .toml scene, a .tscn, a .tres, a sky shader or a panorama image. Without one, the valley.
    output
        A picture as .png, .jpg or .webp, linear light as .exr or .hdr, or a film as .mp4.
    time
        The moment to draw, or that a film starts at, in seconds.
    frames
        Draw a film: an .mp4, an animated .webp, or numbered .png, .jpg or .exr files. Without
        this an .mp4 lasts until the scene's camera path, hours and keyframes end.
    fps
        Frames in each second. By default 60.
    crf
        An MP4's quality, from 1, the best and largest, to 51.
    """
    rate = fps or _USUAL_FPS
    rig, poses = cameras.read(picture)
    lens = rig.mounts[0] if rig else None
    if not has_size(picture) and (lens or cameras.projection == "equirectangular"):
        picture = replace(picture, size=(lens and lens.size) or _PANORAMA)

    def load() -> Scene:
        loaded = contents.load(scene, adapter)
        cameras.move(loaded, poses)
        if rig and lens and lens.camera:
            own, loaded.rig = loaded.camera, rig
            optics = {name: getattr(lens.camera, name) for name in _OPTICS}
            loaded.camera = own.replace(**optics, shutter=own.shutter or lens.camera.shutter)
        loaded.camera = cameras.fitted(loaded.camera, rate)
        return loaded

    if frames is None and output.suffix.lower() != ".mp4":
        _check_still(output, picture.transparent, spread)
        if fps and cameras.shutter_angle is None:
            message = f"{output} gets one picture, whatever --fps says; for a film, add --frames"
            warnings.warn(message, SkyvaleWarning, stacklevel=1)
        with signs_of_life(), working_ahead():
            loaded = load()
            _begin_tiles(loaded)
            with keeping(loaded.sources):
                check_writable(output)
                picture.renderer(adapter).render(loaded, time).save(output)
        return
    from skyvale.tools.film import check_film, save_film

    check_film(output, rate, picture.transparent)
    if frames is None and scene is None and not (poses or cameras.gait):
        raise SkyvaleError("a film of the valley needs --frames")
    with spread.arguments() as workers, progress_bar("frames") as progress:
        settings = picture.settings(adapter) | workers
        save_film(
            load(),
            output,
            frames,
            rate,
            start=time,
            crf=crf,
            progress=progress,
            **settings,
        )


def _begin_tiles(scene: Scene) -> None:
    from skyvale.render.grass.tiles import begin_tiles

    if scene.terrain or scene.grass:
        begin_tiles()


def _check_still(output: Path, transparent: bool, spread: WorkerOptions) -> None:
    from skyvale.formats.images.writing import LIGHT_SUFFIXES, PICTURE_SUFFIXES, check_alpha

    suffixes = PICTURE_SUFFIXES + LIGHT_SUFFIXES
    if output.suffix.lower() not in suffixes:
        raise SkyvaleError(f"cannot write {output}: it must end in {' '.join(suffixes)} or .mp4")
    check_alpha(output, transparent)
    if spread != WorkerOptions():
        raise SkyvaleError("--workers and --scheduler spread a film, which needs --frames")
    check_writable(output)
