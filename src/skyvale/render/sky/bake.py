"""Drawing a sky as a panorama, as the faces of a cube, or as prefiltered levels."""

from __future__ import annotations

import contextlib
import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.core.rotations import euler_basis
from skyvale.core.settings import (
    Arguments,
    Array,
    flag,
    integer,
    number,
    one_of,
    setting,
)
from skyvale.gpu import Buffer, Commands, Gpu, Readback, Scope, Texture
from skyvale.gpu.scratch import Scratch
from skyvale.render.frame import Check
from skyvale.render.frame.options import Quality
from skyvale.render.sky.canvas import (
    Canvas,
    Columns,
    as_columns,
    canvas_uniform,
    screen_effects,
    suns_to_hide,
)
from skyvale.render.sky.inputs import Inputs
from skyvale.render.sky.materials import Materials
from skyvale.render.sky.nans import Place
from skyvale.render.sky.paint import LoopGuard
from skyvale.render.sky.radiance import LightingMap, ShaderMap, Subject, map_size
from skyvale.scene.environment import Environment
from skyvale.scene.scene import Scene
from skyvale.sky.physical_sky import draws_discs, without_own_discs

SkyPass = Literal["cubemap", "background", "scene"]

# Each face's directions to the right, downwards and ahead (Vulkan specification, "Cube Map Face
# Selection"), which is also how a samplerCube reads a `Texture`.
_FACES = np.array(
    [
        [(0, 0, -1), (0, -1, 0), (1, 0, 0)],
        [(0, 0, 1), (0, -1, 0), (-1, 0, 0)],
        [(1, 0, 0), (0, 0, 1), (0, 1, 0)],
        [(1, 0, 0), (0, 0, -1), (0, -1, 0)],
        [(1, 0, 0), (0, -1, 0), (0, 0, 1)],
        [(-1, 0, 0), (0, -1, 0), (0, 0, -1)],
    ]
)
_UV_TO_FACE = np.array([(2, 0, -1), (0, 2, -1), (0, 0, 1)])
_EXPORT = "render/sky/export.wgsl"
_TILE_TEXELS = 1 << 18
_TILE_WIDTH = 2048
_SMALLEST_LEVEL = 16
_HARMONICS_SIDE = 128
_SUNNY_MAP_SIZE = 512  # In a smaller map, the texels' own blur shows in a sun's first highlight.


@dataclass(eq=False)
class Bake(Arguments):
    """The settings of a `Baker`, which describes them."""

    sky_pass: SkyPass = setting(one_of(*get_args(SkyPass)), "cubemap")
    supersample: int = setting(integer(1, 16), 1)
    space: Literal["sky", "world"] = setting(one_of("sky", "world"), "sky")
    turn: float = setting(number(), 0.0)
    with_suns: bool = setting(flag, True)
    quality: Quality = setting(one_of(*get_args(Quality)), "medium")

    def to_bake(self, environment: Environment) -> Array:
        """The matrix from the world's directions to the bake's."""
        turn = euler_basis((0.0, math.radians(self.turn), 0.0))
        is_world = self.space == "world" or self.sky_pass == "scene"
        return turn if is_world else turn @ environment.sky_basis().T


@dataclass(frozen=True)
class Prefiltered:
    """A sky as image-based lighting takes it.

    Attributes:
        levels: Cubes of 6 × side × side × 3 floats, each with half the side of the one before.
        roughness: That of each level, evenly from 0 to 1. GGX's alpha is its square.
        harmonics: The 9 × 3 coefficients of the sky's radiance, in bands 0 to 2.
    """

    levels: tuple[Array, ...]
    roughness: tuple[float, ...]
    harmonics: Array


class _Tile(Canvas):
    format = "rgba32uint"
    _turn = 0  # Two full-size images take turns.

    def image(self, scale: int = 1) -> Texture:
        return self.scratch.texture((scale, scale == 1 and self._turn), self.size, self.format)

    def swap(self) -> Texture:
        """Set the full-size image aside, so that the next sample can read it."""
        last, self._turn = self.image(), 1 - self._turn
        return last


