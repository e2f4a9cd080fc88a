"""How much room meshes leave the grass, the undergrowth and the stones."""

from __future__ import annotations

from skyvale.gpu import Buffer, Gpu, Scope, Uniform, uniform_of
from skyvale.gpu.scratch import Scratch
from skyvale.gpu.wgsl import constants_of
from skyvale.render.contact.fan import RADII_M, Maps, Sphere, axes_buffer, spheres_round
from skyvale.render.frame.drawing import Drawing
from skyvale.render.frame.eye import Eye
from skyvale.render.frame.placed import Placed
from skyvale.render.frame.view import Stage, View

_ROOM, _SPREAD = "render/contact/room.wgsl", "render/contact/spread.wgsl"
_MOST_ROOM_M = constants_of(_ROOM, "MOST_")["room"]
_SIDES = {"low": 256, "medium": 384, "high": 512}
# Walls do not show from above, so they are also drawn from two sides.
_AXES = (0.0, 1.0, 0.0), (1.0, 0.5, 0.3), (-0.3, 0.5, 1.0)


class Footprints:
    """Its maps are drawn again only when a mesh has changed, or the camera has gone far."""

    def __init__(self, gpu: Gpu) -> None:
        self._axes, self._memory = axes_buffer(gpu, _AXES), Scratch(gpu)
        self._drawn: object = None

    def views(self, eye: Eye, placed: Placed) -> list[View]:
        """Give a camera's views `mesh_room`."""
        world, side = eye.world, _SIDES[eye.options.quality]
        spheres = spheres_round(eye.subject, placed, 2 * _MOST_ROOM_M, level=True)
        if not spheres:
            return []
        size = 4 * side * side
        tread, rooms = (self._memory.room(name, size * len(spheres)) for name in ("tread", "rooms"))
        each = [(x, z, side / 2 / radius, 0.0) for (x, _, z), radius, _ in spheres]
        each += [(0.0, 0.0, 0.0, 0.0)] * (len(RADII_M) - len(each))
        maps = uniform_of(f"{_ROOM}:RoomMaps", each=each, side=side)
        eye.scope |= Scope(_ROOM, room_maps=maps, rooms=rooms)
        state = placed, spheres, side, world.land
        if state == self._drawn:
            return []
        self._drawn = state

        store = Scope("render/contact/tread.wgsl", fan_axes=self._axes, tread=tread)
        drawing = Maps("footprint", side, len(_AXES), store, tread)
        views = []
        for index, ((x, _, z), radius, _) in enumerate(spheres):
            terrain, (east, up, south) = world.scene.terrain, world.origin
            ground = float(terrain.height_at(x + east, z + south)) - up if terrain else 0.0
            cell = uniform_of(f"{_SPREAD}:Spreading", cell=2 * radius / side)
            spread = _Spread(cell, tread, self._memory.room("rows", size), rooms)
            sphere = Sphere((x, ground, z), radius)
            views.append(drawing.view(eye, sphere, index * side * side, spread))
        return views


class _Spread(Stage):
    spreading: Uniform
    tread: Buffer
    rows: Buffer
    rooms: Buffer

    def record(self, drawing: Drawing) -> None:
        drawing.step("distances")
        own = Scope(
            _SPREAD,
            spreading=self.spreading,
            trodden=self.tread,
            row_rooms=self.rows,
            rooms_out=self.rooms,
        )
        drawing.run(own, "spread_rows", drawing.view.size)
        drawing.run(own, "spread_columns", drawing.view.size)
