"""Probes, by which glossy meshes mirror the land and each other: see render/reflections.py."""

from __future__ import annotations

from skyvale.gpu import Buffer, Scope, Uniform, uniform_of
from skyvale.gpu.wgsl import count_of
from skyvale.render.frame.drawing import Drawing
from skyvale.render.frame.eye import Eye
from skyvale.render.frame.view import Stage
from skyvale.render.lighting.probes.choice import Probe

_LAYOUT, _STORE = "render/lighting/probes/layout.wgsl", "render/lighting/probes/store.wgsl"
_MOST_PROBES, _SMALLEST = (count_of(_LAYOUT, name) for name in ("MOST_PROBES", "SMALLEST_PROBE"))
_STEPS = {"low": 16, "medium": 32, "high": 64}
_NO_PROBE = Probe(*[(0.0, 0.0, 0.0)] * 3)


def probes_uniform(probes: list[Probe], side: int) -> Uniform:
    each = probes + [_NO_PROBE] * (_MOST_PROBES - len(probes))
    return uniform_of(f"{_LAYOUT}:Probes", each=each, count=len(probes), side=side)


def offer_probes(eye: Eye, probes: list[Probe], side: int) -> Buffer:
    """Have a camera's meshes mirror the maps in the buffer that it returns."""
    scratch = eye.targets.scratch("probes", side)
    texels = scratch.room("texels", 8 * 3 * side * side * len(probes))
    eye.scope |= Scope(probes=probes_uniform(probes, side), probe_texels=texels)
    steps = _STEPS[eye.options.quality]
    eye.lighting |= Scope("render/lighting/probes/mirror.wgsl", PROBE_STEPS=steps)
    return texels


class StoreFace(Stage):
    """Comes after a face is lit. The last face of all then has every probe blurred.

    `ground` may have a hook for `unseen_ground`.
    """

    texels: Buffer
    side: int
    probe: int
    face: int
    is_last: bool
    ground: Scope

    def record(self, drawing: Drawing) -> None:
        drawing.step("maps")
        own = Scope(_STORE, probe_texels_out=self.texels)
        face = Scope(probe_face={"probe": self.probe, "face": self.face}, face_color=drawing.color)
        drawing.run(own | face | self.ground, "store_face", (self.side, self.side), hooked=True)
        for level in range(1, (self.side // _SMALLEST).bit_length() if self.is_last else 0):
            threads = self.side >> level, self.side >> level, self.probe + 1
            drawing.run(own | Scope(probe_level={"level": level}), "blur_level", threads)
