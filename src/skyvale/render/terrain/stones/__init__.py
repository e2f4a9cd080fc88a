"""A biome's stones and ledges: sown round the camera by tile, and traced one by one."""

from __future__ import annotations

import itertools
import math

import numpy as np

from skyvale.core.settings import Array
from skyvale.gpu import Buffer, Commands, Gpu, Indirect, Scope, Threads, uniform_of
from skyvale.gpu.layout import struct_type
from skyvale.gpu.scratch import Scratch
from skyvale.gpu.wgsl import constants_of, count_of
from skyvale.render.frame.bundle import Bundle
from skyvale.render.frame.drawing import Drawing
from skyvale.render.frame.eye import Eye
from skyvale.render.frame.feature import Feature
from skyvale.render.frame.solids import Batch, Solids, Traced
from skyvale.render.frame.world import World
from skyvale.render.terrain import TerrainFeature
from skyvale.scene.biome import Biome
from skyvale.scene.stones import FOOTINGS, Stones
from skyvale.world.habitat import habitat_record, seed_of

_STONE, _TILES = "render/terrain/stones/stone.wgsl", "render/terrain/stones/tiles.wgsl"
_RESOLVE = "render/terrain/stones/resolve.wgsl"
_TIERS = count_of(_STONE, "STONE_TIERS")
_FINEST_CELL_M = constants_of(_STONE, "FINEST_")["cell"]
_SHORTEST = constants_of(_STONE, "SHORTEST_")["stone"]
_TILES_ACROSS = {"low": 16, "medium": 40, "high": 60}
_FOOTPRINT = 0.55  # Of a stone, as a share of the square of its length.
_LARGE_ROOM = 1 << 19  # Bands. The largest picture, filled 40 stones deep, has fewer.


class StoneFeature(Feature):
    """It is prepared after the `terrain`, whose maps it reads."""

    def __init__(self, terrain: TerrainFeature) -> None:
        self._terrain = terrain
        self._across, self._sown_on = 0, object()

    def prepare(self, world: World) -> bool:
        biome, gpu = world.scene.biome, world.gpu
        if not world.has_stones:
            return False
        across = _TILES_ACROSS[world.options.quality]
        if across != self._across:
            self._memory, self._lists = _memory(gpu, across), (Buffer(gpu, 32), Buffer(gpu, 32))
        if across != self._across or self._sown_on is not self._terrain.survey:
            tile_bytes = struct_type(f"{_TILES}:StoneTile").itemsize
            self._scope = self._memory | Scope(
                STONE_TILES=across,
                families=Buffer(gpu, _families(biome)),
                stone_tiles=Buffer(gpu, tile_bytes * _TIERS * across**2),
            )
        self._across, self._sown_on = across, self._terrain.survey
        return True

    def plan(self, eye: Eye) -> Solids:
        place = uniform_of(f"{_TILES}:StoneEye", position=eye.pose.position)
        tiles = _TIERS * self._across**2
        return _Stones(
            self._scope | Scope(stone_eye=place), tiles, *self._lists, self._terrain.shading(eye)
        )

    def plan_rays(self, bundle: Bundle) -> Solids:
        shading = self._terrain.shading(bundle) | Scope(STONE_SHADOW_STEPS=0)
        return _TracedStones(self._scope, self._across, shading)


class _TracedStones(Traced):
    """Each ray has a slot, for the stone that it meets."""

    name = "stones"

    scope: Scope
    across: int
    shading: Scope

    def trace(self, drawing: Drawing) -> None:
        own = self._scope(drawing) | Scope("render/terrain/stones/trace.wgsl")
        drawing.run(own, "trace_stones", drawing.view.size)

    def resolve(self, drawing: Drawing, sink: Scope) -> None:
        own = self._scope(drawing) | Scope(_RESOLVE)
        drawing.shade(own | self.shading | sink, "resolve_stones", "stone")

    def _scope(self, drawing: Drawing) -> Scope:
        return self.scope | _slots(drawing.view.scratch, self.across, math.prod(drawing.view.size))


