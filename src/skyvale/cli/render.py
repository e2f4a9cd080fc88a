"""`skyvale render`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from skyvale.cli.options import AdapterOptions, PictureOptions, SceneOptions


def render(
    scene: Path | None = None,
    /,
    *,
    output: Annotated[Path, Parameter(alias="-o")],
    time: float = 0.0,
    contents: SceneOptions = SceneOptions(),
    picture: PictureOptions = PictureOptions(),
    adapter: AdapterOptions = AdapterOptions(),
) -> None:
    """Draw a picture of the valley, a sky or a scene.

    Parameters
    ----------
    scene
        A .tscn, a .tres, a sky shader or a panorama image. Without one, the valley.
    output
        The file to write: .png, .jpg or .webp, or linear light as .exr or .hdr.
    time
        The moment to draw, in seconds.
    """
    loaded = contents.load(scene)
    picture.renderer(adapter).render(loaded, time).save(output)
