"""Maps, seen from above, of the roofs and crowns round a camera."""

from __future__ import annotations

from collections.abc import Sequence

from skyvale.gpu import Buffer, Scope, uniform_of
from skyvale.gpu.layout import round_up
from skyvale.render.frame.drawing import Drawing
from skyvale.render.frame.eye import Eye
from skyvale.render.frame.pose import Pose
from skyvale.render.frame.solids import Solids
from skyvale.render.frame.view import Stage, View

_MAPS = "render/weather/shelter_map.wgsl"
_HOOKS = {"mesh": "render/weather/roofs.wgsl", "trees": "render/weather/crowns.wgsl"}
_SIDES = {"low": 256, "medium": 512, "high": 1024}
_TEXELS_A_METRE, _MOST_SIDE = 3.0, 3072  # Of the maps that a batch's cameras share.
# Each member of `ShelterMaps`, the solids that it shows, and its width in metres.
_LAYERS = ("near_roofs", "mesh", 64.0), ("far_roofs", "mesh", 400.0), ("crowns", "trees", 160.0)
_ABOVE_M = 1000.0  # The maps reach this far over the camera, and as far under it.
_DOWNWARDS = (1.0, 0.0, 0.0), (0.0, 0.0, -1.0), (0.0, 1.0, 0.0)


def shelter_views(eye: Eye, solids: Sequence[Solids]) -> list[View]:
    """Give a camera's views `open_above`, if a feature wants it and anything could shelter."""
    names = {each.name for each in solids} if eye.world.wants_shelter else set()
    layers = [layer for layer in _LAYERS if layer[1] in names]
    if not layers:
        return []
    side, (x, y, z) = _SIDES[eye.options.quality], eye.pose.position
    side = max(min(round_up(int(_TEXELS_A_METRE * 2 * eye.spread), 512), _MOST_SIDE), side)
    size, scratch = (side, side), eye.targets.scratch("shelter", (side, len(layers)))
    depths = scratch.buffer("depths", 4 * side * side * len(layers), "STORAGE")
    views, top = [], y + _ABOVE_M
    maps = {member: (0.0, 0.0, 1.0, 0.0) for member, _, _ in _LAYERS}
    for index, (member, name, width) in enumerate(layers):
        focal, first = side / (width + 2.4 * eye.spread), index * side * side
        middle = round(x * focal) / focal, round(z * focal) / focal  # So that no edge crawls.
        maps[member] = *middle, focal, first
        place, centre = (middle[0], top, middle[1]), (side / 2, side / 2)
        pose = Pose(place, _DOWNWARDS, focal, centre, 1.0, 2 * _ABOVE_M)
        uniforms = eye.uniforms(pose, size, first_texel=first)
        views.append(View("shelter", size, scratch, uniforms, (_Map(depths, name, index == 0),)))
    members = uniform_of(f"{_MAPS}:ShelterMaps", **maps, side=side, top=top, range=2 * _ABOVE_M)
    hooks = (path for name, path in _HOOKS.items() if name in names)
    eye.scope |= Scope(*hooks, shelter_maps=members, shelter_depths=depths)
    return views


class _Map(Stage):
    """All maps lie in one buffer of `depths`, which the first clears."""

    depths: Buffer
    shows: str
    is_first: bool

    def record(self, drawing: Drawing) -> None:
        if self.is_first:
            drawing.commands.clear(self.depths)
        drawing.solids = [each for each in drawing.solids if each.name == self.shows]
        drawing.rasterize(self.depths, None)
