"""Small scenes whose answers are known, to try an adapter that nobody has tested."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from skyvale.core.errors import SkyvaleError, printable
from skyvale.gpu.adapters import Adapter
from skyvale.render.renderer import Renderer
from skyvale.scene.camera import Camera
from skyvale.scene.light import DirectionalLight, PointLight
from skyvale.scene.mesh import Material, Mesh
from skyvale.scene.scene import Scene
from skyvale.scene.sky import Shader, ShaderMaterial, Sky

_SIDE = 33  # Pixels. It is odd, so that one lies on the axis.
_MIDDLE = _SIDE // 2
_DEPTH = 4.0  # Metres to the wall.
_TOLERANCE = 0.02  # Of light near 1, and of metres. Pictures are stored as 16-bit floats.

Answers = tuple[ArrayLike, ArrayLike]  # What was drawn, and what is right.


class Result(NamedTuple):
    name: str
    seconds: float
    fault: str | None


def _wall(half: float = 20.0, depth: float = _DEPTH, x: float = 0.0) -> Mesh:
    """White and matte. It faces the empty scene's camera."""
    corners = [(x + across, up, -depth) for up in (half, -half) for across in (-half, half)]
    faces = np.array([(0, 1, 2), (2, 1, 3)])
    return Mesh(np.array(corners), faces, Material(albedo=(1, 1, 1), specular=0.0))


def _under(body: str) -> Scene:
    scene = Scene()
    shader = Shader(f"shader_type sky; void sky() {{ {body} }}")
    scene.environment.sky = Sky(ShaderMaterial(shader))
    return scene


def _sky_shader(renderer: Renderer) -> Answers:
    scene = _under("COLOR = vec3(0.25); COLOR[int(FRAGCOORD.x) % 3] = 1.0;")
    return renderer.render(scene).linear[0, :3, :3], 0.25 + 0.75 * np.eye(3)


def _derivatives(renderer: Renderer) -> Answers:
    scene = _under("COLOR = vec3(fwidth(0.5 * FRAGCOORD.x));")
    return renderer.render(scene).linear[..., :3], 0.5


def _srgb(renderer: Renderer) -> Answers:
    return renderer.render(_under("COLOR = vec3(0.214);")).rgb / 255, 0.5


def _depth(renderer: Renderer) -> Answers:
    frame = renderer.render(Scene(meshes=[_wall(), _wall(0.2, 1.0)]))
    return frame.depth[_MIDDLE, [0, _MIDDLE, -1]], (_DEPTH, 1.0, _DEPTH)


def _sky_light(renderer: Renderer) -> Answers:
    scene = _under("COLOR = vec3(0.25, 0.5, 1.0);")
    scene.meshes = [_wall()]
    return renderer.render(scene).linear[..., :3], (0.25, 0.5, 1.0)


def _shadow(renderer: Renderer) -> Answers:
    """The sun is 45° to the right, so the card shades the wall's middle."""
    sun = DirectionalLight(direction=(1, 0, 1))
    frame = renderer.render(Scene(meshes=[_wall(), _wall(0.6, _DEPTH - 2, 2.0)], lights=[sun]))
    return frame.linear[_MIDDLE, [_MIDDLE // 2, _MIDDLE], 1], (np.sqrt(0.5), 0.0)


def _lamp(renderer: Renderer) -> Answers:
    lamp = PointLight(position=(0, 0, 2 - _DEPTH), energy=2.0)
    return renderer.render(Scene(meshes=[_wall()], lights=[lamp])).linear[_MIDDLE, _MIDDLE, 1], 0.5


def _rays(renderer: Renderer) -> Answers:
    hits = renderer.cast_rays(Scene(meshes=[_wall()]), [(0, 0, 0)], [(0, 0, -1), (3, 0, -4)])
    return hits.distance, (_DEPTH, 1.25 * _DEPTH)


def _batch(renderer: Renderer) -> Answers:
    cameras = [Camera((0, 0, z), (0, 0, -9)) for z in range(3)]
    views = renderer.render_views(Scene(meshes=[_wall()]), cameras)
    return views.depth[:, _MIDDLE, _MIDDLE], _DEPTH + np.arange(3)


CHECKS: dict[str, Callable[[Renderer], Answers]] = {
    "a sky shader": _sky_shader,
    "derivatives": _derivatives,
    "sRGB": _srgb,
    "depth": _depth,
    "light from the sky": _sky_light,
    "the sun and its shadow": _shadow,
    "a lamp": _lamp,
    "rays": _rays,
    "a batch of views": _batch,
}


def run_checks(adapter: Adapter) -> Iterator[Result]:
    plain: dict[str, Any] = {"antialiasing": "none", "sharpen": 0.0, "outputs": "depth"}
    with Renderer((_SIDE, _SIDE), adapter=adapter.index, **plain) as renderer:
        for name, check in CHECKS.items():
            start = perf_counter()
            try:
                error = np.abs(np.subtract(*check(renderer))).max()
                fault = None if error <= _TOLERANCE else f"it is off by {error:.3g}"
            except SkyvaleError as refusal:
                fault = printable(str(refusal))
            yield Result(name, perf_counter() - start, fault)
