"""What meshes do to the place where they stand: they flatten its grass, and hide its sky."""

from __future__ import annotations

import functools

from skyvale.gpu import Gpu
from skyvale.render.contact.footprints import Footprints
from skyvale.render.contact.shade import MeshShade
from skyvale.render.frame.bundle import Bundle
from skyvale.render.frame.drawing import Views
from skyvale.render.frame.eye import Eye
from skyvale.render.frame.lights import has_global_illumination
from skyvale.render.frame.solids import Rasterizer, Solids
from skyvale.render.frame.view import View


class Contact:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu

    def draw(self, eye: Eye, solids: tuple[Solids, ...], rasterizer: Rasterizer) -> None:
        """Bring a camera's maps up to date, before anything is sown for it. Rays need no light."""
        scene, placed, views = eye.world.scene, eye.world.placed, list[View]()
        if placed and (scene.grass or (scene.terrain and scene.trees and scene.trees.undergrowth)):
            views += self._footprints.views(eye, placed)
        if placed and has_global_illumination(scene) and not isinstance(eye, Bundle):
            views += self._shade.views(eye, placed)
        if views:
            meshes = tuple(each for each in solids if "contact" in each.views)
            eye.world.commands.run(Views(tuple(views), meshes, rasterizer, eye.scope))

    @functools.cached_property
    def _footprints(self) -> Footprints:
        return Footprints(self._gpu)

    @functools.cached_property
    def _shade(self) -> MeshShade:
        return MeshShade(self._gpu)
