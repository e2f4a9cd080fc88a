"""A terrain on the GPU: its heights, and the maps that follow from them."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from skyvale.core.settings import Array
from skyvale.gpu import Buffer, Commands, Scope, Texture
from skyvale.gpu.layout import round_up
from skyvale.gpu.wgsl import count_of
from skyvale.render.frame.world import World
from skyvale.render.terrain.materials import Materials
from skyvale.scene.terrain import COVER_NAMES, MAX_LEVELS, Terrain
from skyvale.world.ecology.land import grid_texture, planted_square
from skyvale.world.ecology.tiles import far_trees_side

_SURVEY = "render/terrain/survey.wgsl"
_TOP_TIER = count_of("render/terrain/ceilings.wgsl", "TOP_TIER")
_MOST_BYTES = 128 << 20
_TEXEL_NS = 0.2  # Of an H100, in the dearest kernels: the horizons and the survey.
_MIPS = 5
_MARGIN = 1 << (_MIPS - 1)  # Samples round each level, so that no mip mixes two levels.

_EVERYWHERE = (-1e30, -1e30, 1e30, 1e30)
_NO_LAKE, _NO_SEA = (0.0, 0.0, 0.0, 0.0), -1e9


class Atlas:
    """The levels of a terrain, side by side in textures.

    Attributes:
        scope: The bindings of atlas.wgsl and trace.wgsl, but for the `ground` uniform.
        ground: The members of that.
        bounds: Each level's least x and z, and its greatest.
    """

    def __init__(self, world: World, terrain: Terrain) -> None:
        gpu, commands, levels = world.gpu, world.commands, terrain.levels()
        self._plots, self._size = lay_out(world, terrain, [level.heights.shape for level in levels])
        self.map_plots, self.map_size = lay_out(world, terrain, list(map(_finest_shape, levels)))
        self._ceiled = tuple(round_up(side, 1 << _TOP_TIER) for side in self._size)
        # Crowns are summed on every texel, or on fewer if that passes WebGPU's default buffer.
        texels = math.prod(self.map_size)
        self._crown_tier = max(math.ceil(math.log(4 * texels / _MOST_BYTES, 4)), 0)
        for plot in self.map_plots:
            plot["tier"] = self._crown_tier
        rocks = terrain.bedrocks()
        self.bounds = for_each_level([plot["bounds"] for plot in self._plots])
        self.lowest = min(float(level.heights.min()) for level in levels)
        self.summits = [float(level.heights.max()) for level in levels]
        self.highest = max(self.summits)
        self.ground: dict[str, Any] = {
            "bounds": self.bounds,
            "to_atlas": for_each_level([plot["to_atlas"] for plot in self._plots]),
            "to_maps": for_each_level([plot["to_atlas"] for plot in self.map_plots]),
            "rock": for_each_level([(*rock.rock_color, rock.snow_line) for rock in rocks]),
            "dips": for_each_level([(*rock.strata_dip, rock.bedding, 0.0) for rock in rocks]),
            "texel": 1 / np.array(self._size),
            "map_texel": 1 / np.array(self.map_size),
            "lake": _NO_LAKE,
            "sea_level": _NO_SEA,
            "lowest": self.lowest,
            "highest": self.highest,
        }
        heights = Texture(gpu, self._size, "r32float")
        ceilings = Texture(gpu, (self._ceiled[0], self._ceiled[1] // 2), "r32float")
        self.scope = Scope(
            ground_sampler=gpu.sampler(), ground_heights=heights, ground_ceilings=ceilings
        )
        self._place_heights(commands, levels, heights, ceilings)

    def _run(self, commands: Commands, entry: str, threads: tuple[int, ...], **own: Any) -> None:
        kernel = commands.gpu.kernel(_SURVEY, entry)
        with commands.pace.each_thread(_TEXEL_NS):
            commands.dispatch(kernel, threads, self.scope, ground=self.ground, **own)
        commands.settle()

    def _place_heights(
        self, commands: Commands, levels: list[Terrain], heights: Texture, ceilings: Texture
    ) -> None:
        for level, plot in zip(levels, self._plots, strict=True):
            given = grid_texture(commands.gpu, level.heights, "r32float")
            images = {"given_heights": given, "new_heights": heights}
            self._run(commands, "place_heights", plot["size"], plot=plot, **images)
        for tier in range(1, _TOP_TIER + 1):
            whole = self._plots[0] | {"corner": (0, 0), "size": self._size, "tier": tier}
            entry = "first_ceilings" if tier == 1 else "next_ceilings"
            threads = tuple(side >> tier for side in self._ceiled)
            self._run(commands, entry, threads, plot=whole, new_ceilings=ceilings)

    def _find_horizons(self, commands: Commands) -> Texture:
        horizons = Texture(commands.gpu, tuple(s // 2 for s in self._size), "rgba8unorm")
        for plot in self._plots:
            half = tuple(side // 2 for side in plot["size"])
            self._run(commands, "find_horizons", half, plot=plot, new_map=horizons)
        return horizons

    def survey(self, world: World, terrain: Terrain, materials: Materials, tiles: Scope) -> None:
        """Work out what lies on the ground. It must come before the atlas is drawn."""
        gpu, commands, lake = world.gpu, world.commands, world.scene.lake
        self.ground["lake"] = (
            (*world.local(lake.centre), lake.radius, lake.level) if lake else _NO_LAKE
        )
        self.ground["sea_level"] = world.scene.sea.level if world.scene.sea else _NO_SEA
        relief, covers, minerals = (
            Texture(gpu, self.map_size, "rgba8unorm", _MIPS) for _ in range(3)
        )
        size, mips = (self.map_size, _MIPS) if materials.maps_shapes else ((1, 1), 1)
        sands = Texture(gpu, size, "rgba8unorm", mips)
        made = {"new_map": relief, "new_covers": covers, "new_minerals": minerals}
        made["new_sands"] = sands
        ground = world.scene.biome.ground
        turf = {
            "steepest": ground.steepest_soil,
            "thins": ground.turf_thins,
            "ends": ground.turf_ends,
        }
        shared: dict[str, Any] = {"horizons": self._find_horizons(commands), "turf": turf}
        shared["crown_sums"] = self._sum_crowns(world)
        side = far_trees_side(world.scene)
        square = _EVERYWHERE if side is None else np.concatenate(planted_square(terrain, side))
        shared["planted"] = {"square": square}
        for level, plot, own in zip(terrain.levels(), self._plots, self.map_plots, strict=True):
            given = {
                f"given_{n}": grid_texture(gpu, getattr(level, n), "r8unorm") for n in COVER_NAMES
            }
            finer = _finest_shape(level) != level.heights.shape
            scope = Scope(_SURVEY, FINER_MAPS=finer) | self.scope | materials.surveying
            scope |= tiles | Scope(linear_repeat=gpu.sampler(wrap="repeat"))
            places = {"ground": self.ground, "plot": plot, "map_plot": own}
            kernel = scope.kernel(gpu, "survey")
            with commands.pace.each_thread(_TEXEL_NS):
                commands.dispatch(kernel, own["size"], scope, **places, **shared, **given, **made)
        del shared, given  # Their memory then serves the mips.
        for texture in made.values():
            commands.settle()
            fill_mips(commands, texture)
        self.scope |= Scope(
            ground_relief=relief, ground_covers=covers, ground_minerals=minerals, ground_sands=sands
        )

    def _sum_crowns(self, world: World) -> Buffer:
        gpu, trees = world.gpu, world.scene.trees
        if trees is None or not len(trees.positions):
            return Buffer(gpu, 4)
        crowns = np.array(
            [(each.crown_radius, each.light_stopped) for each in trees.species_list], np.float32
        )
        sums = Buffer(gpu, 4 * math.prod(side >> self._crown_tier for side in self.map_size))
        threads = min(len(trees.positions), 1 << 16), -(-len(trees.positions) >> 16)
        world.commands.dispatch(
            gpu.kernel(_SURVEY, "spread_crowns", FINER_MAPS=False),
            threads,
            self.scope | world.given_trees,
            ground=self.ground,
            map_plot=self.map_plots[0],
            crowns=Buffer(gpu, crowns),
            crown_sums=sums,
        )
        return sums


def fill_mips(commands: Commands, texture: Texture) -> None:
    """Each is drawn apart and copied in, since OpenGL loses stores to a sampled texture's mips."""
    gpu, finer = commands.gpu, texture
    for mip in range(1, texture.mips):
        half = Texture(gpu, texture.extent(mip)[:2], texture.format)
        kernel = gpu.kernel(_SURVEY, "halve")
        commands.dispatch(
            kernel, half.size, finer=finer, new_map=half, ground_sampler=gpu.sampler()
        )
        commands.copy_texture(half, texture, target_mip=mip)
        finer = half


