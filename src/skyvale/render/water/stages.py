"""What is done to a camera's view to draw its water."""

from __future__ import annotations

from skyvale.gpu import Plan, Scope
from skyvale.render.frame.drawing import Drawing
from skyvale.render.frame.options import Quality
from skyvale.render.frame.view import Stage

_SHADE = "render/water/shade.wgsl"
_TRACE = "render/water/trace_sea.wgsl"
_ECHO = "render/water/echo.wgsl"
_MIRROR_TAPS = {"low": 4, "medium": 10, "high": 20}
_ECHO_STEPS = {"low": 12, "medium": 24, "high": 48}
_SEA_STEPS = {"low": 20, "medium": 40, "high": 80}
_HEIGHT_OCTAVES = {"low": 4, "medium": 5, "high": 6}


class Waters(Plan):
    """A camera's waters. All but `quality` are the constants of bodies.wgsl and sea.wgsl."""

    quality: Quality
    has_lake: bool
    has_fresh: bool
    has_sea: bool
    has_shore: bool
    wading: bool

    @property
    def lists(self) -> tuple[str, ...]:
        return ("water",) * (self.has_lake or self.has_fresh) + ("sea",) * self.has_sea

    def scope(self, drawing: Drawing, path: str) -> Scope:
        cover = drawing.view.texture("water cover", "r32float")
        return Scope(
            path,
            HAS_LAKE=self.has_lake,
            HAS_FRESH=self.has_fresh,
            HAS_SEA=self.has_sea,
            WADING=self.wading,
            water_cover=cover,
            water_cover_out=cover,
        )

    def shape(self, drawing: Drawing, keeps_bed: bool) -> Scope:
        """Work out the surface at each wet pixel, and give the binding that holds it.

        Unless it `keeps_bed`, it is stored over the surface of the bed, which has been lit.
        """
        view = drawing.view
        surfaces = view.texture("water surfaces", "rgba32uint") if keeps_bed else view.surfaces
        target = Scope(water_surfaces_out=surfaces)
        if "water" in self.lists:
            fresh = self.scope(
                drawing, f"render/water/{'rivers' if self.has_fresh else 'fresh'}.wgsl"
            )
            drawing.shade(fresh | target, "shape_fresh_water", "water")
        if self.has_sea:
            sea = self.scope(drawing, "render/water/open_sea.wgsl")
            drawing.shade(sea | target | Scope(HAS_SHORE=self.has_shore), "shape_sea", "sea")
        return Scope(water_surfaces=surfaces)


class WaterFinding(Stage):
    """Comes between the rasteriser and the lists, and gives `drawing.covering`."""

    waters: Waters

    def record(self, drawing: Drawing) -> None:
        waters = self.waters
        drawing.covering = waters.scope(drawing, "render/water/find.wgsl")
        if waters.has_sea:
            drawing.step("sea trace")
            depths = drawing.view.texture("sea depths", "r32float")
            trace = waters.scope(drawing, _TRACE) | Scope(
                HAS_SHORE=waters.has_shore,
                HEIGHT_OCTAVES=_HEIGHT_OCTAVES[waters.quality],
                SEA_STEPS=_SEA_STEPS[waters.quality],
                sea_depths_out=depths,
            )
            drawing.run(trace, "trace_sea", drawing.view.size, hooked=True)
            drawing.covering |= Scope(_TRACE, sea_depths=depths)


class WaterShading(Stage):
    """Draws the wet pixels, after the mirror, the dry pixels and the bed are lit.

    Attributes:
        mirror: The hooks and the bindings of mirror.wgsl.
        has_echoes: Whether there may be water that the mirror does not serve.
        keeps_bed: Whether ground truth will read the view's surfaces.
    """

    waters: Waters
    mirror: Scope
    has_echoes: bool
    has_sun: bool
    keeps_bed: bool = False

    def record(self, drawing: Drawing) -> None:
        view, waters = drawing.view, self.waters
        drawing.step("water")
        surfaces = waters.shape(drawing, self.keeps_bed)
        light = surfaces | Scope(
            HAS_SUN=self.has_sun,
            refraction={"shift": not (view.shares_shading and drawing.sample > 0)},
            bed_color=view.spare,
            color_out=drawing.color,
        )
        above = waters.scope(drawing, _SHADE) | light | self.mirror
        above |= Scope(MIRROR_TAPS=_MIRROR_TAPS[waters.quality])
        if self.has_echoes:
            echoes, steps = view.texture("echoes"), _ECHO_STEPS[waters.quality]
            find = waters.scope(drawing, _ECHO) | surfaces | self.mirror
            # Of samples that share their shading, only the first has lit every pixel.
            find |= Scope(ECHO_STEPS=steps, dry_picture=view.color(), echoes_out=echoes)
            above |= Scope(_ECHO, echoes=echoes)
            for pixels in waters.lists:
                drawing.shade(find, "find_echoes", pixels)
        for pixels in waters.lists:
            drawing.shade(above, "shade_water", pixels)
            if waters.wading:
                under = waters.scope(drawing, "render/water/under.wgsl") | light
                drawing.shade(under, "shade_under_water", pixels)


class WaterSurfaces(Stage):
    """Stores the water's normals and label, over those of its bed."""

    waters: Waters
    sink: Scope

    def record(self, drawing: Drawing) -> None:
        drawing.step("ground truth")
        surfaces = self.waters.shape(drawing, keeps_bed=True)
        own = self.waters.scope(drawing, _SHADE) | surfaces | self.sink
        for pixels in self.waters.lists:
            drawing.shade(own, "resolve_water", pixels)
