"""A biome's stones and ledges: sown round the camera by tile, and traced one by one."""

from __future__ import annotations

import itertools
import math

import numpy as np

from skyvale.core.settings import Array
from skyvale.gpu import Buffer, Commands, Indirect, Scope, uniform_of
from skyvale.gpu.layout import struct_type
from skyvale.gpu.scratch import Scratch
from skyvale.gpu.wgsl import constants_of, count_of
from skyvale.render.frame.bundle import Bundle
from skyvale.render.frame.drawing import Drawing
from skyvale.render.frame.eye import Eye
from skyvale.render.frame.feature import Feature
from skyvale.render.frame.solids import Batch, Solids, Traced
from skyvale.render.frame.stack import Stack
from skyvale.render.frame.world import World
from skyvale.render.terrain import TerrainFeature
from skyvale.scene.biome import Biome
from skyvale.scene.stones import FOOTINGS, Stones
from skyvale.world.habitat import habitat_record, seed_of

_STONE, _TILES = "render/terrain/stones/stone.wgsl", "render/terrain/stones/tiles.wgsl"
_RESOLVE = "render/terrain/stones/resolve.wgsl"
_EYE, _TILE_BYTES = f"{_TILES}:StoneEye", struct_type(f"{_TILES}:StoneTile").itemsize
_TIERS = count_of(_STONE, "STONE_TIERS")
_FINEST_CELL_M = constants_of(_STONE, "FINEST_")["cell"]
_SHORTEST = constants_of(_STONE, "SHORTEST_")["stone"]
_TILES_ACROSS = {"low": 16, "medium": 40, "high": 60}
_FOOTPRINT = 0.55  # Of a stone, as a share of the square of its length.
_LARGE_ROOM = 1 << 19  # Bands. The largest picture, filled 40 stones deep, has fewer.
_STACKED_SLOTS, _STACKED_BANDS = 1 << 16, 1 << 13  # For a view, besides its pixels' share.
_MASKS_A_RAY, _FEWEST_MASKS = 8, 1 << 17  # Rays from one place pass 15,000 tiles at most.
_MOST_MASKS = 1 << 23  # They fill a buffer of 128 MiB.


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
            self._memory = Scratch(gpu)
        if across != self._across or self._sown_on is not self._terrain.survey:
            self._scope = Scope(STONE_TILES=across, families=Buffer(gpu, _families(biome)))
            self._sown = Scratch(gpu)
        self._across, self._sown_on = across, self._terrain.survey
        return True

    def plan(self, eye: Eye) -> Solids:
        place = uniform_of(_EYE, position=eye.pose.position)
        scope = self._scope | Scope(stone_eye=eye.at_camera(place, _EYE, "position"))
        tiles = _TIERS * self._across**2
        if isinstance(eye, Stack):
            memory, pixels = eye.targets.scratch("stones", self._across), math.prod(eye.drawn_size)
            slots, bands = min(64 * tiles, _STACKED_SLOTS + pixels), _STACKED_BANDS + pixels // 4
            # With room to spare, as two tiles that share an entry are both surveyed each time.
            masks = min(8 << (len(eye.hub.places) * tiles).bit_length(), _MOST_MASKS)
            scope |= Scope(
                stone_masks=self._sown.buffer("masks", 16 * masks),
                unknown_tiles=memory.buffer("unknown tiles", 4 * tiles),
                listed_cells=memory.buffer("cells", 4 * 32 * tiles),  # A view has half, at most.
                slots_taken=memory.buffer("slots taken", 4),
            )
        else:
            memory, slots, bands = self._memory, 64 * tiles, _LARGE_ROOM
            scope |= Scope(
                stone_tiles=self._sown.buffer("tiles", _TILE_BYTES * tiles),
                listed_stone_tiles=memory.buffer("listed tiles", 8 * tiles),
            )
        scope |= _slots(memory, self._across, slots) | Scope(
            small_stones=memory.buffer("small", 4 * slots),
            large_stones=memory.buffer("large", 8 * bands),
        )
        lists = memory.buffer("tile lists", 32), memory.buffer("stone lists", 32)
        kind = _StackedStones if eye.stack else _Stones
        return kind(scope, tiles, *lists, self._terrain.shading(eye))

    def plan_rays(self, bundle: Bundle) -> Solids:
        shading = self._terrain.shading(bundle) | Scope(STONE_SHADOW_STEPS=0)
        masks = max(_MASKS_A_RAY * math.prod(bundle.size), _FEWEST_MASKS)
        cache = Scope(stone_masks=self._sown.buffer("masks of rays", 16 * masks))
        return _TracedStones(self._scope | cache, self._across, masks, shading)


