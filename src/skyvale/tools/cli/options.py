"""The options that several subcommands share, and the scene and renderer that they describe."""

from __future__ import annotations

import contextlib
import datetime
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import Parameter, Token

from skyvale.core.errors import SkyvaleError

if TYPE_CHECKING:
    from skyvale.render.renderer import Renderer
    from skyvale.scene.scene import Scene


def _size(_: type, tokens: Sequence[Token]) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{1,9})\s*[xX×]\s*(\d{1,9})\s*", tokens[0].value)
    if match is None:
        raise ValueError("write it as WIDTHxHEIGHT, like 1920x1080")
    return int(match[1]), int(match[2])


def _degrees(_: type, tokens: Sequence[Token]) -> tuple[float, float]:
    try:
        latitude, longitude = map(float, tokens[0].value.split(","))
    except ValueError:
        raise ValueError("write it as LATITUDE,LONGITUDE in degrees, like 43.93,-113.63") from None
    return latitude, longitude


def _classes(_: type, tokens: Sequence[Token]) -> tuple[tuple[str, str], ...]:
    pairs = [pair.partition("=") for pair in tokens[0].value.split(",")]
    if not all(equals for _code, equals, _name in pairs):
        raise ValueError("write it as CODE=CLASS with commas between, like 5=forest,9=grass")
    return tuple((code.strip(), name.strip()) for code, _equals, name in pairs)


def _clock(_: type, tokens: Sequence[Token]) -> datetime.datetime:
    with contextlib.suppress(ValueError):
        if (when := datetime.datetime.fromisoformat(tokens[0].value.strip().upper())).tzinfo:
            return when
    raise ValueError("write a date, a time and its offset from UTC, like 2025-07-01T19:30-06:00")


Degrees = Annotated[
    tuple[float, float] | None,
    Parameter(
        converter=_degrees,
        n_tokens=1,
        accepts_keys=False,
        allow_leading_hyphen=True,
        metavar="LAT,LON",
    ),
]
Classes = Annotated[
    tuple[tuple[str, str], ...] | None,
    Parameter(converter=_classes, n_tokens=1, accepts_keys=False, metavar="CODE=CLASS,..."),
]
Size = Annotated[
    tuple[int, int],
    Parameter(
        converter=_size,
        n_tokens=1,
        accepts_keys=False,
        metavar="WxH",
        show_default=lambda size: "{}x{}".format(*size),
    ),
]


