"""What temporal anti-aliasing keeps of a run of frames, and whose turn it is."""

from __future__ import annotations

from typing import NamedTuple

from skyvale.core.settings import Vector2
from skyvale.gpu import Gpu, Texture
from skyvale.gpu.scratch import Size
from skyvale.render.frame.options import Options
from skyvale.scene.camera import Camera

# A film's history is renewed this often, by one that was begun `LEAD_FRAMES` before. So a worker
# that starts that early draws the bytes of an unbroken run.
RENEWAL_FRAMES = 32
LEAD_FRAMES = 12
SETTLING_FRAMES = 12  # They are drawn before a run's first frame, at its time.
_STILL_SAMPLES = 16
_JITTER_STEPS = 0.7548776662466927, 0.5698402909980532  # They fill a square evenly (Roberts 2018).


class History:
    """The gathered pictures of one run of frames, by generation. Only a film has more than one."""

    def __init__(self, renews: bool = False) -> None:
        self.renews = renews
        self.pictures: dict[int, tuple[Texture, Texture]] = {}
        self.spare: list[tuple[Texture, Texture]] = []
        self.made_for: tuple[Gpu, Size] | None = None


class Turn(NamedTuple):
    """A frame of a run. Those that settle its first picture have a `number` below 0."""

    history: History
    number: int

    @property
    def jitter(self) -> Vector2:
        x, y = ((0.5 + self.number * step) % 1.0 - 0.5 for step in _JITTER_STEPS)
        return x, y

    def textures(self, gpu: Gpu, size: Size) -> list[tuple[bool, Texture, Texture]]:
        """For each live generation: whether it goes on, what to read and what to write.

        The last is the one to show. Ask once a frame.
        """
        history, live = self.history, [0]
        if history.renews and self.number > 0:
            ahead, shown = ((self.number + lead) // RENEWAL_FRAMES for lead in (LEAD_FRAMES, 0))
            live = list(dict.fromkeys((ahead, shown)))
        if history.made_for != (gpu, size):
            history.pictures, history.spare, history.made_for = {}, [], (gpu, size)
        history.spare += [history.pictures.pop(old) for old in history.pictures.keys() - live]
        found = []
        for generation in live:
            goes_on = generation in history.pictures
            if goes_on:
                after, before = history.pictures[generation]
            elif history.spare:
                after, before = history.spare.pop()
            else:
                after, before = (Texture(gpu, size, "rgba32uint") for _ in range(2))
            history.pictures[generation] = before, after
            found.append((goes_on, before, after))
        return found


def can_gather(camera: Camera, options: Options) -> bool:
    """Other cameras are assembled from several views, which have no history."""
    return camera.is_pinhole and not camera.shutter and options.supersample == 1


def without_history(options: Options, in_run: bool) -> Options:
    """For a picture that cannot be gathered over time. A still gets the samples of a run."""
    if not options.is_temporal:
        return options
    if in_run:
        return options.replace(antialiasing="msaa4")
    samples = max(options.supersample, _STILL_SAMPLES)
    return options.replace(antialiasing="none", supersample=samples, render_scale=1.0)
