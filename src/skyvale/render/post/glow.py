"""Godot's glow."""

from __future__ import annotations

from skyvale.gpu import Plan, Scope, Texture, Uniform, uniform_of
from skyvale.render.post.chain import FOLDER, Chain
from skyvale.scene.environment import GLOW_BLENDS, Glow

_WGSL = "glow_levels.wgsl"
_LEAST_WEIGHT = 1e-4  # Godot leaves out a level below this.


class GlowEffect(Plan):
    weights: tuple[float, ...]
    blend: int
    intensity: float
    settings: Uniform

    @classmethod
    def of(cls, glow: Glow) -> GlowEffect:
        settings = uniform_of(
            f"{FOLDER}{_WGSL}:GlowSettings",
            strength=glow.strength,
            bloom=glow.bloom,
            threshold=glow.hdr_threshold,
            knee=glow.hdr_scale,
            cap=glow.hdr_luminance_cap,
        )
        intensity = glow.mix if glow.blend_mode == "mix" else glow.intensity
        return cls(glow.levels, GLOW_BLENDS.index(glow.blend_mode), intensity, settings)

    def add_to(self, chain: Chain) -> None:
        """Blur the levels that have a weight, and sum them for the tone mapper."""
        used = [index for index, weight in enumerate(self.weights) if weight > _LEAST_WEIGHT]
        levels = self._blurred_levels(chain, max(used, default=0) + 1)
        total = levels[0]
        for turn, index in enumerate(used):
            earlier, total = total, chain.scratch.texture(("glow sum", turn % 2), total.size)
            chain.run_alone(
                _WGSL,
                "add_level",
                total.size,
                blur_in=levels[index],
                earlier_sum=earlier,
                blur_out=total,
                glow_level={"weight": self.weights[index], "earlier_weight": float(turn > 0)},
            )
        chain.scope |= Scope(
            FOLDER + "glow.wgsl",
            GLOW_BLEND=self.blend,
            glow_sum=total if used else chain.scratch.texture("black", (1, 1)),
            glow_blend={"intensity": self.intensity},
        )

    def _blurred_levels(self, chain: Chain, count: int) -> list[Texture]:
        levels = [chain.light]
        for index in range(count):
            size = max(levels[-1].width // 2, 1), max(levels[-1].height // 2, 1)
            source = levels[-1]
            for entry in ("blur_rows", "blur_columns"):
                target = chain.scratch.texture((entry, index), size)
                images = {"blur_in": source, "blur_out": target}
                chain.run(_WGSL, entry, size, FIRST=index == 0, glow=self.settings, **images)
                source = target
            levels.append(source)
        return levels[1:]
