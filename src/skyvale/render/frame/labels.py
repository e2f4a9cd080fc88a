"""The classes of `frame.labels`."""

from __future__ import annotations

import functools
from collections.abc import Callable

from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import checked_argument, instance_of, optional
from skyvale.gpu.wgsl import constants_of
from skyvale.scene.biome import Biome
from skyvale.scene.scene import Scene
from skyvale.scene.species import Species
from skyvale.world.ecology.tiles import far_trees_side

_MOST_LABELS = 256  # A pixel's is a byte.
_NUMBERS = constants_of("render/frame/surface.wgsl", "LABEL_")
_BUILT_IN = tuple(sorted(_NUMBERS, key=_NUMBERS.__getitem__))


def label_names(scene: Scene | None = None) -> tuple[str, ...]:
    """The name of each class in `frame.labels`, by its number.

    With a `scene`, the labels of its own species and ground layers follow, in alphabetical order,
    and then in the same way those of its meshes.
    """
    if scene is None:
        return _BUILT_IN
    return label_names_later(checked_argument("scene", optional(instance_of(Scene)), scene))()


def label_names_later(scene: Scene) -> Callable[[], tuple[str, ...]]:
    """It gives those of the scene as it is now, whatever is done to it meanwhile."""
    species = scene.trees.own_species if scene.trees else ()
    has_far_trees = far_trees_side(scene) is not None
    of_meshes = {getattr(mesh, "label", None) for mesh in scene.meshes}
    return functools.partial(_names, scene.biome, species, has_far_trees, of_meshes)


def _names(
    biome: Biome, species: tuple[Species, ...], has_far_trees: bool, of_meshes: set[str | None]
) -> tuple[str, ...]:
    if has_far_trees:
        scattered = (each.species for x in biome.communities for each in x.members)
        species = tuple({each.name: each for each in (*scattered, *species)}.values())
    own = {layer.label for layer in biome.layers}
    own.update(each.species.label for each in biome.undergrowth)
    own.update(each.label for each in species)
    names = *_BUILT_IN, *sorted(own - _NUMBERS.keys())
    names += tuple(sorted(label for label in of_meshes if label and label not in names))
    if len(names) > _MOST_LABELS:
        raise SkyvaleError(f"a scene may have {_MOST_LABELS} labels, and this has {len(names)}")
    return names
