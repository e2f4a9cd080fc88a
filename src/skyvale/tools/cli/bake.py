"""`skyvale bake`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter, validators

from skyvale.core.errors import SkyvaleError
from skyvale.tools.cli.options import AdapterOptions, SceneOptions, Size


def bake(
    scene: Path | None = None,
    /,
    *,
    output: Annotated[Path, Parameter(alias="-o")],
    size: Size = (4096, 2048),
    cube: int | None = None,
    prefilter: int | None = None,
    format: Literal["exr", "hdr", "png"] = "exr",
    sky_pass: Annotated[Literal["cubemap", "background"], Parameter(name="--pass")] = "cubemap",
    supersample: int = 1,
    space: Literal["world", "sky"] = "world",
    time: float = 0.0,
    frames: Annotated[int | None, Parameter(validator=validators.Number(gte=1))] = None,
    fps: Annotated[float, Parameter(validator=validators.Number(gt=0))] = 60.0,
    until_hour: Annotated[
        float | None, Parameter(validator=validators.Number(gte=0, lte=24))
    ] = None,
    contents: SceneOptions = SceneOptions(),
    adapter: AdapterOptions = AdapterOptions(),
) -> None:
    """Turn a sky into an HDRI, a cube or prefiltered lighting.

    Parameters
    ----------
    scene
        A .tscn, a .tres, a sky shader or a panorama image. Without one, the valley's sky.
    output
        A panorama as .exr, .hdr or .png; spherical harmonics as .json; or a folder for faces.
    size
        The panorama's width and height, up to 16384x8192.
    cube
        Write six faces with this side instead.
    prefilter
        Write cubes for rising roughness from this side down, and spherical harmonics, instead.
    format
        That of the faces.
    sky_pass
        The sky that lights the world, or the one that the screen shows.
    supersample
        Samples along each side of a pixel, up to 16. Stars need a few.
    space
        Whether the sky is turned as the scene shows it, or its sky_rotation is left out.
    time
        The moment to bake, in seconds.
    frames
        Bake a sequence from that moment on. Each output's name gets the frame's number.
    fps
        Frames in each second of the sequence.
    until_hour
        Move the sun evenly from --hour to this hour over the sequence, past midnight if need be.
    """
    from skyvale.core.files import check_sequence, keeping, numbered
    from skyvale.formats.images import environment_maps
    from skyvale.formats.images.light import save_strips
    from skyvale.render.sky.bake import Baker
    from skyvale.scene.motion import Hours

    _check_output(output, cube, prefilter)
    if until_hour is not None and (contents.hour is None or frames is None):
        raise SkyvaleError("--until-hour needs --hour and --frames")
    loaded = contents.load(scene, adapter)
    baker = Baker(
        adapter.backend, adapter.adapter, sky_pass=sky_pass, supersample=supersample, space=space
    )

    def write(path: Path, moment: float) -> None:
        if cube is not None:
            environment_maps.save_cube(path, baker.cube(loaded, cube, moment), f".{format}")
        elif prefilter is not None:
            chain = baker.prefiltered(loaded, prefilter, moment)
            environment_maps.save_prefiltered(
                path, chain.levels, chain.roughness, chain.harmonics, f".{format}"
            )
        elif path.suffix.lower() == ".json":
            environment_maps.save_harmonics(path, baker.prefiltered(loaded, 32, moment).harmonics)
        else:
            save_strips(path, size, baker.panorama_strips(loaded, size, moment))

    with keeping(loaded.sources):
        if frames and cube is None and prefilter is None:
            check_sequence(output, frames)
        for index in range(frames or 1):
            if index and frames and until_hour is not None and contents.hour is not None:
                hour = Hours(contents.hour, until_hour, seconds=frames - 1).at(index) % 24
                loaded.hours = (loaded.hours or Hours(hour)).replace(start=hour)
            write(numbered(output, index, frames) if frames else output, time + index / fps)


def _check_output(output: Path, cube: int | None, prefilter: int | None) -> None:
    from skyvale.formats.images.light import FLOAT_SUFFIXES

    if cube is not None and prefilter is not None:
        raise SkyvaleError("--prefilter writes cubes too, so leave out --cube")
    is_file = output.suffix.lower() in (*FLOAT_SUFFIXES, ".json")
    if is_file != (cube is None and prefilter is None):
        raise SkyvaleError(
            f"cannot write {output}: a panorama is one of {' '.join(FLOAT_SUFFIXES)}, harmonics "
            "are .json, and --cube and --prefilter fill a folder"
        )
