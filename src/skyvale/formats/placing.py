"""One call that reads a model and puts it into a scene."""

from __future__ import annotations

import os
from collections.abc import Sequence

from numpy.typing import ArrayLike

from skyvale.core.errors import SkyvaleError, brief
from skyvale.core.files import FileName
from skyvale.core.settings import Vector2, checked_argument, instance_of
from skyvale.formats.gltf import load_model
from skyvale.scene.mesh import Mesh
from skyvale.scene.objects import as_one_object
from skyvale.scene.scene import Scene, refuse_strangers
from skyvale.world.placing import Placing


def place(
    scene: Scene,
    model: FileName | Mesh | Sequence[Mesh],
    at: Vector2 | None = None,
    *,
    height: float | None = None,
    heading: float | None = None,
    upright: bool = False,
    sink: float = 0.0,
    count: int | None = None,
    radius: float = 50.0,
    seed: int = 0,
    path: ArrayLike | None = None,
    speed: float = 1.4,
    loop: bool = False,
    label: str | None = None,
    name: str | None = None,
    animation: str | int | None = None,
) -> list[Mesh]:
    """Stand a model on the ground as one object. It adds new meshes to `scene`, and returns them.

    Args:
        model: A file for `load_model`, or meshes, which are not changed.
        at: Where the middle of its base goes, as (x, z). By default that is (0, 0).
        height: Metres from its lowest point to its highest. None keeps its size.
        heading: Degrees that it is turned about Y. At 0 a glTF model faces +Z, and at 90, +X.
        upright: Whether it stays level, as a house does. If not, it leans with the slope.
        sink: Metres that it is lowered into the ground. A negative number lifts it.
        count: Scatter so many copies on free ground. Without a `heading`, they face all ways.
        radius: Metres within which they stand, round `at` or else round the camera.
        seed: Another number gives other places.
        path: N × 2 places (x, z) that it follows from the time 0 on, facing ahead.
        speed: Metres a second along the path.
        loop: Whether it goes round the path for ever. If not, it stops at the end.
        label: Its class in `frame.labels`.
        name: What `frame.objects` calls it.
        animation: The name or index of one that it plays. Copies each start at another point of it.
    """
    checked_argument("scene", instance_of(Scene), scene)
    refuse_strangers("meshes", scene.meshes, Mesh)
    placing = Placing(at, height, heading, upright, sink, count, radius, seed, path, speed, loop)  # type: ignore[arg-type]
    if isinstance(model, str | os.PathLike):
        model = load_model(model)
    parts = [model] if isinstance(model, Mesh) else model
    if not isinstance(parts, Sequence) or not all(isinstance(part, Mesh) for part in parts):
        raise SkyvaleError(f"model must be a file or a list of Mesh objects, not {brief(model)}")
    meshes = placing.placed(scene, as_one_object(parts, name, label, animation))
    scene.meshes += meshes
    return meshes
