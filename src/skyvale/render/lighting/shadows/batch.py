"""A batch's cascades. A coarse one is drawn once for all cameras, if that takes fewer texels."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from skyvale.core.settings import Array
from skyvale.gpu import Buffer, Scope, Uniform, uniform_of
from skyvale.gpu.layout import round_up
from skyvale.render.frame.drawing import Drawing
from skyvale.render.frame.feature import Box
from skyvale.render.frame.pose import Pose
from skyvale.render.frame.stack import Hub, Stack
from skyvale.render.frame.view import Stage, View
from skyvale.render.lighting import shadows
from skyvale.scene.camera import axes_of

_LARGEST_SHARED = 4096  # Texels along a side.
_ANY_DETAIL = 1e9  # As the focal length of a shared view's eye: only its own texels limit it.


class _Cascade(NamedTuple):
    """A shared one has a `middle` along the light's axes. Another lies `ahead` of each camera."""

    focal: float
    side: int
    first: int
    ahead: float
    middle: Array | None


class BatchCascades:
    """They have the texels of the hub camera's own, and all lie in one buffer.

    Attributes:
        views: The shared ones.
    """

    def __init__(self, hub: Hub, casters: Sequence[Box | None]) -> None:
        boxes, side = [box for box in casters if box], shadows.side_for(hub)
        box = boxes[0] if len(boxes) == len(casters) == 1 else None
        spheres = shadows.spheres_for(hub, box)
        light = hub.world.lights[0].unit_direction
        self._axes = axes_of(light, (0.0, 0.0, 0.0), (0.0, 1.0, 0.0))
        self._to_light = np.array(self._axes).T
        places, backs = hub.places @ self._to_light, hub.pinholes.axes[:, 2] @ self._to_light

        self._cascades: list[_Cascade] = []
        texels, ends = 0, [end for each in boxes for end in shadows.reach_along(each, light)]
        for index, (centre, radius) in enumerate(spheres):
            ahead = float(np.subtract(hub.pose.position, centre) @ hub.pose.axes[2])
            is_box = box is not None and index == len(spheres) - 1
            centres = np.array([centre]) @ self._to_light if is_box else places - ahead * backs
            low, high, focal = centres.min(axis=0), centres.max(axis=0), side / 2 / radius
            ends += low[2] - radius, high[2] + radius
            wide = round_up(side + int((high - low)[:2].max() * focal), 64)
            # The finest holds the undergrowth and stones, which stand only round each camera.
            is_cheaper = index > 0 and wide <= min(side * len(places) ** 0.5, _LARGEST_SHARED)
            if is_box or is_cheaper:
                self._cascades.append(_Cascade(focal, wide, texels, ahead, (low + high) / 2))
                texels += wide**2
            else:
                self._cascades.append(_Cascade(focal, side, texels, ahead, None))
                texels += hub.world.stack * side**2
        self._top, self._range = shadows.depth_span(ends, len(boxes) == len(casters))
        self._depths = hub.targets.scratch("batch cascades", ()).room("depths", 4 * texels)
        self.views = [self._shared(hub, x) for x in self._cascades if x.middle is not None]

    def views_for(self, eye: Stack) -> list[View]:
        """The cascades that each camera has to itself. It gives the cameras `cascade_shadow`."""
        places, backs = eye.places @ self._to_light, eye.pinholes.axes[:, 2] @ self._to_light
        each = np.zeros((eye.stack, shadows.MOST_CASCADES, 4))
        sheets, views = np.zeros(each.shape, np.uint32), []
        for index, cascade in enumerate(self._cascades):
            focal, side, first, ahead, middle = cascade
            centres = places - ahead * backs if middle is None else middle[None]
            corners, nears = self._snapped(centres, focal), np.ones(1)
            sheets[:, index, 0], sheets[:, index, 1] = side, first
            if middle is None:
                sheets[:, index, 1] += np.arange(eye.stack, dtype=np.uint32) * side**2
                if index < len(self._cascades) - 1:
                    past = shadows.PAST_SPHERE * side / 2 / focal
                    nears = np.minimum((self._top - centres[:, 2] + past) / self._range, 1.0)
                own = {"position": corners @ self._to_light.T, "first_texel": sheets[:, index, 1]}
                plain = self._uniform(eye.pose, cascade, corners[0])
                uniforms = eye.views(("cascade", index), plain, near=nears, **own)
                views.append(self._view(eye, cascade, uniforms))
            each[:, index, :2] = side / 2 + (places - corners)[:, :2] * (focal, -focal)
            each[:, index, 2] = nears - (self._top - places[:, 2]) / self._range
            each[:, index, 3] = focal
        plain = uniform_of(
            shadows.CASCADES,
            right=self._axes[0],
            count=len(self._cascades),
            up=self._axes[1],
            origin=eye.pose.position,
            each=each[0].tolist(),
            sheets=sheets[0].tolist(),
            reversed_per_metre=1.0 / self._range,
        )
        own = {"origin": eye.places, "each": each, "sheets": sheets}
        eye.scope |= shadows.reading(
            eye, self._depths, eye.each("cascades", shadows.CASCADES, plain, **own)
        )
        return views

    def _snapped(self, centres: Array, focal: float) -> Array:
        """Where their views stand, along the light's axes: at whole texels, before every caster."""
        corners = np.round(centres * focal) / focal
        corners[:, 2] = self._top
        return corners

    def _shared(self, hub: Hub, cascade: _Cascade) -> View:
        assert cascade.middle is not None
        (corner,) = self._snapped(cascade.middle[None], cascade.focal)
        eye = hub.pose._replace(focal=_ANY_DETAIL)
        return self._view(hub, cascade, self._uniform(eye, cascade, corner))

    def _uniform(self, eye: Pose, cascade: _Cascade, corner: Array) -> Uniform:
        (x, y, z), side = (self._to_light @ corner).tolist(), cascade.side
        pose = Pose((x, y, z), self._axes, cascade.focal, (side / 2, side / 2), 1.0, self._range)
        return pose.uniform((side, side), eye, first_texel=cascade.first)

    def _view(self, eye: Hub | Stack, cascade: _Cascade, uniform: Uniform | Buffer) -> View:
        scratch, size = eye.targets.scratch("batch cascades", ()), (cascade.side, cascade.side)
        return View("shadow", size, scratch, (uniform,), (_Sheet(self._depths),))


class _Sheet(Stage):
    depths: Buffer

    def record(self, drawing: Drawing) -> None:
        drawing.step("clearing")
        own, side = Scope("render/lighting/shadows/clear.wgsl"), drawing.view.size[0]
        drawing.run(own | Scope(shadow_quads=self.depths), "clear_cascade", (side, side // 4))
        drawing.rasterize(self.depths, None)