class _Stones(Solids):
    name = "stones"

    scope: Scope
    tiles: int
    tile_lists: Buffer
    stone_lists: Buffer
    shading: Scope

    def begin(self, commands: Commands, scope: Scope) -> None:
        commands.step("stones culling")
        scope |= self.scope | Scope(_TILES)
        commands.dispatch(scope.kernel(commands.gpu, "place_tiles"), self.tiles, scope)

    def cull(self, drawing: Drawing) -> list[Batch]:
        profile = drawing.gpu.profile
        own = self.scope | Scope(
            tile_lists=self.tile_lists,
            tile_lengths=self.tile_lists,
            stone_lists=self.stone_lists,
            stone_lengths=self.stone_lists,
        )

        def run(name: str, entry: str, threads: Threads, **constants: float) -> None:
            path = f"render/terrain/stones/{name}.wgsl"
            drawing.run(own | Scope(path, **constants), entry, threads, hooked=name != "tiles")

        if drawing.sample == 0:
            run("tiles", "empty_lists", 1)
            run("tiles", "list_tiles", self.tiles)
            run("sow", "sow", Indirect(self.tile_lists))
            run(
                "behind_terrain" if drawing.view.kind == "camera" else "cull",
                "cull",
                Indirect(self.tile_lists, 16),
                SMALL_PIXELS=profile.small_stone_pixels,
                BAND_PIXELS=profile.stone_band_pixels,
            )
        own |= Scope("render/terrain/stones/draw.wgsl")
        return [
            Batch(own, "draw_small", Indirect(self.stone_lists)),
            Batch(own, "draw_large", Indirect(self.stone_lists, 16)),
        ]

    def resolve(self, drawing: Drawing, sink: Scope) -> None:
        own = self.scope | Scope(_RESOLVE)
        drawing.shade(own | self.shading | sink, "resolve_stones", "stone")


def _slots(scratch: Scratch, across: int, count: int) -> Scope:
    """Room for so many stones, where `stone_texel` looks for them."""
    size = 64 * across, -(-count // (64 * across))
    places = scratch.texture("stone places", size, "rgba32float")
    traits = scratch.texture("stone traits", size, "rgba32uint")
    return Scope(
        stone_places=places, stone_traits=traits, new_stone_places=places, new_stone_traits=traits
    )


def _memory(gpu: Gpu, across: int) -> Scope:
    count = 64 * _TIERS * across**2
    return _slots(Scratch(gpu), across, count) | Scope(
        listed_stone_tiles=Buffer(gpu, 8 * _TIERS * across**2),
        small_stones=Buffer(gpu, 4 * count),
        large_stones=Buffer(gpu, 8 * _LARGE_ROOM),
    )


def _families(biome: Biome) -> Array:
    """WGSL's `Families`."""
    table = np.zeros(1, struct_type("render/terrain/stones/families.wgsl:Families"))
    for index, each in enumerate(biome.stones):
        table["each"][0, index] = (
            habitat_record(each.habitat, biome.seed),
            [each.on == x or (each.on == "any" and x != "cliff foot") for x in FOOTINGS[:4]],
            each.tint,
            each.variety,
            _lengths(each),
            each.thickness,
            each.sorting,
            each.clumping,
            each.roundness,
            each.sunk,
            math.radians(each.tumble),
            each.is_bedded,
            seed_of(biome.seed, each.name),
        )
    shares = [_shares(each) for each in biome.stones]
    count = 0
    for tier in range(_TIERS):
        rows = [(index, *own[tier], 0.0) for index, own in enumerate(shares) if tier in own]
        table["shares"][0, count : count + len(rows)] = rows
        table["tiers"][0, tier, :2] = count, count + len(rows)
        count += len(rows)
    return table


def _lengths(stones: Stones) -> tuple[float, float]:
    """A range of one length would hold no stone, so each is at least a quarter wide."""
    least, most = stones.sizes
    return min(least, most / 1.25), most


def _shares(stones: Stones) -> dict[int, tuple[float, float]]:
    """For each tier that has some of its lengths: the odds of a cell, and its rank from -1 to 1."""
    least, most = np.log2(np.divide(_lengths(stones), _SHORTEST * _FINEST_CELL_M))
    edges = np.clip(np.arange(_TIERS + 1), least, most)
    tiers = {k: ends for k, ends in enumerate(itertools.pairwise(edges)) if ends[1] > ends[0]}
    whole = sum((high - low) / stones.skew**k for k, (low, high) in tiers.items())
    shares = {}
    for tier, (low, high) in tiers.items():
        footprint = _FOOTPRINT * _SHORTEST**2 * 2 ** (low + high - 2 * tier)  # In cells.
        odds = stones.cover / stones.skew**tier / whole / footprint
        shares[tier] = odds, (low + high - least - most) / (most - least)
    return shares