def _finest_shape(level: Terrain) -> tuple[int, ...]:
    """The rows and columns that hold all the detail of its heights and of its maps."""
    grids = [getattr(level, name) for name in ("heights", "water", *COVER_NAMES)]
    return tuple(np.max([grid.shape for grid in grids if grid is not None], axis=0).tolist())


def for_each_level(values: list[Any]) -> Array:
    """The kernels always have three levels. Those that a terrain lacks repeat its last."""
    return np.array(values + values[-1:] * (MAX_LEVELS - len(values)))


def lay_out(
    world: World, terrain: Terrain, shapes: list[tuple[int, ...]]
) -> tuple[list[dict[str, Any]], tuple[int, ...]]:
    """Each level's `Plot`, with the tallest on the left and the rest beside it; and their size."""
    plots: list[dict[str, Any]] = []
    sizes = [tuple(round_up(side, _MARGIN) + 2 * _MARGIN for side in x[::-1]) for x in shapes]
    corners, x, z = [(0, 0)] * len(sizes), 0, 0
    for index in sorted(range(len(sizes)), key=lambda each: -sizes[each][1]):
        corners[index] = x, z
        x, z = (x, z + sizes[index][1]) if x else (sizes[index][0], 0)
    for index, (level, rock) in enumerate(zip(terrain.levels(), terrain.bedrocks(), strict=True)):
        samples, size, (x, z) = np.array(shapes[index][::-1]), sizes[index], corners[index]
        least = np.subtract(world.local(level.centre), np.divide(level.size, 2))
        scale = (samples - 1) / level.size
        plots.append(
            {
                "corner": (x, z),
                "size": size,
                "to_atlas": (*scale, *(np.add((x, z), _MARGIN) - least * scale)),
                "bounds": (*least, *(least + level.size)),
                "snow_line": rock.snow_line,
                "tier": 0,
            }
        )
    ends = np.max([np.add(plot["corner"], plot["size"]) for plot in plots], axis=0)
    return plots, tuple(ends.tolist())
