"""Users' meshes."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from skyvale.core.settings import Array
from skyvale.gpu import Buffer, Indirect, Scope, uniform_of
from skyvale.render.frame.bundle import Bundle
from skyvale.render.frame.drawing import Drawing
from skyvale.render.frame.eye import Eye
from skyvale.render.frame.feature import Box, Feature
from skyvale.render.frame.solids import Batch, Solids
from skyvale.render.frame.world import World
from skyvale.render.meshes.geometry import CLUSTER, CULL
from skyvale.render.meshes.motion import Motions
from skyvale.render.meshes.rays import TRACE, MeshHierarchies
from skyvale.render.meshes.tables import FLAGS
from skyvale.render.meshes.upload import Upload
from skyvale.scene.mesh import HALF_OPAQUE

# The kinds of view that leave out what casts no shadow.
_CASTING = "shadow", "shelter", "lamp", "contact"
_OUTSIDE_PROBE = "render/meshes/outside_probe.wgsl"
_OPAQUE = 0.99  # From here on, a see-through surface is drawn with the solids.


class MeshFeature(Feature):
    def __init__(self) -> None:
        self._upload: Upload | None = None
        self._hierarchies = MeshHierarchies()
        self._posed_at = 0.0

    def prepare(self, world: World) -> bool:
        meshes = world.scene.meshes
        if not meshes:
            self._upload, self._hierarchies = None, MeshHierarchies()
            return False
        if held := self._upload:
            held.follow(world, meshes)
        else:
            held = self._upload = Upload(world, meshes)
        motions = None
        if world.options.needs_motion:
            motions = held.motions = held.motions or Motions(world.gpu, held.geometry)
            motions.write(world)
        if held.poses.are_playing:
            if world.time != self._posed_at:
                held.tables.placed, self._posed_at = None, world.time
            held.poses.pose(world, motions.shifts() if motions else None)
        if held.geometry.piece_count:
            world.placed = held.tables.places()
        return held.geometry.piece_count > 0

    def plan(self, eye: Eye) -> _Meshes:
        assert self._upload
        held, geometry = self._upload, self._upload.geometry
        data = geometry.scope | Scope(
            mesh_tables=held.tables.texture,
            mesh_texels=held.images.texels,
            mesh_layout=uniform_of(
                "render/meshes/data.wgsl:MeshLayout",
                meshes=held.tables.meshes_at,
                records_a_mesh=held.tables.records_a_mesh,
                vertices=geometry.vertex_room,
                pieces=geometry.piece_count,
                image_row_bits=held.images.row_bits,
            ),
        )
        kind = _GlassMeshes if held.see_through else _FinishedMeshes if held.finished else _Meshes
        drawn = geometry.drawn
        if eye.stack:
            drawn = eye.targets.scratch("meshes", ()).buffer("drawn", drawn.size)
        return kind(
            data,
            held.motions.scope() if held.motions and eye.options.needs_motion else None,
            drawn,
            geometry.piece_count,
            held.slots,
            held.has_mappings,
            held.cuts_out,
            held.one_sided,
            geometry.has_colors,
            geometry.has_alphas,
            geometry.has_tangents,
        )

    def plan_rays(self, bundle: Bundle) -> Solids:
        held, solids = self._upload, self.plan(bundle)
        assert held
        traced = self._hierarchies.follow(
            bundle.world, held.geometry, solids.data, held.poses.are_playing
        )
        return replace(solids, data=solids.data | traced)

    def read_vertices(self, world: World) -> list[Array]:
        """Those of each mesh, as its animation has them."""
        meshes = world.scene.meshes
        if not any(getattr(mesh, "playing", True) for mesh in meshes):
            return [mesh.vertices for mesh in meshes]
        self.prepare(world)
        assert self._upload
        geometry = self._upload.geometry
        records = world.commands.read_texture(geometry.vertices)
        world.commands.submit()
        posed = records.get().reshape(-1, 4).view(np.float32)
        return [
            posed[first:][: len(mesh.vertices), :3].copy() if mesh.playing else mesh.vertices
            for mesh, first in zip(meshes, geometry.firsts[:, 0], strict=True)
        ]

    def casters(self) -> Box | None:
        assert self._upload
        return self._upload.box


class _Meshes(Solids):
    """The numbers and flags are those of `Upload` and `Geometry`."""

    name = "mesh"
    views = (*Solids.views, "footprint", "contact")
    lights_forward = True

    data: Scope
    motions: Scope | None
    drawn: Buffer
    piece_count: int
    slots: int
    has_mappings: bool
    cuts_out: bool
    one_sided: bool
    has_colors: bool
    has_alphas: bool
    has_tangents: bool

    @property
    def triangles(self) -> int:
        return CLUSTER * self.piece_count

    def cull(self, drawing: Drawing) -> list[Batch]:
        return self._batches(drawing, self.drawn, drawing.sample == 0)

    def resolve(self, drawing: Drawing, sink: Scope) -> None:
        own = self._images() | Scope(
            "render/meshes/resolve.wgsl", HAS_COLORS=self.has_colors, HAS_TANGENTS=self.has_tangents
        )
        if self.motions:
            own |= self.motions
        drawing.shade(self.data | own | sink, "resolve_meshes", "mesh")

    def trace(self, drawing: Drawing) -> None:
        """A ray stops at a window, as ground truth does."""
        own = self._triangles(_sieve(HALF_OPAQUE, 2.0, False) if self.has_glass else None)
        own |= Scope(TRACE, mesh_view={"needs": 0, "shuns": 0})
        drawing.run(self.data | own, "trace_meshes", drawing.view.size)

    def ground_truth(self) -> Scope:
        return self.data | Scope("render/meshes/objects.wgsl")

    def _batches(
        self,
        drawing: Drawing,
        drawn: Buffer,
        culls: bool,
        sieve: Scope | None = None,
        needs: int = 0,
        shuns: int = 0,
    ) -> list[Batch]:
        """A `sieve` chooses among fragments, and the flags after it among instances."""
        needs |= FLAGS["shadows"] * (drawing.view.kind in _CASTING)
        needs |= FLAGS["treads"] * (drawing.view.kind == "footprint")
        flags = {"needs": needs, "shuns": shuns}
        data = self.data | Scope(drawn=drawn, drawn_out=drawn, mesh_view=flags)
        if culls:
            cull = data | Scope(_OUTSIDE_PROBE if drawing.view.kind == "probe" else CULL)
            drawing.run(cull, "empty_list", 1)
            drawing.run(cull, "cull_clusters", self.piece_count)
        own = Scope(RASTER_LONG_EDGES=True) | self._triangles(sieve)
        entry = "draw_narrow" if drawing.gpu.profile.has_few_threads else "draw_wide"
        return [Batch(data | own, entry, Indirect(drawn))]

    def _triangles(self, sieve: Scope | None) -> Scope:
        own = Scope("render/meshes/draw.wgsl", ONE_SIDED=self.one_sided)
        if self.cuts_out or sieve:
            own |= Scope("render/meshes/cut_out.wgsl", HAS_ALPHAS=self.has_alphas) | self._images()
        return own | (sieve or Scope())

    def _images(self) -> Scope:
        return Scope(TEXTURE_SLOTS=self.slots, MAPPINGS=self.has_mappings, CUTS_OUT=self.cuts_out)


class _FinishedMeshes(_Meshes):
    """Some have a `Finish`, which is stored beside each pixel's surface for the lighting."""

    lights_forward = False

    def resolve(self, drawing: Drawing, sink: Scope) -> None:
        if not drawing.view.is_unlit:
            stored = drawing.view.texture("finishes", "rgba32uint")
            sink |= Scope("render/meshes/finish.wgsl", finishes_out=stored)
            drawing.scope |= Scope("render/frame/finished.wgsl", FINISHES=True, finishes=stored)
        super().resolve(drawing, sink)


