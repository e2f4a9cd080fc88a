"""The order of post-processing."""

from __future__ import annotations

import functools
import struct
import zlib

import numpy as np

from skyvale.gpu import Buffer, Gpu, Indirect, Scope, Texture, Uniform, uniform_of
from skyvale.gpu.scratch import Size
from skyvale.gpu.wgsl import count_of
from skyvale.render.frame.drawing import Drawing, Output
from skyvale.render.frame.eye import Eye
from skyvale.render.frame.view import Stage
from skyvale.render.post.chain import FOLDER, Chain
from skyvale.render.post.glow import GlowEffect
from skyvale.render.post.pyramid import Pyramid
from skyvale.scene.environment import TONE_MAPS, Adjustments, Environment

_EDGES = "edges.wgsl"
_EDGE_LISTS = count_of(FOLDER + _EDGES, "LISTS")
_EDGE_COUNTS_BYTES = 16 + 128 * _EDGE_LISTS
# Under one by the error of half floats, so that a colour which 8 bits hold stays flat.
_DITHER_STEPS = 0.88
_UNTOUCHED = Environment(debanding=False)


class PostProcessor:
    """Plans a picture's post-processing, and keeps its table of colour correction."""

    def __init__(self) -> None:
        self._table: tuple[int, Texture] | None = None

    def plan(self, eye: Eye, night_sky: Buffer | None) -> Post:
        """`night_sky` is that of frame/night.wgsl, if the sky was surveyed."""
        gpu, options = eye.world.gpu, eye.options
        environment = _UNTOUCHED if options.debug == "wind" else eye.world.scene.environment
        glow, adjustments = environment.glow, environment.adjustments
        bias = eye.world.meter_bias if environment.auto_exposure else 1.0
        return Post(
            size=eye.size,
            transparent=options.transparent,
            bloom=environment.bloom,
            auto_exposure=environment.auto_exposure,
            night_sky=night_sky,
            has_lamps=any(lamp.energy for lamp in eye.world.scene.lamps),
            glow=GlowEffect.of(glow) if glow else None,
            tone_map=TONE_MAPS.index(environment.tonemap),
            tone=uniform_of(
                FOLDER + "tone.wgsl:Tone",
                exposure=environment.exposure * bias,
                white=_white(environment),
                agx_contrast=environment.agx_contrast,
            ),
            grading=self._grading(gpu, adjustments) if adjustments else None,
            grain=_grain(eye),
            wraps=eye.camera.projection == "equirectangular",
            fxaa=options.antialiasing == "fxaa",
            lists_edges=gpu.profile.runs_both_branches,
            sharpen=options.sharpen,
            debanding=environment.debanding,
        )

    def _grading(self, gpu: Gpu, adjustments: Adjustments) -> Scope:
        table = adjustments.color_correction
        revision = table.revision if table else 0
        if not self._table or self._table[0] != revision:
            texels = next(table.levels()) if table else np.zeros((1, 1, 1, 4))
            texels = texels / 255.0 if texels.dtype == np.uint8 else texels
            volume = Texture(gpu, texels.shape[2::-1], "rgba16float", volume=True)
            self._table = revision, volume.write(texels)
        return Scope(
            FOLDER + "adjust.wgsl",
            CORRECTION_AXES={"2d": 1, "3d": 3}[table.kind] if table else 0,
            correction_table=self._table[1],
            adjustments=uniform_of(
                FOLDER + "adjust.wgsl:Adjustments",
                brightness=adjustments.brightness,
                contrast=adjustments.contrast,
                saturation=adjustments.saturation,
            ),
        )


