"""The stages between scene light and display light, which all run inside one kernel."""

from __future__ import annotations

from typing import Any

from skyvale.gpu import Commands, Kernel, Texture
from skyvale.gpu.scratch import Size
from skyvale.gpu.wgsl import Constant
from skyvale.scene.environment import TONE_MAPS, Environment

FOLDER = "render/post/"


class Development:
    """One frame's stages so far: their WGSL files, constants and resources."""

    def __init__(
        self, commands: Commands, light: Texture, environment: Environment, transparent: bool
    ) -> None:
        self.commands, self.light = commands, light
        self.files: tuple[str, ...] = (FOLDER + "develop.wgsl",)
        self.constants: dict[str, Constant] = {
            "TONE_MAP": TONE_MAPS.index(environment.tonemap),
            "TRANSPARENT": transparent,
        }
        self.resources: dict[str, Any] = {
            "scene_light": light,
            "linear_clamp": commands.gpu.sampler(),
            "tone": {
                "exposure": environment.exposure,
                "white": _white(environment),
                "agx_contrast": environment.agx_contrast,
            },
        }

    def add(self, file: str, **resources: Any) -> None:
        """Put a stage in place of its default."""
        self.files += (FOLDER + file,)
        self.resources |= resources

    def kernel(self, file: str, entry: str, **constants: Constant) -> Kernel:
        """A kernel that sees the stages so far."""
        files = (FOLDER + file, *self.files)
        return self.commands.gpu.kernel(files, entry, "", **self.constants, **constants)

    def run(self, kernel: Kernel, threads: Size | int, **own: Any) -> None:
        self.commands.dispatch(kernel, threads, self.resources, **own)


def _white(environment: Environment) -> float:
    if environment.tonemap == "agx":
        return max(environment.agx_white, 2.0)
    return 1.0 if environment.tonemap == "linear" else max(environment.white, 1.0)
