"""Users' meshes."""

from __future__ import annotations

from skyvale.gpu import Buffer, Indirect, Scope, uniform_of
from skyvale.gpu.wgsl import count_of
from skyvale.render.frame.drawing import Drawing
from skyvale.render.frame.eye import Eye
from skyvale.render.frame.feature import Box, Feature
from skyvale.render.frame.solids import Batch, Solids
from skyvale.render.frame.world import World
from skyvale.render.meshes.geometry import CULL
from skyvale.render.meshes.upload import Upload

_SHADOWS = count_of("render/meshes/data.wgsl", "INSTANCE_SHADOWS")
_NEEDS = {"shadow": _SHADOWS, "shelter": _SHADOWS, "lamp": _SHADOWS}  # Flags, by the kind of view.


class MeshFeature(Feature):
    def __init__(self) -> None:
        self._upload: Upload | None = None

    def prepare(self, world: World) -> bool:
        meshes = world.scene.meshes
        if not (self._upload and self._upload.follow(world, meshes)):
            images = self._upload.images if self._upload else None
            self._upload = None
            if not meshes:
                return False
            self._upload = Upload(world, meshes, images)
        if "flow" in world.options.outputs:
            self._upload.motions.write(meshes, world.previous)
        return self._upload.geometry.piece_count > 0

    def plan(self, eye: Eye) -> Solids:
        assert self._upload
        held, geometry = self._upload, self._upload.geometry
        data = geometry.scope | Scope(
            mesh_tables=held.tables.texture,
            mesh_texels=held.images.texels,
            mesh_layout=uniform_of(
                "render/meshes/data.wgsl:MeshLayout",
                meshes=held.tables.meshes_at,
                records_a_mesh=held.tables.records_a_mesh,
                vertices=int(geometry.first_vertices[-1]),
                pieces=geometry.piece_count,
                image_row_bits=held.images.row_bits,
            ),
        )
        return _Meshes(
            data,
            held.motions.scope() if "flow" in eye.options.outputs else None,
            geometry.drawn,
            geometry.piece_count,
            held.slots,
            held.has_mappings,
            held.cuts_out,
            held.one_sided,
            geometry.has_colors,
            geometry.has_alphas,
            geometry.has_tangents,
        )

    def casters(self) -> Box | None:
        assert self._upload
        return self._upload.box


class _Meshes(Solids):
    """The numbers and flags are those of `Upload` and `Geometry`."""

    name = "mesh"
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

    def cull(self, drawing: Drawing) -> list[Batch]:
        view = Scope(mesh_view={"needs": _NEEDS.get(drawing.view.kind, 0)})
        if drawing.sample == 0:
            cull = self.data | view | Scope(CULL)
            drawing.run(cull, "empty_list", 1)
            drawing.run(cull, "cull_clusters", self.piece_count)
            drawing.run(cull, "count_groups", 1)
        own = Scope("render/meshes/draw.wgsl", RASTER_LONG_EDGES=True, ONE_SIDED=self.one_sided)
        if self.cuts_out:
            own |= Scope("render/meshes/cut_out.wgsl", HAS_ALPHAS=self.has_alphas) | self._images()
        entry = "draw_narrow" if drawing.gpu.profile.has_few_threads else "draw_wide"
        return [Batch(self.data | view | own, entry, Indirect(self.drawn))]

    def resolve(self, drawing: Drawing, sink: Scope) -> None:
        own = self._images() | Scope(
            "render/meshes/resolve.wgsl", HAS_COLORS=self.has_colors, HAS_TANGENTS=self.has_tangents
        )
        if self.motions:
            own |= self.motions
        drawing.shade(self.data | own | sink, "resolve_meshes", "mesh")

    def _images(self) -> Scope:
        return Scope(TEXTURE_SLOTS=self.slots, MAPPINGS=self.has_mappings, CUTS_OUT=self.cuts_out)
