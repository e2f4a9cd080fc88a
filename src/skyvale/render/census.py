"""Lists the objects that a frame shows.

What an object would cover if nothing hid it is read from pictures of the objects alone, through the
same camera. So it holds for every lens, and for holes and poses. Objects that cannot hide each
other share a picture.
"""

from __future__ import annotations

import bisect
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from skyvale.core.rotations import nearest_rotation
from skyvale.core.settings import Array
from skyvale.render.frame import Frame
from skyvale.render.frame.moment import Moment
from skyvale.render.frame.seen import Box2, SeenObject
from skyvale.scene.camera import Camera
from skyvale.scene.mesh import Material, Mesh, unit
from skyvale.scene.objects import ONCE, Group, box_of, groups_of, instances_of, points_of
from skyvale.scene.scene import Scene

if TYPE_CHECKING:
    from skyvale.render.renderer import Renderer

_NOTHING = np.diag([0.0, 0.0, 0.0, 1.0])  # An instance that fills the place of a missing one.
_MARGIN = 1.05  # Of a bounding sphere, for what moves while a rolling shutter reads.


class _Member(NamedTuple):
    """One copy of a model."""

    group: Group
    copy: int

    def instances(self, mesh: Mesh) -> Array:
        """Those of one of its meshes that are its own."""
        return instances_of(mesh)[self.copy * mesh.repeats :][: mesh.repeats]


def objects_in(
    frame: Frame, meshes: list[Mesh], earlier: Moment, alone: Renderer
) -> tuple[SeenObject, ...]:
    """`meshes` stand as the frame has them. `alone` gives `instances` at the frame's size."""
    groups = list(groups_of(meshes))
    seen = _extents(frame.instances, groups[-1].first_id + groups[-1].copies if groups else 0)
    if not seen:
        return ()
    members = {}
    for number in seen:
        group = groups[bisect.bisect(groups, number, key=lambda each: each.first_id) - 1]
        members[number] = _Member(group, number - group.first_id)
    shown = dict.fromkeys(member.group for member in members.values())
    bare = {n: _outline(meshes[n], str(group.first_id)) for group in shown for n in group.parts}
    camera = frame.camera.replace(lens=None, sensor=None)
    posed = alone.posed_vertices(Scene(camera, meshes=[*bare.values()]), frame.time)
    points = {n: points_of(bare[n], own) for n, own in zip(bare, posed, strict=True)}
    boxes = {number: _box(member, meshes, points) for number, member in members.items()}

    whole: dict[int, tuple[Box2, int]] = {}
    spheres = np.array([(*centre, np.linalg.norm(size) / 2) for _, centre, size in boxes.values()])
    for turn in _turns(spheres, camera):
        numbers = np.array([*members])[turn].tolist()
        scene = Scene(camera, meshes=_only([members[n] for n in numbers], bare))
        found = _extents(alone.render(scene, frame.time, earlier).instances, len(numbers) + 1)
        whole |= {numbers[place - 1]: extent for place, extent in found.items()}

    objects = []
    for number, (box, pixels) in seen.items():
        first = meshes[members[number].group.parts[0]]
        full_box, full = whole.get(number, (box, pixels))
        pose, centre, size = boxes[number]
        flat = box, pixels, _union(box, full_box), max(full, pixels)
        solid = pose, tuple(centre.tolist()), tuple(size.tolist())
        objects.append(SeenObject(number, first.name, first.label or "mesh", *flat, *solid))
    return tuple(objects)


def _extents(instances: Array, end: int) -> dict[int, tuple[Box2, int]]:
    """The box and the pixels of each number from 1 to before `end` that the picture has."""
    rows, columns = np.nonzero((instances > 0) & (instances < end))
    numbers = instances[rows, columns]
    counts = np.bincount(numbers)
    lows, highs = np.full((2, len(counts)), max(instances.shape)), np.zeros((2, len(counts)), int)
    for low, high, places in zip(lows, highs, (columns, rows), strict=True):
        np.minimum.at(low, numbers, places)
        np.maximum.at(high, numbers, places + 1)
    boxes = np.vstack([lows, highs - lows]).T
    return {int(n): (tuple(boxes[n].tolist()), int(counts[n])) for n in np.flatnonzero(counts)}


