"""Bloom and automatic exposure, which share a pyramid of shrunken frames."""

from __future__ import annotations

from skyvale.gpu import Buffer, Scope, Texture
from skyvale.gpu.scratch import shrunk
from skyvale.render.post.chain import FOLDER, Chain

_WGSL = "pyramid.wgsl"
_WIDEST_HALO_TEXELS = 12  # Rows of the last level, at most: halos keep their share of any picture.
_METERED_TEXELS = 4096
# Each halo is twice as wide as the last and has this much of its energy, so glare falls off a
# little faster than the square of the angle.
_HALO_FALLOFF = 0.8


class Pyramid:
    """A frame's levels, each drawn when it is first asked for."""

    def __init__(self, chain: Chain) -> None:
        self._chain = chain
        self._levels: list[Texture] = []

    def add_bloom(self, share: float) -> None:
        chain, last = self._chain, 1
        while min(self._level(last).size) > _WIDEST_HALO_TEXELS:
            last += 1
        halo, energy = self._levels[last], 1.0
        for index in reversed(range(last)):
            finer = self._levels[index]
            merged = chain.scratch.texture(("halo", index), finer.size)
            energy = 1.0 + _HALO_FALLOFF * energy
            chain.run_alone(
                _WGSL,
                "merge_levels",
                merged.size,
                finer=finer,
                coarser=halo,
                level_out=merged,
                WRAPS=chain.wraps,
                merge={"coarser_share": 1.0 - 1.0 / energy},
            )
            halo = merged
        chain.scope |= Scope(
            FOLDER + "bloom.wgsl", halo=halo, bloom={"share": share}, WRAPS=chain.wraps
        )

    def add_auto_exposure(self, night_sky: Buffer | None, has_lamps: bool) -> None:
        """`night_sky` is that of frame/night.wgsl, if the sky was surveyed."""
        chain, index = self._chain, 0
        while (level := self._level(index)).width * level.height > _METERED_TEXELS:
            index += 1
        reading = chain.scratch.buffer("reading", 8)
        if night_sky:
            chain.scope |= Scope(FOLDER + "night_limit.wgsl", night_sky=night_sky)
        if has_lamps:
            chain.scope |= Scope(FOLDER + "beside_lamps.wgsl")
        chain.run("meter.wgsl", "meter", 1, thumbnail=level, reading_out=reading)
        chain.scope |= Scope(FOLDER + "metered.wgsl", reading=reading)

    def _level(self, index: int) -> Texture:
        if index >= len(self._levels):
            finer = self._level(index - 1) if index else self._chain.light
            entry, factor = ("halve", 2) if index else ("quarter", 4)
            level = self._chain.scratch.texture(("level", index), shrunk(finer.size, factor))
            self._chain.run_alone(
                _WGSL, entry, level.size, finer=finer, level_out=level, WRAPS=self._chain.wraps
            )
            self._levels.append(level)
        return self._levels[index]
