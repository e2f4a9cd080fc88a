"""What optical flow is measured from."""

from __future__ import annotations

import copy
from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

import numpy as np

from skyvale.core.settings import Array, Frozen, checked_argument, instance_of, number, same
from skyvale.scene.camera import Camera
from skyvale.scene.mesh import Mesh
from skyvale.scene.scene import Scene, refuse_strangers
from skyvale.world.animation import camera_at


class Stance(NamedTuple):
    """All that places a mesh's triangles. The arrays are read-only, so they need no copy."""

    mesh: Mesh
    transform: Array
    instances: Array | None
    vertices: Array
    faces: Array

    @classmethod
    def of(cls, mesh: Mesh) -> Stance:
        return cls(mesh, mesh.transform, mesh.instances, mesh.vertices, mesh.faces)


class Moment(NamedTuple):
    """What optical flow is measured from: a camera, a time in seconds, and where meshes stood."""

    camera: Camera
    time: float
    transforms: tuple[tuple[Mesh, Array], ...] = ()
    moving: Scene | None = None  # With the path that the camera is on, for any `time_scale`.
    stances: tuple[Stance, ...] = ()

    @classmethod
    def of(cls, scene: Scene, time: float) -> Moment:
        """The scene as it is now, whatever is done to it later. `time` is as for `render`."""
        checked_argument("scene", instance_of(Scene), scene)
        time = checked_argument("time", number(), time)
        refuse_strangers("meshes", scene.meshes, Mesh)
        moving = None
        if (path := scene.camera_path) or scene.keyframes:
            path = path if isinstance(path, Frozen) else copy.deepcopy(path)
            moving = scene.replace(camera=scene.camera.replace(), camera_path=path)
        stances = tuple(map(Stance.of, scene.meshes))
        transforms = tuple(stance[:2] for stance in stances)
        return cls(camera_at(scene, time).replace(), time, transforms, moving, stances)


def scaled_moment(previous: Any, time_scale: float) -> Moment:
    """The argument `previous`, checked, with its camera where a renderer would have drawn it."""
    moment: Moment = checked_argument("previous", instance_of(Moment), previous)
    checked_argument("previous.camera", instance_of(Camera), moment.camera)
    checked_argument("previous.time", number(), moment.time)
    if moment.moving and time_scale != 1.0:
        return moment._replace(camera=camera_at(moment.moving, moment.time * time_scale))
    return moment


# What shows that a mesh has taken another's place, surest first. `replace` shares what it keeps.
_KINSHIPS: tuple[Callable[[Stance], Hashable], ...] = (
    lambda each: (id(each.vertices), id(each.faces), id(each.mesh.material)),
    lambda each: (id(each.faces), id(each.mesh.material)),
    lambda each: id(each.faces),
    lambda each: id(each.vertices),
)


def moved_since(moment: Moment, meshes: list[Mesh]) -> dict[int, Stance]:
    """How the meshes that have moved stood at `moment`, by their index."""
    kept = {id(stance.mesh): stance for stance in moment.stances}
    earlier = []
    for mesh, transform in moment.transforms:  # They may be given without `stances`.
        stance = kept.get(id(mesh)) or Stance.of(mesh)
        is_same = stance.transform is transform
        earlier.append(stance if is_same else stance._replace(transform=np.asarray(transform)))
    own = {id(stance.mesh): stance for stance in earlier}
    found = {index: own[id(mesh)] for index, mesh in enumerate(meshes) if id(mesh) in own}
    if earlier and len(found) < len(meshes):
        found |= _predecessors(earlier, meshes, found)
    return {
        index: was
        for index, was in found.items()
        if was.transform is not (mesh := meshes[index]).transform
        or was.instances is not mesh.instances
        or was.vertices is not mesh.vertices
    }


def _predecessors(
    earlier: list[Stance], meshes: list[Mesh], known: dict[int, Stance]
) -> dict[int, Stance]:
    """Pair the meshes that are new with those that are gone, where that can be told."""
    staying = {id(stance.mesh) for stance in known.values()}
    gone = {index: each for index, each in enumerate(earlier) if id(each.mesh) not in staying}
    new = {index: Stance.of(mesh) for index, mesh in enumerate(meshes) if index not in known}
    found = {}
    for kinship in _KINSHIPS:
        families: dict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, stances in enumerate((gone, new)):
            for index, stance in stances.items():
                families[kinship(stance)][side].append(index)
        for before, now in families.values():
            for old, index in zip(before, now, strict=True) if len(before) == len(now) else ():
                found[index] = gone.pop(old)
                del new[index]
    if len(earlier) == len(meshes):  # One that was made anew has the same place and faces.
        found |= {n: gone[n] for n in new if n in gone and same(gone[n].faces, new[n].faces)}
    return found