class Post(Stage):
    """Turns the drawing's colour, which has premultiplied alpha, into a picture of `size`.

    That is rows of sRGB bytes, top first and unpadded: RGB, or straight RGBA if `transparent`.
    If it `wraps`, its left edge goes on from its right.
    """

    size: Size
    transparent: bool
    bloom: float
    auto_exposure: bool
    night_sky: Buffer | None
    has_lamps: bool
    glow: GlowEffect | None
    tone_map: int
    tone: Uniform
    grading: Scope | None
    grain: Scope | None
    wraps: bool
    fxaa: bool
    lists_edges: bool
    sharpen: float
    debanding: bool

    def record(self, drawing: Drawing) -> None:
        color, (width, height), channels = drawing.color, self.size, 3 + self.transparent
        picture = drawing.view.scratch.buffer(
            ("picture", channels), (width * height + 3) * channels
        )
        drawing.recording.linear = color
        drawing.recording.picture = Output(picture, (height, width, channels), np.uint8)
        dither = _DITHER_STEPS * self.debanding
        settings = Scope(
            TONE_MAP=self.tone_map,
            TRANSPARENT=self.transparent,
            tone=self.tone,
            output={"size": self.size, "sharpen": self.sharpen, "dither": dither},
            picture=picture,
            picture_bits=picture,
        )
        chain = Chain(drawing, settings, self.wraps)
        self._add_effects(chain)

        chain.commands.step("tonemap")
        if not self.fxaa and not self.sharpen and color.size == self.size:
            whole = _has_whole_quads(self.size)
            chain.run("develop.wgsl", "develop_to_bytes", _quads(self.size), WHOLE_QUADS=whole)
            return
        display, threads = drawing.view.spare, (color.width, -(-color.height // 4))
        chain.run("develop.wgsl", "develop", threads, developed_out=display)
        if color.size == self.size:
            self._write_bytes(chain, display, self.fxaa)
        else:
            self._write_bytes(chain, self._enlarged(chain, display), fxaa=False)

    def _add_effects(self, chain: Chain) -> None:
        pyramid = Pyramid(chain)
        if self.bloom:
            chain.commands.step("bloom")
            pyramid.add_bloom(self.bloom)
        if self.auto_exposure:
            chain.commands.step("exposure")
            pyramid.add_auto_exposure(self.night_sky, self.has_lamps)
        if self.glow:
            chain.commands.step("glow")
            self.glow.add_to(chain)
        if self.grading:
            chain.scope |= self.grading
        if self.grain:
            chain.scope |= self.grain

    def _enlarged(self, chain: Chain, display: Texture) -> Texture:
        run = functools.partial(chain.run_alone, TRANSPARENT=self.transparent)
        if self.fxaa:
            chain.commands.step("fxaa")
            smoothed = chain.scratch.texture("smoothed", display.size)
            run(_EDGES, "smooth_all", display.size, display=display, smoothed_out=smoothed)
            display = smoothed
        chain.commands.step("enlarge")
        enlarged = chain.scratch.texture("enlarged", self.size)
        run("enlarge.wgsl", "enlarge", self.size, display=display, enlarged_out=enlarged)
        return enlarged

    def _write_bytes(self, chain: Chain, display: Texture, fxaa: bool) -> None:
        listed = fxaa and self.lists_edges
        # A row's last quad may reach three pixels into the next.
        longest = (display.width + 3) * -(-display.height // _EDGE_LISTS) if listed else 0
        counts = chain.scratch.buffer("edge counts", _EDGE_COUNTS_BYTES)
        chain.scope |= Scope(
            display=display,
            edge_counts=counts,
            counted_edges=counts,
            edge_pixels=chain.scratch.buffer("edge pixels", 4 * _EDGE_LISTS * longest),
        )
        chain.commands.step("fxaa" if fxaa else "sharpen")
        if listed:
            chain.run_alone(_EDGES, "empty_lists", _EDGE_LISTS)
        in_place = fxaa and not listed
        chain.run_alone(
            _EDGES,
            "smooth_to_bytes" if in_place else "sharpen_to_bytes",
            _quads(display.size),
            SMOOTH_IN_PLACE=in_place,
            LIST_EDGES=listed,
            TRANSPARENT=self.transparent,
            WHOLE_QUADS=_has_whole_quads(display.size),
        )
        if listed:
            chain.run_alone(_EDGES, "smooth_edges", Indirect(counts), TRANSPARENT=self.transparent)


def _grain(eye: Eye) -> Scope | None:
    sensor = eye.camera.sensor
    if not (sensor and (sensor.noise or sensor.read_noise)):
        return None
    members = uniform_of(
        FOLDER + "grain.wgsl:Grain",
        shot_variance=sensor.noise**2,
        read_variance=sensor.read_noise**2,
        seed=zlib.crc32(struct.pack("<q4d", sensor.seed, eye.world.time, *eye.camera.position)),
    )
    return Scope(FOLDER + "grain.wgsl", grain=members)


def _white(environment: Environment) -> float:
    if environment.tonemap == "agx":
        return max(environment.agx_white, 2.0)
    return 1.0 if environment.tonemap == "linear" else max(environment.white, 1.0)


def _has_whole_quads(size: Size) -> bool:
    return size[0] % 4 == 0


def _quads(size: Size) -> Size:
    """Threads for a kernel that writes four pixels each."""
    return -(-size[0] // 4), size[1]
