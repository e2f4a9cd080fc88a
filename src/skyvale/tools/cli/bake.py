"""`skyvale bake`."""

from __future__ import annotations

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import Parameter, validators

from skyvale.core.errors import SkyvaleError
from skyvale.tools.cli.batch import signs_of_life
from skyvale.tools.cli.options import AdapterOptions, SceneOptions, Size

if TYPE_CHECKING:
    from skyvale.scene.light import DirectionalLight

_USUAL_CUBE = 1024
_OTHER_FILES = (".dds", ".ktx", ".jpg", ".jpeg", ".webp", ".tif", ".tiff")  # No folder is meant.


def bake(
    scene: Path | None = None,
    /,
    *,
    output: Annotated[Path, Parameter(alias="-o")],
    size: Size = (4096, 2048),
    cube: int | None = None,
    prefilter: int | None = None,
    format: Literal["exr", "hdr", "png"] = "exr",
    sky_pass: Annotated[
        Literal["cubemap", "background", "scene"] | None, Parameter(name="--pass")
    ] = None,
    sun: Path | None = None,
    half: bool = False,
    turn: Annotated[float, Parameter(allow_leading_hyphen=True)] = 0.0,
    quality: Literal["low", "medium", "high"] = "medium",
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
    """Turn a sky or a whole scene into an HDRI, a cube or prefiltered lighting.

    Parameters
    ----------
    scene
        A .toml, a .tscn, a .tres, a sky shader or a panorama image. Without one or --land, the
        valley's sky.
    output
        A panorama as .exr, .hdr or .png; spherical harmonics as .json; a cube as .ktx2; or a
        folder for its faces.
    size
        The panorama's width and height, up to 16384x8192.
    cube
        Write six faces with this side instead. In one picture, they lie above each other.
    prefilter
        Write cubes for rising roughness from this side down, and spherical harmonics, instead.
    format
        That of the faces in a folder.
    sky_pass
        The sky that lights the world; the one that the screen shows; or all that lights the
        camera's place, with the suns at their true energy. By default that is scene where there
        is a land, and cubemap for a sky alone.
    sun
        Leave the suns out of the picture, and write them to this .json as lamps.
    half
        Half floats in an .exr or a .ktx2. A sun that is too bright for them is widened.
    turn
        Degrees to turn everything about the vertical, anticlockwise as seen from above.
    quality
        Density and distance in the scene pass, traded for time.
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
    from skyvale.core.files import check_sequence, check_writable, keeping, numbered
    from skyvale.formats.images import environment_maps
    from skyvale.formats.images.light import save_strips
    from skyvale.render.baker import Baker
    from skyvale.render.frame.lights import has_ground
    from skyvale.scene.motion import Hours

    if output.suffix.lower() == environment_maps.KTX_SUFFIX and cube is None and prefilter is None:
        cube = _USUAL_CUBE
    _check_output(output, cube, prefilter)
    _check_extras(output, format, half, sun)
    if until_hour is not None and (contents.hour is None or frames is None):
        raise SkyvaleError("--until-hour needs --hour and --frames")
    loaded = contents.load(scene, adapter)
    names_land = scene or contents.land or contents.biome or contents.land_cover
    baker = Baker(
        adapter.backend,
        adapter.adapter,
        sky_pass=sky_pass or ("scene" if names_land and has_ground(loaded) else "cubemap"),
        supersample=supersample,
        space=space,
        turn=turn,
        with_suns=sun is None,
        quality=quality,
    )

    def write(path: Path, moment: float) -> None:
        if cube is not None:
            environment_maps.save_cube(path, baker.cube(loaded, cube, moment), f".{format}", half)
        elif prefilter is not None:
            chain = baker.prefiltered(loaded, prefilter, moment)
            environment_maps.save_prefiltered(
                path, chain.levels, chain.roughness, chain.harmonics, f".{format}", half
            )
        elif path.suffix.lower() == ".json":
            environment_maps.save_harmonics(path, baker.prefiltered(loaded, 32, moment).harmonics)
        else:
            save_strips(path, size, baker.panorama_strips(loaded, size, moment), half)

    with keeping(loaded.sources), signs_of_life():
        if frames and cube is None and prefilter is None:
            check_sequence(output, frames)
        if sun and frames:
            check_sequence(sun, frames)
        elif sun:
            check_writable(sun)
        for index in range(frames or 1):
            if index and frames and until_hour is not None and contents.hour is not None:
                hour = Hours(contents.hour, until_hour, seconds=frames - 1).at(index) % 24
                loaded.hours = (loaded.hours or Hours(hour)).replace(start=hour)
            write(numbered(output, index, frames) if frames else output, time + index / fps)
            if sun:
                lamps = [_lamp(each) for each in baker.suns(loaded, time + index / fps)]
                environment_maps.save_suns(numbered(sun, index, frames) if frames else sun, lamps)


def _lamp(sun: DirectionalLight) -> dict[str, Any]:
    from skyvale.sky.almanac import angles_of

    elevation, bearing = angles_of(sun.unit_direction)
    return {
        "direction": sun.unit_direction,
        "elevation": elevation,
        "bearing": bearing,
        "color": sun.color,
        "energy": sun.energy,
        "irradiance": math.pi * sun.energy,
        "angular_diameter": sun.angular_diameter,
    }


def _check_output(output: Path, cube: int | None, prefilter: int | None) -> None:
    from skyvale.formats.images.light import FLOAT_SUFFIXES

    if cube is not None and prefilter is not None:
        raise SkyvaleError("--prefilter writes cubes too, so leave out --cube")
    suffix = output.suffix.lower()
    if cube is None and prefilter is None:
        fits = suffix in (*FLOAT_SUFFIXES, ".json")
    else:
        fits = suffix not in (".json", *_OTHER_FILES, *(FLOAT_SUFFIXES if cube is None else ()))
    if not fits:
        raise SkyvaleError(
            f"cannot write {output}: a panorama is one of {' '.join(FLOAT_SUFFIXES)}, as a --cube "
            "may be; harmonics are .json; and --cube and --prefilter fill a folder or a .ktx2"
        )


def _check_extras(output: Path, format: str, half: bool, sun: Path | None) -> None:
    suffix = output.suffix.lower()
    is_folder = suffix not in (".exr", ".ktx2", ".hdr", ".png", ".json")
    if half and (f".{format}" if is_folder else suffix) not in (".exr", ".ktx2"):
        raise SkyvaleError("only an .exr or a .ktx2 holds half floats, so leave out --half")
    if sun and (sun.suffix.lower() != ".json" or sun.resolve() == output.resolve()):
        raise SkyvaleError(f"cannot write {sun}: --sun needs a .json file of its own")