class _TracedStones(Traced):
    """Each ray has a slot, for the stone that it meets."""

    name = "stones"
    is_traced_last = True

    scope: Scope
    across: int
    masks: int
    shading: Scope

    def trace(self, drawing: Drawing) -> None:
        scratch, size = drawing.view.scratch, drawing.view.size
        claims, lists = scratch.buffer("claims", 4 * self.masks), scratch.buffer("tile lists", 32)
        own = self._scope(drawing) | Scope(
            "render/terrain/stones/trace.wgsl",
            mask_claims=claims,
            wanted_tiles=scratch.buffer("wanted tiles", 16 * self.masks // _MASKS_A_RAY),
            tile_lists=lists,
            tile_lengths=lists,
            stone_lists=scratch.buffer("stone lists", 32),
        )
        drawing.commands.clear(claims)
        drawing.run(own, "empty_lists", 1)
        drawing.run(own, "want_tiles", size)
        drawing.run(own, "survey_wanted", Indirect(lists))
        drawing.step("stones met")
        drawing.run(own, "trace_stones", size)

    def resolve(self, drawing: Drawing, sink: Scope) -> None:
        own = self._scope(drawing) | Scope(_RESOLVE)
        drawing.shade(own | self.shading | sink, "resolve_stones", "stone")

    def _scope(self, drawing: Drawing) -> Scope:
        return self.scope | _slots(drawing.view.scratch, self.across, math.prod(drawing.view.size))


class _Stones(Solids):
    name = "stones"
    views = ("camera", "mirror", "shadow")  # They are too small to be worth a lamp's six faces.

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

        if drawing.sample == 0:
            drawing.run(own | Scope(_TILES), "empty_lists", 1)
            name = "behind_terrain" if drawing.view.kind == "camera" else "cull"
            cull = own | Scope(
                f"render/terrain/stones/{name}.wgsl",
                SMALL_PIXELS=profile.small_stone_pixels,
                BAND_PIXELS=profile.stone_band_pixels,
            )
            self._list(drawing, cull)
        own |= Scope("render/terrain/stones/draw.wgsl")
        return [
            Batch(own, "draw_small", Indirect(self.stone_lists)),
            Batch(own, "draw_large", Indirect(self.stone_lists, 16)),
        ]

    def resolve(self, drawing: Drawing, sink: Scope) -> None:
        own = self.scope | Scope(_RESOLVE)
        drawing.shade(own | self.shading | sink, "resolve_stones", "stone")

    def _list(self, drawing: Drawing, own: Scope) -> None:
        drawing.run(own, "list_tiles", self.tiles)
        sow = own | Scope("render/terrain/stones/sow.wgsl")
        drawing.run(sow, "sow", Indirect(self.tile_lists), hooked=True)
        drawing.run(own, "cull", Indirect(self.tile_lists, 16), hooked=True)


class _StackedStones(_Stones):
    def begin(self, commands: Commands, scope: Scope) -> None:
        """They keep no windows."""

    def _list(self, drawing: Drawing, own: Scope) -> None:
        own |= Scope("render/terrain/stones/stacked.wgsl")
        drawing.run(own, "find_tiles", self.tiles, hooked=True)
        drawing.run(own, "survey_tiles", Indirect(self.tile_lists), hooked=True)
        drawing.run(own, "sow_cells", Indirect(self.tile_lists, 16), hooked=True)


def _slots(scratch: Scratch, across: int, count: int) -> Scope:
    """Room for so many stones, where `stone_texel` looks for them."""
    size = 64 * across, -(-count // (64 * across))
    places = scratch.texture("stone places", size, "rgba32float")
    traits = scratch.texture("stone traits", size, "rgba32uint")
    return Scope(
        stone_places=places, stone_traits=traits, new_stone_places=places, new_stone_traits=traits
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