class _GlassMeshes(_FinishedMeshes):
    """Some are see-through. The camera's picture has them in layers of their own."""

    has_glass = True

    def cull(self, drawing: Drawing) -> list[Batch]:
        view, first = drawing.view, drawing.sample == 0
        if drawing.peeled:
            layer, solids = drawing.peeled
            peel = _sieve(0.0, _OPAQUE, True) | Scope(
                "render/meshes/peel.wgsl",
                peel={"layer": layer},
                layer_before=view.depth,
                solids_behind=solids,
            )
            drawn = view.scratch.buffer("drawn glass", self.drawn.size)
            return self._batches(drawing, drawn, first and not layer, peel, FLAGS["see_through"])
        if view.is_unlit or view.kind == "shelter":  # To a mask or to rain, a window is a surface.
            return self._batches(drawing, self.drawn, first, _sieve(HALF_OPAQUE, 2.0, False))
        sieve = _sieve(_OPAQUE if view.kind == "camera" else HALF_OPAQUE, 2.0, True)
        return self._batches(drawing, self.drawn, first, sieve, shuns=FLAGS["clear"])

    def resolve(self, drawing: Drawing, sink: Scope) -> None:
        if drawing.peeled:
            panes = drawing.view.texture("panes", "rgba32uint")
            sink |= Scope(
                "render/meshes/pane.wgsl", panes_out=panes, solids_behind=drawing.peeled[1]
            )
            drawing.scope |= Scope(panes=panes)
        super().resolve(drawing, sink)


def _sieve(least: float, most: float, heeds_transmission: bool) -> Scope:
    sieve = {"opacities": (least, most), "heeds_transmission": heeds_transmission}
    return Scope("render/meshes/see_through.wgsl", sieve=sieve)
