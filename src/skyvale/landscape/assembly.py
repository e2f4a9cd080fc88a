"""`valley()`: the land, and everything that stands on it."""

from __future__ import annotations

import contextlib
import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from skyvale.cache import cached_arrays, code_digest
from skyvale.errors import SkyvaleError
from skyvale.gpu import Gpu, open_gpu
from skyvale.gpu.adapters import choose_adapter
from skyvale.landscape.forest import plant_forest
from skyvale.landscape.land import CENTRE, SIZES_M, generate_land
from skyvale.landscape.plan import Plan, plan_valley
from skyvale.scene.camera import Camera
from skyvale.scene.environment import Environment
from skyvale.scene.grass import Grass
from skyvale.scene.haze import Haze
from skyvale.scene.lake import Lake
from skyvale.scene.recipes import keeps_recipe
from skyvale.scene.scene import Scene
from skyvale.scene.settings import Array, checked_argument, integer
from skyvale.scene.terrain import Terrain
from skyvale.skies.almanac import set_time_of_day
from skyvale.skies.physical_sky import DEFAULT_CLOUD_COVER, physical_sky

_EYE_HEIGHT_M = 1.7
_PITCH = math.radians(3.5)
_HOUR = 16.25  # The sun is 27° high, and shines up the western side valley.
_BAYS_M = 220.0  # How far the shore may stray from the plan's oval.


@keeps_recipe
def valley(
    seed: int = 0,
    *,
    hour: float | None = None,
    cloud_cover: float | None = None,
    backend: str | None = None,
    adapter: int | str | None = None,
) -> Scene:
    """An alpine valley with a lake, meadows and forest, all made from `seed`.

    The origin lies on the meadow above the lake. The camera stands there, and looks north along -Z.
    `hour` is as for `set_time_of_day`, and by default a quarter past four. `cloud_cover` runs from
    0, clear, to 1, overcast, and by default shades a quarter of the ground. The land is
    generated on the adapter that `backend` and `adapter` choose, as for a `Renderer`.
    """
    seed = checked_argument("a valley's seed", integer(0, 2**64 - 1), seed)
    scene = _under_sky(seed, hour, cloud_cover)
    plan = plan_valley(seed)
    terrain, level = _terrain(_land_maker(backend, adapter), seed, plan)
    scene.camera = Camera(
        (0, _EYE_HEIGHT_M, 0), (0, _EYE_HEIGHT_M + 100 * math.tan(_PITCH), -100), fov=40
    )
    scene.environment.haze = Haze(base_height=level)
    scene.terrain = terrain
    scene.grass = Grass(seed=seed ^ 10)  # Seed 0 gets tussocks and daisies in front.
    scene.trees = plant_forest(
        terrain, scene.camera, seed, water_level=level, tree_line=level + 580, mixture=plan.mixture
    )
    scene.lake = Lake(level, centre=plan.lake_centre, radius=max(plan.lake.radii) + _BAYS_M)
    return scene


def _under_sky(seed: int, hour: float | None, cloud_cover: float | None) -> Scene:
    """An empty scene whose origin is in the sun, or the moonlight, at time 0."""
    sky = physical_sky(DEFAULT_CLOUD_COVER if cloud_cover is None else cloud_cover, seed=seed)
    scene = Scene(
        environment=Environment(
            sky=sky,
            tonemap="aces",
            white=2.0,
            auto_exposure=True,
            bloom=0.03,
            ambient_occlusion=True,
        )
    )
    set_time_of_day(scene, _HOUR if hour is None else hour)
    highest = max(scene.lights, key=lambda light: light.direction[1] * bool(light.energy))
    assert sky.material is not None
    sky.material.set_shader_parameter("cloud_gap", highest.direction)
    return scene


def _land_maker(backend: str | None, adapter: int | str | None) -> Gpu:
    """The chosen adapter, through its Vulkan driver if it has one that opens.

    The forest follows the land's last bits, which OpenGL rounds differently, and a change of back
    end should not move the trees.
    """
    chosen = choose_adapter(backend, adapter)
    if chosen.backend == "gl":
        with contextlib.suppress(SkyvaleError):
            return open_gpu("vulkan", chosen.name)
    return open_gpu(adapter=chosen.index)


def _terrain(gpu: Gpu, seed: int, plan: Plan) -> tuple[Terrain, float]:
    """The land, lowered until the origin lies on it, and the height of the lake."""
    code = code_digest(
        "landscape/*.wgsl",
        "landscape/land.py",
        "landscape/plan.py",
        "landscape/forms.py",
        "render/common/*noise.wgsl",
    )
    maker = str(gpu.adapter), gpu.adapter.driver  # Each rounds in its own way.
    land = cached_arrays(("land", seed, code, maker), lambda: generate_land(gpu, plan))
    lake_level = -_height_at_origin(land["heights0"])

    def square(level: int) -> Terrain:
        heights, covers = land[f"heights{level}"], land[f"covers{level}"]
        return Terrain(
            np.add(heights, lake_level, out=heights),
            size=(SIZES_M[level], SIZES_M[level]),
            centre=CENTRE,
            canopy=covers[..., 0],
            scree=covers[..., 1],
            wetness=covers[..., 2],
        )

    with ThreadPoolExecutor() as pool:  # The time goes on copies, which run side by side.
        near, middle, far = pool.map(square, range(len(SIZES_M)))
    near.snow_line = plan.snow_line + lake_level
    near.rock_color, near.strata_dip = plan.rock.color, plan.dip
    near.surroundings, middle.surroundings = middle, far
    return near, lake_level


def _height_at_origin(heights: Array) -> float:
    spacing = SIZES_M[0] / (len(heights) - 1)
    x, z = ((SIZES_M[0] / 2 - centre) / spacing for centre in CENTRE)
    cell = Terrain(
        heights[int(z) : int(z) + 2, int(x) : int(x) + 2], size=(1, 1), centre=(0.5, 0.5)
    )
    return float(cell.height_at(x % 1, z % 1))
