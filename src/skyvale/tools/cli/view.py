"""`skyvale view`."""

from __future__ import annotations

import dataclasses
import shlex
import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from skyvale.core.errors import printable
from skyvale.core.files import existing_file
from skyvale.tools.cli.options import AdapterOptions, SceneOptions, Size

if TYPE_CHECKING:
    from skyvale.scene.scene import Scene
    from skyvale.scene.textures import Texture
    from skyvale.tools.viewer import Viewer


def view(
    scene: Path | None = None,
    /,
    *,
    size: Size = (1280, 720),
    time: float = 0.0,
    quality: Literal["low", "medium", "high"] | None = None,
    contents: SceneOptions = SceneOptions(),
    adapter: AdapterOptions = AdapterOptions(),
) -> None:
    """Open a window that shows each save, with a panel for the sky's uniforms.

    Parameters
    ----------
    scene
        A sky shader, a .tres, a .tscn, a .toml or a panorama image. Without one, the valley.
    size
        The window's width and height, before the screen's scaling.
    time
        Where the clock starts, in seconds.
    quality
        By default medium, and low on a software driver.
    """
    from skyvale.sky.panorama import suns_of_panorama
    from skyvale.tools import viewer as viewing
    from skyvale.tools.viewer.subjects import FileSubject

    over_valley = not (scene or contents.land or contents.biome or contents.land_cover)
    if over_valley:  # The viewer has a valley of its own, which need not be made at each save.
        scene, contents = contents.sky, dataclasses.replace(contents, sky=None)
    valley_seed = contents.seed
    if scene:
        existing_file(scene)
        contents = dataclasses.replace(contents, seed=0)

    def load() -> Scene:
        loaded = contents.load(scene, adapter)
        if over_valley and not loaded.suns:  # As `load_sky` has it.
            loaded.lights = [*suns_of_panorama(loaded.environment), *loaded.lamps]
        return loaded

    watched = scene or contents.sky
    subject = FileSubject(watched, load) if watched else load()
    with viewing.Viewer(subject, size, adapter.backend, adapter.adapter) as viewer:
        viewer.clock.time = time
        viewer.controls.valley_seed = valley_seed
        viewer.controls.quality = quality or viewer.controls.quality
        if over_valley or not scene:
            viewer.controls.stage = "world"
        try:
            viewing.view(viewer, size)
        finally:
            if options := unsaved_options(viewer):  # So closing the window loses nothing.
                print(printable(f"Tuned, and not saved: {shlex.join(options)}"), file=sys.stderr)


def unsaved_options(viewer: Viewer) -> list[str]:
    """The command-line words that set the tuned values again, unless those have been saved."""
    if not (viewer.has_unsaved_values and viewer.material):
        return []
    tuned = viewer.controls.tuned
    names = (name for name in viewer.material.shader.uniforms if name in tuned)
    return [word for name in names for word in ("--set", f"{name}={_spelled(tuned[name])}")]


def _spelled(value: Any) -> str:
    """As `--set` reads it. Semicolons part an array's elements, and may part any numbers."""
    from skyvale.scene.color import Color
    from skyvale.scene.textures import Texture

    if isinstance(value, Texture):
        return _file_of(value)
    if isinstance(value, Color):
        return f"Color({value.r},{value.g},{value.b},{value.a})"
    if not isinstance(value, tuple):
        return "default" if value is None else str(value).lower()
    return ";".join(_spelled(part).replace(";", ",") for part in value)


def _file_of(texture: Texture) -> str:
    """One that was edited in the window is kept in a temporary file."""
    origin = texture.origin
    assert origin is not None
    if not origin.text:
        return str(origin.path)
    with tempfile.NamedTemporaryFile(prefix="skyvale-", suffix=".tres", delete=False) as file:
        file.write(origin.text.encode())
    return file.name
