"""Godot's glow."""

from __future__ import annotations

from skyvale.gpu import Texture, uniform_of
from skyvale.gpu.scratch import Scratch
from skyvale.render.post.chain import FOLDER, Development
from skyvale.scene.environment import GLOW_BLENDS, Glow

_WGSL = "glow_levels.wgsl"
_LEAST_WEIGHT = 1e-4  # Godot leaves out a level below this.


def add_glow(development: Development, scratch: Scratch, glow: Glow) -> None:
    """Blur the levels that `glow` uses, and sum them for the tone mapper."""
    used = [index for index, weight in enumerate(glow.levels) if weight > _LEAST_WEIGHT]
    levels = _blurred_levels(development, scratch, glow, max(used, default=0) + 1)
    add = development.commands.gpu.kernel(FOLDER + _WGSL, "add_level")
    total = levels[0]
    for turn, index in enumerate(used):
        earlier, total = total, scratch.texture(("glow sum", turn % 2), total.size)
        development.run(
            add,
            total.size,
            blur_in=levels[index],
            earlier_sum=earlier,
            blur_out=total,
            glow_level={"weight": glow.levels[index], "earlier_weight": float(turn > 0)},
        )
    development.constants["GLOW_BLEND"] = GLOW_BLENDS.index(glow.blend_mode)
    development.add(
        "glow.wgsl",
        glow_sum=total if used else scratch.texture("black", (1, 1)),
        glow_blend={"intensity": glow.mix if glow.blend_mode == "mix" else glow.intensity},
    )


def _blurred_levels(
    development: Development, scratch: Scratch, glow: Glow, count: int
) -> list[Texture]:
    settings = uniform_of(
        f"{FOLDER}{_WGSL}:GlowSettings",
        strength=glow.strength,
        bloom=glow.bloom,
        threshold=glow.hdr_threshold,
        knee=glow.hdr_scale,
        cap=glow.hdr_luminance_cap,
    )
    levels = [development.light]
    for index in range(count):
        size = max(levels[-1].width // 2, 1), max(levels[-1].height // 2, 1)
        source = levels[-1]
        for entry in ("blur_rows", "blur_columns"):
            target = scratch.texture((entry, index), size)
            kernel = development.kernel(_WGSL, entry, FIRST=index == 0)
            development.run(kernel, size, blur_in=source, blur_out=target, glow=settings)
            source = target
        levels.append(source)
    return levels[1:]
