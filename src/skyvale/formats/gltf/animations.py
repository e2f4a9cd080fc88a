"""A model's animations, as an `Armature` (glTF 2.0, section 3.11)."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from skyvale.core.settings import Array
from skyvale.formats.gltf.accessors import read_floats
from skyvale.formats.gltf.container import Container, Json, refuse_past
from skyvale.formats.gltf.nodes import Nodes, Shape, matrix_of
from skyvale.scene.armature import (
    CUBIC,
    LINEAR,
    MAX_CLIPS,
    MAX_JOINTS,
    MAX_KEYS,
    MAX_MORPH_TARGETS,
    ROTATION,
    SCALE,
    STEP,
    TRANSLATION,
    WEIGHT,
    Armature,
    Clip,
)

_PATHS = {"translation": TRANSLATION, "rotation": ROTATION, "scale": SCALE, "weights": WEIGHT}
_KINDS = {"STEP": STEP, "LINEAR": LINEAR, "CUBICSPLINE": CUBIC}
_ENDS = "input", "output"  # Of a sampler: its times and its values.


class Animations:
    """What they claim is counted when it is made, and read when `armature` is asked for.

    Attributes:
        joints: The index in the armature of each node that it needs.
        first_morphs: Where the weights of each node that morphs start in the armature's.
    """

    def __init__(self, container: Container, nodes: Nodes) -> None:
        self._container, self._nodes = container, nodes
        self._given: list[Json] = container.tree.get("animations", [])
        refuse_past(MAX_CLIPS, len(self._given), "animations")
        samplers = [a["samplers"][c["sampler"]] for a in self._given for c in a["channels"]]
        counts = (container.item("accessors", s[n])["count"] for s in samplers for n in _ENDS)
        if sum(map(abs, counts)) > 2 * MAX_KEYS:
            raise ValueError(f"it has more than the limit of {MAX_KEYS:,} keys in its animations")
        self._moving: set[int | None] = set()
        for index, parent in nodes.parents.items():
            if parent in self._moving or nodes.animated.get(index, set()) - {"weights"}:
                self._moving.add(index)
        moved = [shape for shape in nodes.showing if self.moves(shape)]
        needed: set[int | None] = {node for shape in moved for node in self.followed(shape)}
        for index in reversed(nodes.parents):
            if index in needed:
                needed.add(nodes.parents[index])
        kept = [index for index in nodes.parents if index in needed]
        refuse_past(MAX_JOINTS, len(kept), "joints")
        self.joints = {index: joint for joint, index in enumerate(kept)}
        self.first_morphs: dict[int, int] = {}
        self._weights: list[float] = []
        for shape in (shape for shape in moved if shape.morpher >= 0):
            self.first_morphs[shape.morpher], given = len(self._weights), dict(shape.weights)
            self._weights += [given.get(n, 0.0) for n in range(self.count_targets(shape))]

    def followed(self, shape: Shape) -> list[int]:
        """The nodes that place a shape's vertices. A skin's joints take the place of its own."""
        if shape.skin < 0:
            return self._nodes.showing[shape]
        joints: list[int] = self._container.item("skins", shape.skin)["joints"]
        if not all(joint in self._nodes.parents for joint in joints):
            raise ValueError(f"skins[{shape.skin}] has a joint that is in no tree of nodes")
        return joints

    def moves(self, shape: Shape) -> bool:
        return shape.morpher >= 0 or not self._moving.isdisjoint(self.followed(shape))

    def count_targets(self, shape: Shape) -> int:
        """Those whose weights are animated."""
        primitives = self._container.item("meshes", shape.mesh)["primitives"]
        count = max(len(each.get("targets", ())) for each in primitives) * (shape.morpher >= 0)
        if count > MAX_MORPH_TARGETS:
            raise ValueError(f"a mesh animates more than {MAX_MORPH_TARGETS:,} morph targets")
        return count

    @cached_property
    def armature(self) -> Armature:
        return Armature(
            np.array([self.joints.get(self._nodes.parents[n], -1) for n in self.joints]),  # type: ignore[arg-type]
            np.array([_rest(self._container.item("nodes", index)) for index in self.joints]),
            np.array(self._weights),
            tuple(self._clip(index, each) for index, each in enumerate(self._given)),
        )

    def reach(self, nodes: list[int], vertices: Array) -> float:
        """A generous guess at `Skin.reach`: the way of the joints, and the size of what swings."""
        travels, growths, box = self._extremes
        joints = [self.joints[node] for node in nodes]
        size = np.linalg.norm(np.ptp(np.vstack([vertices, box]), axis=0))
        return float(travels[joints].max() + size * growths[joints].max())

    @cached_property
    def _extremes(self) -> tuple[Array, Array, Array]:
        """How far each joint may be moved and how much enlarged, and a box of the moving ones."""
        armature, matrices = self.armature, self._nodes.matrices
        travels, growths = np.zeros(len(self.joints) + 1), np.ones(len(self.joints) + 1)
        for clip in armature.clips:
            for joint, moved, kind, _, first, keys in clip.channels.tolist():
                step = 3 if kind == CUBIC else 1
                values = clip.values[first + step // 2 : first + step * keys : step, :3]
                if moved == TRANSLATION:
                    away = np.linalg.norm(values - armature.rest[joint, moved, :3], axis=1).max()
                    travels[joint] = max(travels[joint], away)
                elif moved == SCALE and (rest := abs(armature.rest[joint, moved, :3]).max()):
                    growths[joint] = max(growths[joint], abs(values).max() / rest)
        for (node, joint), parent in zip(self.joints.items(), armature.parents, strict=True):
            scale = np.linalg.norm(matrices[self._nodes.parents[node]][:3, :3], axis=0).max()
            travels[joint] = travels[parent] + scale * growths[parent] * travels[joint]
            growths[joint] = max(growths[joint], growths[parent])
        pivots = [matrices[node][:3, 3] for node in self.joints if node in self._moving]
        box = [np.min(pivots, 0), np.max(pivots, 0)] if pivots else []
        return travels, growths, np.reshape(box, (-1, 3))

    def _clip(self, index: int, animation: Json) -> Clip:
        channels, times, values = [], [np.zeros(0)], [np.zeros((0, 4))]
        time_count = value_count = 0
        for channel in animation["channels"]:
            node, moved = channel["target"].get("node"), _PATHS.get(channel["target"]["path"])
            sampler = animation["samplers"][channel["sampler"]]
            keys, given = (read_floats(self._container, sampler[name]) for name in _ENDS)
            times.append(keys.ravel())  # Even what moves nothing here counts for the clip's length.
            first_time, time_count = time_count, time_count + keys.size
            if moved is None or node not in (self.first_morphs if moved == WEIGHT else self.joints):
                continue
            kind = _KINDS[sampler.get("interpolation", "LINEAR")]
            rows = given.reshape(keys.size * (3 if kind == CUBIC else 1), -1)
            if moved != WEIGHT and rows.shape[1] != 3 + (moved == ROTATION):
                raise ValueError(
                    f"animations[{index}] has {len(given)} values for {keys.size} keys"
                )
            tracks = {self.joints.get(node, 0): rows}
            if moved == WEIGHT:
                tracks = dict(enumerate(rows.T[..., None], self.first_morphs[node]))
            for target, own in tracks.items():
                channels.append((target, moved, kind, first_time, value_count, keys.size))
                values.append(np.zeros((len(own), 4), np.float32))
                values[-1][:, : own.shape[1]], value_count = own, value_count + len(own)
        name = str(animation.get("name") or f"animation {index}")
        table = np.array(channels, np.int64).reshape(-1, 6)
        return Clip(name, table, np.concatenate(times), np.concatenate(values))


def _rest(node: Json) -> Array:
    """Its translation, quaternion and scale. The specification says that a matrix has them."""
    rest, matrix = np.zeros((3, 4)), matrix_of(node)
    rest[TRANSLATION, :3] = matrix[:3, 3]
    if "matrix" not in node:
        rest[ROTATION], rest[SCALE, :3] = node.get("rotation", (0, 0, 0, 1)), node.get("scale", 1)
        return rest
    basis = matrix[:3, :3]
    scale = np.linalg.norm(basis, axis=0) * (-1 if np.linalg.det(basis) < 0 else 1)
    turn = basis / np.where(scale == 0, 1, scale)
    # The quaternion is this matrix's greatest eigenvector (Bar-Itzhack 2000).
    axis, trace = (turn - turn.T)[[2, 0, 1], [1, 2, 0]], np.trace(turn)
    fit = np.block([[turn + turn.T - trace * np.eye(3), axis[:, None]], [axis, trace]])
    rest[ROTATION], rest[SCALE, :3] = np.linalg.eigh(fit)[1][:, -1], scale
    return rest
