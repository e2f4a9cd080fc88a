"""`valley()`: the land, and everything that stands on it."""

from __future__ import annotations

import math

from skyvale.errors import SkyvaleError
from skyvale.files import cached_arrays, code_digest
from skyvale.godot.materials import stock_material
from skyvale.landscape.forest import plant_forest
from skyvale.landscape.land import CENTRE, SIZES_M, generate_land
from skyvale.landscape.plan import Plan, plan_valley
from skyvale.scene.camera import Camera
from skyvale.scene.environment import Environment
from skyvale.scene.haze import Haze
from skyvale.scene.lake import Lake
from skyvale.scene.light import DirectionalLight
from skyvale.scene.scene import Scene
from skyvale.scene.settings import integer
from skyvale.scene.sky import Sky
from skyvale.scene.terrain import Terrain

_EYE_HEIGHT_M = 1.7
_PITCH = math.radians(3.5)
_BAYS_M = 220.0  # How far the shore may stray from the plan's oval.


def valley(seed: int = 0) -> Scene:
    """An alpine valley with a lake, meadows and forest, all made from `seed`.

    The lake's level is y = 0. The camera stands over x = z = 0 and looks north, along -Z.
    """
    try:
        seed = integer(0, 2**64 - 1)(seed)
    except ValueError as wanted:
        raise SkyvaleError(f"a valley's seed must be {wanted}, not {seed!r}") from None
    plan = plan_valley(seed)
    terrain = _terrain(seed, plan)
    eye = float(terrain.height_at(0, 0)) + _EYE_HEIGHT_M
    scene = Scene(camera=Camera((0, eye, 0), (0, eye + 100 * math.tan(_PITCH), -100), fov=40))
    scene.terrain = terrain
    scene.trees = plant_forest(terrain, scene.camera, seed, water_level=0, tree_line=580)
    scene.lake = Lake(level=0, centre=plan.lake_centre, radius=max(plan.lake_radii) + _BAYS_M)
    scene.lights.append(DirectionalLight((-0.87, 0.45, 0.2), 2.0, (1, 0.9, 0.76), 0.53))
    scene.environment = Environment(
        background="sky", sky=Sky(stock_material("procedural")), tonemap="agx", haze=Haze()
    )
    return scene


def _terrain(seed: int, plan: Plan) -> Terrain:
    code = code_digest(
        "landscape/*.wgsl", "landscape/land.py", "landscape/plan.py", "render/common/*noise.wgsl"
    )
    land = cached_arrays(("land", seed, code), lambda: generate_land(plan))
    terrain = None
    for level in reversed(range(len(SIZES_M))):
        covers = land[f"covers{level}"]
        terrain = Terrain(
            land[f"heights{level}"],
            size=(SIZES_M[level], SIZES_M[level]),
            centre=CENTRE,
            snow_line=plan.snow_line,
            rock_color=plan.rock_color,
            strata_dip=plan.dip,
            canopy=covers[..., 0],
            scree=covers[..., 1],
            wetness=covers[..., 2],
            surroundings=terrain,
        )
    assert terrain is not None
    return terrain
