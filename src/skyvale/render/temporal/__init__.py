"""Temporal anti-aliasing: one jittered sample a frame, gathered over the frames by their motion."""

from __future__ import annotations

from dataclasses import replace

from skyvale.gpu import Scope, Texture, Uniform, uniform_of
from skyvale.gpu.scratch import Scratch
from skyvale.render.frame.drawing import Drawing
from skyvale.render.frame.eye import Eye
from skyvale.render.frame.history import Turn
from skyvale.render.frame.pose import Pose
from skyvale.render.frame.view import Stage, View
from skyvale.render.frame.world import World
from skyvale.world.lightning import flash_at

_MOTION = "render/temporal/motion.wgsl"
_GATHER = "render/temporal/gather.wgsl"
_HALVING_FLASH = 0.1  # A change of so much of a flash's peak halves the weight of the history.


def gathering_views(eye: Eye, view: View, motions: Scope) -> list[View]:
    """The camera's `view` draws the samples, and a second takes over what came after those.

    `motions` is the sink in which the view's surfaces store theirs.
    """
    assert eye.turn
    moving = SampleMotions.of(eye, view.scratch, motions)
    gathering = Gathering.of(eye, view.scratch, eye.turn)
    scratch = eye.targets.scratch("gathered", eye.size)
    uniforms = eye.uniforms(eye.pose_at(eye.size), eye.size)
    whole = View("camera", eye.size, scratch, uniforms, (gathering,), view.after)
    return [replace(view, after=(moving,)), whole]


class SampleMotions(Stage):
    """Follows the view that draws the samples. Its surfaces must have stored their `motions`."""

    scope: Scope

    @classmethod
    def of(cls, eye: Eye, scratch: Scratch, motions: Scope) -> SampleMotions:
        """`scratch` is that view's."""
        earlier = Pose.of_camera(eye.earlier, eye.size, eye.world.origin)
        moves, depths = _samples(eye, scratch)
        own = Scope(
            _MOTION,
            earlier_view=earlier.uniform(eye.size, eye.pose),
            picture_view=eye.pose_at(eye.size).uniform(eye.size, eye.pose),
            sample_motions_out=moves,
            sample_depths_out=depths,
        )
        return cls(own | motions)

    def record(self, drawing: Drawing) -> None:
        drawing.step("temporal")
        drawing.run(self.scope, "move_samples" if drawing.solids else "move_sky", drawing.view.size)
        drawing.recording.linear = drawing.color


class Gathering(Stage):
    """Gives a view of the picture's size its colour and depth, from the samples and the history.

    Each of `histories` is WGSL's `Gathering`, the texture to read and the one to write. The last
    one shows.
    """

    motions: Texture
    depths: Texture
    histories: tuple[tuple[Uniform, Texture, Texture], ...]

    @classmethod
    def of(cls, eye: Eye, scratch: Scratch, turn: Turn) -> Gathering:
        """`scratch` is that of the view that draws the samples."""
        scale = [drawn / whole for drawn, whole in zip(eye.drawn_size, eye.size, strict=True)]
        shared = {"jitter": turn.jitter, "scale": scale, "moves": turn.number > 0}
        steady = _steadiness(eye.world) if turn.number > 0 else 1.0
        histories = tuple(
            (uniform_of(f"{_GATHER}:Gathering", kept=kept * steady, **shared), before, after)
            for kept, before, after in turn.textures(eye.world.gpu, eye.size)
        )
        return cls(*_samples(eye, scratch), histories)

    def record(self, drawing: Drawing) -> None:
        view, colors = drawing.view, drawing.recording.linear
        assert colors  # `SampleMotions` left them there.
        drawing.step("temporal")
        own = Scope(
            _GATHER,
            sample_colors=colors,
            sample_motions=self.motions,
            sample_depths=self.depths,
            gathered_out=drawing.color,
            gathered_depth_out=view.depth,
        )
        for settings, before, after in self.histories:
            each = Scope(gathering=settings, history=before, history_out=after)
            drawing.run(own | each, "gather", view.size)
        drawing.depth = view.depth
        drawing.scope |= Scope(depth_map=view.depth)


def _steadiness(world: World) -> float:
    """From 1 down to 0, as lightning changes all the light. Edges would keep their old colours."""
    flashes = (
        flash_at(world.scene, time, world.viewpoint)
        for time in (world.time, world.previous.time * world.options.time_scale)
    )
    now, before = (flash.light if flash else 0.0 for flash in flashes)
    return 1 / (1 + ((now - before) / _HALVING_FLASH) ** 2)


def _samples(eye: Eye, scratch: Scratch) -> tuple[Texture, Texture]:
    return (
        scratch.texture("sample motions", eye.drawn_size, "rgba16float"),
        scratch.texture("sample depths", eye.drawn_size, "r32float"),
    )
