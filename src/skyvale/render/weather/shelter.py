"""Maps, seen from above, of the roofs and crowns round a camera."""

from __future__ import annotations

from collections.abc import Sequence

from skyvale.gpu import Scope, uniform_of
from skyvale.gpu.layout import round_up
from skyvale.render.frame.depth_map import DepthMap
from skyvale.render.frame.eye import Eye
from skyvale.render.frame.pose import Pose
from skyvale.render.frame.solids import Solids
from skyvale.render.frame.view import View

_MAPS = "render/weather/shelter_map.wgsl"
_HOOKS = {"mesh": "render/weather/roofs.wgsl", "trees": "render/weather/crowns.wgsl"}
_SIDES = {"low": 256, "medium": 512, "high": 1024}
_TEXELS_A_METRE, _MOST_SIDE = 3.0, 3072  # Of the maps that a batch's cameras share.
_SPREADS = 2.4  # Those are wider by this many times `eye.spread`: both ways, and some to spare.
# Each member of `ShelterMaps`, the solids that it shows, and its width in metres.
_LAYERS = ("near_roofs", "mesh", 64.0), ("far_roofs", "mesh", 400.0), ("crowns", "trees", 160.0)
_ABOVE_M = 1000.0  # The maps reach this far over the camera's subject, and as far under it.


def shelter_views(eye: Eye, solids: Sequence[Solids]) -> list[View]:
    """Give a camera's views `open_above`, if a feature wants it and anything could shelter."""
    names = {each.name for each in solids} if eye.world.wants_shelter else set()
    layers = [layer for layer in _LAYERS if layer[1] in names]
    if not layers:
        return []
    side, (x, y, z) = _SIDES[eye.options.quality], eye.subject
    side = max(min(round_up(int(_TEXELS_A_METRE * 2 * eye.spread), 512), _MOST_SIDE), side)
    size, scratch = (side, side), eye.targets.scratch("shelter", (side, len(layers)))
    depths = scratch.buffer("depths", 4 * side * side * len(layers), "STORAGE")
    views, top = [], y + _ABOVE_M
    maps = {member: (0.0, 0.0, 1.0, 0.0) for member, _, _ in _LAYERS}
    for index, (member, name, width) in enumerate(layers):
        focal, first = side / (width + _SPREADS * eye.spread), index * side * side
        middle = round(x * focal) / focal, round(z * focal) / focal  # So that no edge crawls.
        maps[member] = *middle, focal, first
        pose = Pose.from_above((middle[0], top, middle[1]), side, focal, 2 * _ABOVE_M)
        uniforms = eye.uniforms(pose, size, first_texel=first)
        stage = DepthMap(depths, index == 0, shows=name)
        views.append(View("shelter", size, scratch, uniforms, (stage,)))
    members = uniform_of(f"{_MAPS}:ShelterMaps", **maps, side=side, top=top, range=2 * _ABOVE_M)
    hooks = (path for name, path in _HOOKS.items() if name in names)
    eye.scope |= Scope(*hooks, shelter_maps=members, shelter_depths=depths)
    return views