def _union(one: Box2, other: Box2) -> Box2:
    left, top = min(one[0], other[0]), min(one[1], other[1])
    right, bottom = (max(box[n] + box[n + 2] for box in (one, other)) for n in (0, 1))
    return left, top, right - left, bottom - top


def _outline(mesh: Mesh, name: str) -> Mesh:
    """A copy with only what decides which pixels it covers."""
    given, cutoff = mesh.material, mesh.material.mask_cutoff
    material = Material(alpha_cutoff=cutoff, alpha=given.alpha, double_sided=given.double_sided)
    bare = mesh.replace(material=material, normals=None, tangents=None, label=None, name=name)
    if not cutoff:
        return bare.replace(uvs=None, second_uvs=None, colors=None)
    material.albedo_texture, material.albedo_mapping = given.albedo_texture, given.albedo_mapping
    return bare


def _box(
    member: _Member, meshes: list[Mesh], points: dict[int, Array]
) -> tuple[Array, Array, Array]:
    """Its pose, and the centre and the size of its box."""
    parts = [n for n in member.group.parts if len(points[n]) and len(member.instances(meshes[n]))]
    lead = min((meshes[index] for index in parts), key=lambda mesh: mesh.repeats)
    is_whole = lead.repeats > 1 and member.group.copies == 1  # Its instances place only parts.
    pose = np.array(lead.transform if is_whole else lead.transform @ member.instances(lead)[0])
    pose[:3, 0] *= -1 if np.linalg.det(pose) < 0 else 1  # A mirror image has a pose too.
    pose[:3, :3] = nearest_rotation(pose[:3, :3])
    inverse = np.linalg.inv(pose)
    own = [
        box_of(points[n], inverse @ meshes[n].transform @ member.instances(meshes[n]))
        for n in parts
    ]
    corners = np.concatenate(own).reshape(-1, 3)
    low, high = corners.min(axis=0), corners.max(axis=0)
    return pose, pose[:3] @ (*(low + high) / 2, 1.0), high - low


def _turns(spheres: Array, camera: Camera) -> Iterator[Array]:
    """Sets of the indices of N × 4 spheres, in none of which the camera sees two overlap."""
    offsets, radii = spheres[:, :3] - camera.position, _MARGIN * spheres[:, 3]
    if camera.projection == "orthographic":
        places = offsets @ camera.axes()[:2].T
    else:  # On the unit sphere, chords are shorter than angles, so they err on the safe side.
        places, sines = unit(offsets), radii / np.linalg.norm(offsets, axis=1).clip(1e-30)
        radii = np.where(sines < 1, np.arcsin(sines.clip(0, 1)), np.pi)
    turns = np.zeros(len(spheres), int)
    for index, (place, radius) in enumerate(zip(places, radii, strict=True)):
        overlaps = np.linalg.norm(places[:index] - place, axis=1) < radii[:index] + radius
        turns[index] = np.bincount(turns[:index][overlaps], minlength=index + 1).argmin()
    return (np.flatnonzero(turns == turn) for turn in range(turns.max() + 1))


def _only(members: list[_Member], bare: dict[int, Mesh]) -> list[Mesh]:
    """All the meshes, so that they stay uploaded, with the instances of these members alone."""
    kept: dict[int, list[Array]] = {index: [] for index in bare}
    for member in members:
        for index in member.group.parts:
            own = member.instances(bare[index])
            kept[index] += [own, np.tile(_NOTHING, (bare[index].repeats - len(own), 1, 1))]
    return [bare[n].replace(instances=np.concatenate([ONCE[:0], *own])) for n, own in kept.items()]