@dataclass(frozen=True)
class _Shot:
    """A scene's sky at one time. `turn` takes the bake's directions to the sky's."""

    environment: Environment
    subject: Subject
    turn: Array
    cubemap: bool
    scope: Scope
    checks: list[Check]

    def face_rays(self, index: int) -> Columns:
        return as_columns(self.turn @ _FACES[index].T @ _UV_TO_FACE)


class SkyBaker:
    """The sky's passes of a `Baker`. It takes scenes as they are at the time."""

    def __init__(self, gpu: Gpu, settings: Bake) -> None:
        self._gpu, self.settings = gpu, settings
        with gpu.working():
            self._start_afresh()

    def panorama_strips(self, scene: Scene, size: tuple[int, int], time: float) -> Iterator[Array]:
        return self._strips(self._shot(scene, time), size, None, self.settings.supersample)

    def cube(self, scene: Scene, side: int, time: float) -> Array:
        return self._cube(self._shot(scene, time), side, self.settings.supersample)

    def prefiltered(self, scene: Scene, side: int, time: float) -> Prefiltered:
        shot = self._shot(scene, time)
        count = max((side // _SMALLEST_LEVEL).bit_length(), 4)
        roughness = tuple(level / (count - 1) for level in range(count))
        with self._recording():
            alphas = tuple(value**2 for value in roughness[1:])
            least = _SUNNY_MAP_SIZE if shot.subject.paint.sun_width else _HARMONICS_SIDE
            lighting = LightingMap(self._gpu, max(side, least), fast=False, alphas=alphas)
            lighting.update(self._guard, shot.subject)
            shot.checks.extend(lighting.checks)
            atlas, reads = lighting.filter.levels, []
            faces = [shot.face_rays(index) for index in range(6)]
            for level, place in enumerate(atlas.places()[1:], 1):
                threads = side >> level, side >> level, 6
                exported = {"faces": faces, "place": place, "side": threads[0]}
                reads.append(self._export("read_faces", threads, atlas.texture, exported=exported))
            reduced = next(r for r in lighting.filter.reductions if r.width < 2 * _HARMONICS_SIDE)
            turn = {"to_map": as_columns(shot.turn)}
            reads.append(self._export("project_harmonics", (9,), reduced, harmonics_turn=turn))
        gain = np.float32(lighting.unit * shot.environment.background_scale)
        *levels, harmonics = (read.get()[..., :3] * gain for read in reads)
        # Level 0 is drawn afresh, with enough samples to see every pixel of a photograph.
        samples = min(math.ceil(shot.subject.paint.sun_width / (2 * side)), 8)
        sharp = self._cube(shot, side, max(samples, self.settings.supersample))
        return Prefiltered((sharp, *levels), roughness, harmonics)

    def _start_afresh(self) -> None:
        self._commands = Commands(self._gpu)
        self._guard, self._materials = LoopGuard(self._commands), Materials(self._gpu)

    @contextlib.contextmanager
    def _recording(self) -> Iterator[None]:
        with self._gpu.working():
            try:
                yield
                self._commands.submit()
            except BaseException:
                self._start_afresh()  # What was recorded never runs.
                raise

    def _shot(self, scene: Scene, time: float) -> _Shot:
        scene = scene if self.settings.with_suns else without_own_discs(scene)
        inputs = Inputs.of(scene, time, scene.camera.position)
        environment, sky = scene.environment.replace(), scene.environment.sky
        if sky is None or sky.material is None:
            raise SkyvaleError("the scene has no sky to bake")
        cubemap = self.settings.sky_pass == "cubemap"
        scope = Scope(SKY_CUBEMAP=cubemap, RADIANCE_SIZE=map_size(sky), sky_inputs=inputs.uniform)
        with self._recording():
            self._guard.nans.watch(sky.material.shader.program)
            ready = self._materials.ready(self._guard, sky.material, inputs)
            paint, checks, hides = ready.paint, ready.checks, not self.settings.with_suns
            suns = suns_to_hide(paint, inputs, environment.sky_rotation)
            suns = suns if hides and draws_discs(sky.material) else ()
            subject = Subject.of(environment, ready, inputs, suns)
            if not cubemap:
                scope |= screen_effects(paint, environment)
            if not cubemap and "RADIANCE" in paint.program.builtins:
                seen = ShaderMap(self._gpu, map_size(sky))
                seen.update(self._guard, subject, environment.background_scale, dither=0.0)
                scope, checks = scope | seen.scope, checks + seen.checks
        turn = environment.sky_basis().T @ self.settings.to_bake(environment).T
        scope |= Scope(HIDDEN_SUNS=len(suns))
        return _Shot(environment, subject, turn, cubemap, scope, checks)

    def _export(
        self, entry: str, threads: tuple[int, ...], source: Texture, **own: Any
    ) -> Readback:
        gpu = self._gpu
        colors = Buffer(gpu, 16 * math.prod(threads))
        own |= {"sky_map": source, "linear_clamp": gpu.sampler(), "colors_out": colors}
        self._commands.dispatch(gpu.kernel(_EXPORT, entry), threads, own)
        return self._commands.read(colors, (*reversed(threads), 4), np.float32)

    def _cube(self, shot: _Shot, side: int, samples: int) -> Array:
        faces = np.empty((6, side, side, 3), np.float32)
        for index, face in enumerate(faces):
            joined(self._strips(shot, (side, side), index, samples), face)
        return faces

    def _strips(
        self, shot: _Shot, size: tuple[int, int], face: int | None, samples: int
    ) -> Iterator[Array]:
        width, height = size
        across = _even_part(width, _TILE_WIDTH)
        down = _even_part(height, _TILE_TEXELS // across)
        tile = _Tile(Scratch(self._gpu), "render/sky/bake.wgsl", (across, down), Place.BAKE)
        for top in range(0, height, down):
            strip = np.empty((min(down, height - top), width, 3), np.float32)
            lefts = range(0, width, across)
            reads = [self._draw(shot, tile, (left, top), size, face, samples) for left in lefts]
            if top + down >= height and face in (None, len(_FACES) - 1):  # The bake's last strip.
                shot.checks.append(self._nan_check(shot))
            for left, read in zip(lefts, reads, strict=True):
                part = strip[:, left : left + across]
                texels = read.get().view(np.float32)[: len(part), : part.shape[1]]
                for channel in range(3):  # Faster than one copy over so short an axis.
                    part[..., channel] = texels[..., channel]
            while shot.checks:
                shot.checks.pop()()
            yield strip

    def _nan_check(self, shot: _Shot) -> Check:
        nans = self._guard.nans
        with self._recording():
            counts = self._commands.read(nans.buffer, (nans.buffer.size,), np.uint8)
        return nans.check(shot.subject.paint.program, lambda: counts.get().tobytes())

    def _draw(
        self,
        shot: _Shot,
        tile: _Tile,
        corner: tuple[int, int],
        size: tuple[int, int],
        face: int | None,
        samples: int,
    ) -> Readback:
        commands, environment = self._commands, shot.environment
        paint, inputs = shot.subject.paint, shot.subject.inputs
        scope = shot.scope | Scope(BAKE_PANORAMA=face is None, BAKE_AVERAGES=samples > 1)
        passes = paint.passes(inputs, cubemap=shot.cubemap)
        rays = as_columns(shot.turn) if face is None else shot.face_rays(face)
        for count, cell in enumerate(itertools.product(range(samples), repeat=2), 1):
            with self._recording():
                spot = np.add(corner, np.add(cell, 0.5) / samples)
                own = Scope(
                    sky_canvas=canvas_uniform(
                        environment.background_scale,
                        rays=rays,
                        suns=shot.subject.suns,
                        environment=environment,
                    ),
                    bake_tile={"corner": spot, "picture": size, "share": 1 / count},
                    samples_so_far=tile.swap(),
                )
                shading = self._guard.shading(paint, passes)
                shot.checks.extend(tile.draw(commands, shading, scope | own))
        with self._recording():
            return commands.read_texture(tile.image())


def joined(strips: Iterator[Array], whole: Array) -> Array:
    top = 0
    for strip in strips:
        whole[top : top + len(strip)] = strip
        top += len(strip)
    return whole


def _even_part(length: int, most: int) -> int:
    """The even size of the fewest equal parts, of about `most` at the most, that cover `length`."""
    parts = -(-length // most)
    return 2 * -(-length // (2 * parts))
