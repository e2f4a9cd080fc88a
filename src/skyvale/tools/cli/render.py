"""`skyvale render`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from skyvale.core.errors import SkyvaleError
from skyvale.core.files import check_writable, keeping
from skyvale.tools.cli.batch import WorkerOptions, progress_bar
from skyvale.tools.cli.options import AdapterOptions, PictureOptions, SceneOptions

_FILM = Parameter(group="Film")


def render(
    scene: Path | None = None,
    /,
    *,
    output: Annotated[Path, Parameter(alias="-o")],
    time: float = 0.0,
    frames: Annotated[int | None, _FILM, Parameter(validator=validators.Number(gte=1))] = None,
    fps: Annotated[float, _FILM, Parameter(validator=validators.Number(gt=0))] = 60.0,
    crf: Annotated[float, _FILM, Parameter(validator=validators.Number(gte=1, lte=51))] = 18.0,
    contents: SceneOptions = SceneOptions(),
    picture: PictureOptions = PictureOptions(),
    adapter: AdapterOptions = AdapterOptions(),
    spread: WorkerOptions = WorkerOptions(),
) -> None:
    """Draw a picture or a film of the valley, a sky or a scene.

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
        this an .mp4 lasts until the scene's camera path and hours end.
    fps
        Frames in each second.
    crf
        An MP4's quality, from 1, the best and largest, to 51.
    """
    if frames is None and output.suffix.lower() != ".mp4":
        _check_still(output, picture.transparent, spread)
        loaded = contents.load(scene, adapter)
        with keeping(loaded.sources):
            check_writable(output)
            picture.renderer(adapter).render(loaded, time).save(output)
        return
    from skyvale.tools.film import check_film, save_film

    check_film(output, fps, picture.transparent)
    if frames is None and scene is None:
        raise SkyvaleError("a film of the valley needs --frames")
    with spread.arguments() as workers, progress_bar("frames") as progress:
        settings = picture.settings(adapter) | workers
        save_film(
            contents.load(scene, adapter),
            output,
            frames,
            fps,
            start=time,
            crf=crf,
            progress=progress,
            **settings,
        )


def _check_still(output: Path, transparent: bool, spread: WorkerOptions) -> None:
    from skyvale.formats.images.writing import LIGHT_SUFFIXES, PICTURE_SUFFIXES, check_alpha

    suffixes = PICTURE_SUFFIXES + LIGHT_SUFFIXES
    if output.suffix.lower() not in suffixes:
        raise SkyvaleError(f"cannot write {output}: it must end in {' '.join(suffixes)} or .mp4")
    check_alpha(output, transparent)
    if spread != WorkerOptions():
        raise SkyvaleError("--workers and --scheduler spread a film, which needs --frames")
    check_writable(output)