@Parameter(name="*", group="Scene")
@dataclass(frozen=True, kw_only=True)
class SceneOptions:
    """
    Parameters
    ----------
    sky
        A sky shader, .tres, .tscn or panorama image to put over the scene, and light it.
    land
        In place of a scene: valley, mountains, hills, plains, coast, dunes, canyon, or an
        elevation file.
    biome
        What grows on the land: alpine, temperate, boreal, steppe, desert or tropical.
    land_cover
        A raster of ESA WorldCover's codes, which decides what grows where.
    land_cover_classes
        What its codes mean if they are others, like 5=forest,9=grass.
    seed
        Which land of its kind to draw.
    at
        The latitude and longitude at which the camera stands, on a land from a map.
    date
        A day like 2025-10-15, which gives the season and the sun's path.
    latitude
        Degrees north for --date, if not those of the land or its biome. South is negative.
    when
        A time like 2025-07-01T19:30-06:00, which places the sun over a land from a map.
    hour
        Solar time, from 0 to 24, which places the sun and the moon.
    clouds
        The built-in sky's cloud cover, from 0 (clear) to 1 (overcast).
    weather
        clear, cloudy, overcast, fog, rain, storm or snow.
    set
        Give a uniform of the sky a value. It may be repeated.
    project
        The folder that res:// means and a scene may read, if not the nearest with a project.godot.
    """

    sky: Path | None = None
    land: str | None = None
    biome: str | None = None
    land_cover: Path | None = None
    land_cover_classes: Classes = None
    seed: int = 0
    at: Degrees = None
    date: str | None = None
    latitude: Annotated[float | None, Parameter(allow_leading_hyphen=True)] = None
    when: Annotated[datetime.datetime | None, Parameter(converter=_clock)] = None
    hour: float | None = None
    clouds: float | None = None
    weather: str | None = None
    set: Annotated[tuple[str, ...], Parameter(metavar="NAME=VALUE", show_default=False)] = ()
    project: Path | None = None

    def load(self, path: Path | None, adapter: AdapterOptions) -> Scene:
        """The scene in a file, or a land."""
        from skyvale.formats.assignments import apply_assignments
        from skyvale.formats.godot.loading import load_sky
        from skyvale.formats.opening import load_scene
        from skyvale.scene.keyframes import without_keys
        from skyvale.scene.sources import sources_of
        from skyvale.scene.weather import weather
        from skyvale.sky.almanac import set_clock, supply_sun
        from skyvale.sky.physical_sky import set_cloud_cover
        from skyvale.world.seasons import check_date, set_date, set_hour
        from skyvale.world.viewpoint import stand_at
        from skyvale.world.weather import set_weather

        for name in ("seed", "land", "biome", "land_cover", "land_cover_classes") if path else ():
            if getattr(self, name):
                raise SkyvaleError(
                    f"--{name.replace('_', '-')} chooses the land that is drawn without a scene. "
                    f"Put a sky over it with --sky, or give a .toml its {name} under [landscape]"
                )
        for name in ("hour", "date") if self.when else ():
            if getattr(self, name) is not None:
                raise SkyvaleError(f"give --{name} or --when, not both")
        check_date(self.date, self.latitude)
        if self.weather is not None:
            weather(self.weather)
        sky = self.sky and load_sky(self.sky, self.project)  # A fault shows before the slow part.
        scene = load_scene(path, self.project, **asdict(adapter)) if path else self._land(adapter)
        if path and self.at:
            stand_at(scene, *self.at)
        if sky:
            sky.apply_to(scene)
        if self.hour is not None:
            scene.hours = scene.hours and scene.hours.replace(start=self.hour, end=None)
            set_hour(scene, self.hour)
        if self.date is not None and (path or sky):
            set_date(scene, self.date, self.hour, self.latitude)
            scene.keyframes = without_keys(scene.keyframes, "date")
        if self.when:
            scene.hours = None
            supply_sun(scene)
            set_clock(scene, self.when, *self.at or ())
        if self.weather is not None:
            set_weather(scene, self.weather)
            scene.keyframes = without_keys(scene.keyframes, "weather")
        if self.clouds is not None:
            set_cloud_cover(scene, self.clouds)
            scene.keyframes = without_keys(scene.keyframes, "sky.cloud_cover")
        shown = scene.environment.sky
        for assignment in self.set:
            apply_assignments(shown.material if shown else None, [assignment], self.project)
            name = assignment.partition("=")[0].strip()
            scene.keyframes = without_keys(scene.keyframes, f"sky.{name}")
            scene.sources += sources_of(shown)  # A later one may replace this texture.
        return scene

    def _land(self, adapter: AdapterOptions) -> Scene:
        from skyvale.scene.terrain import Terrain
        from skyvale.world.landscape import landscape

        name = "valley" if self.land is None else self.land
        return landscape(
            Terrain.from_file(name) if Path(name).suffix else name,
            self.seed,
            biome=self.biome,
            land_cover=self.land_cover,
            land_cover_classes=dict(self.land_cover_classes or ()) or None,
            at=self.at,
            date=self.date,
            latitude=self.latitude,
            hour=self.hour,
            when=self.when,
            **asdict(adapter),
        )


@Parameter(name="*", group="Adapter")
@dataclass(frozen=True, kw_only=True)
class AdapterOptions:
    """
    Parameters
    ----------
    backend
        By default a GPU is preferred, and then Vulkan.
    adapter
        An index from skyvale info, or a part of a name.
    """

    backend: Literal["vulkan", "metal", "d3d12", "gl"] | None = None
    adapter: str | None = None


@Parameter(name="*", group="Picture")
@dataclass(frozen=True, kw_only=True)
class PictureOptions:
    """
    Parameters
    ----------
    size
        Width and height in pixels.
    quality
        Density and distance, traded for time.
    aa
        Anti-aliasing.
    supersample
        How many times each pixel is drawn, for stills.
    render_scale
        Below 1, fewer pixels are drawn, and enlarged.
    transparent
        Leave the background clear.
    debug
        Paint the wind's gusts on everything.
    """

    size: Size = (1920, 1080)
    quality: Literal["low", "medium", "high"] = "medium"
    aa: Literal["none", "fxaa", "msaa4", "temporal"] = "fxaa"
    supersample: int = 1
    render_scale: float = 1.0
    transparent: bool = False
    debug: Literal["wind"] | None = None

    def settings(self, adapter: AdapterOptions) -> dict[str, Any]:
        """The arguments of a `Renderer`."""
        settings = asdict(self) | asdict(adapter)
        settings["antialiasing"] = settings.pop("aa")
        return settings

    def renderer(self, adapter: AdapterOptions, **more: Any) -> Renderer:
        from skyvale.render.renderer import Renderer

        return Renderer(**self.settings(adapter), **more)
