"""The classes of `frame.labels`."""

from __future__ import annotations

from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import checked_argument, instance_of, optional
from skyvale.gpu.wgsl import constants_of
from skyvale.scene.scene import Scene

_MOST_LABELS = 256  # A pixel's is a byte.


def label_names(scene: Scene | None = None) -> tuple[str, ...]:
    """The name of each class in `frame.labels`, by its number.

    With a `scene`, the labels of its own species and ground layers follow, in alphabetical order.
    """
    numbers = constants_of("render/frame/surface.wgsl", "LABEL_")
    built_in = sorted(numbers, key=numbers.__getitem__)
    if scene is None:
        return tuple(built_in)
    checked_argument("scene", optional(instance_of(Scene)), scene)
    own = {layer.label for layer in scene.biome.layers}
    own.update(each.species.label for each in scene.biome.undergrowth)
    own.update(each.label for each in (scene.trees.own_species if scene.trees else ()))
    names = *built_in, *sorted(own - numbers.keys())
    if len(names) > _MOST_LABELS:
        raise SkyvaleError(f"a scene may have {_MOST_LABELS} labels, and this has {len(names)}")
    return names
