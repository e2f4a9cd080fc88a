"""Stems and boulders as the simple shapes of a physics engine."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from skyvale.core.settings import Array
from skyvale.gpu import Buffer, Scope
from skyvale.gpu.layout import struct_type
from skyvale.render.frame.world import World
from skyvale.render.scatter.library import Library
from skyvale.render.scatter.rays import finest_parts
from skyvale.world.plants.parts import KINDS

_POSES = "render/scatter/poses.wgsl"
_POSE = struct_type(f"{_POSES}:TreePose")
_LOG_LENGTH = 4.0  # A solid that is longer than so many times its thickness is a capsule.


@dataclass(frozen=True, eq=False, repr=False)
class CollisionShapes:
    """N capsules for stems, boughs and logs, and M ellipsoids for boulders, in still air.

    Attributes:
        capsule_ends: N × 2 × 3: the middles of their two caps, in the world.
        capsule_radii: N, in metres.
        capsule_trees: N indices into `scene.trees`.
        ellipsoid_centres: M × 3, in the world.
        ellipsoid_axes: M × 3 × 3: rotations, whose columns are each one's axes.
        ellipsoid_radii: M × 3, along those.
        ellipsoid_trees: M indices into `scene.trees`.
    """

    capsule_ends: Array
    capsule_radii: Array
    capsule_trees: Array
    ellipsoid_centres: Array
    ellipsoid_axes: Array
    ellipsoid_radii: Array
    ellipsoid_trees: Array

    @classmethod
    def _joined(cls, capsules: list[Shapes], ellipsoids: list[Shapes]) -> CollisionShapes:
        none = np.zeros(0, int)
        capsules = [(np.zeros((0, 2, 3)), np.zeros(0), none), *capsules]
        ellipsoids = [(np.zeros((0, 3)), np.zeros((0, 3, 3)), np.zeros((0, 3)), none), *ellipsoids]
        columns = *zip(*capsules, strict=True), *zip(*ellipsoids, strict=True)
        return cls(*map(np.concatenate, columns))


Shapes = tuple[Array, ...]  # The arrays of one kind, as `CollisionShapes` has them.


def no_shapes() -> CollisionShapes:
    return CollisionShapes._joined([], [])


def shapes_of(
    world: World, stand: Scope, library: Library, trees: Array, thinnest: float
) -> CollisionShapes:
    """Those of some trees of a stand. Wood is left out if its radius is less than `thinnest`."""
    commands, (models, parts) = world.commands, library.shapes
    listed = Buffer(world.gpu, trees.astype(np.uint32))
    written = Buffer(world.gpu, _POSE.itemsize * len(trees))
    kernel = world.gpu.kernel(_POSES, "write_poses")
    commands.dispatch(kernel, len(trees), stand, posed_trees=listed, tree_poses=written)
    read = commands.read(written, (len(trees),), _POSE)
    commands.submit()
    poses = read.get()

    capsules: list[Shapes] = []
    ellipsoids: list[Shapes] = []
    for model in np.unique(poses["model"]).tolist():
        own, indices = poses[poses["model"] == model], trees[poses["model"] == model]
        axes, feet = np.stack([own[name] for name in "xyz"], axis=1), own["foot"] + world.origin
        pieces = parts[finest_parts(models[model])]
        wood, facets = (pieces[pieces["kind"] & 255 == KINDS[x]] for x in ("wood", "facet"))
        radii = np.outer(own["height"], wood["across"][:, :2].mean(axis=1))
        tree, piece = np.nonzero(radii >= thinnest)
        ends = np.stack([wood["base"], wood["base"] + wood["along"]], axis=1)
        ends = ends[piece] @ axes[tree] + feet[tree, None]
        capsules += [(ends, radii[tree, piece], indices[tree])]
        if not len(facets):
            continue
        low, high = facets["base"].min(axis=0), facets["base"].max(axis=0)
        centres, scales = (low + high) / 2 @ axes + feet, np.linalg.norm(axes, axis=2)
        halves, units = (high - low) / 2 * scales, axes / scales[..., None]
        *across, along = np.argsort(high - low)
        if (high - low)[along] > _LOG_LENGTH * (high - low)[across[1]]:
            radii = halves[:, across].mean(axis=1)
            reach = units[:, along] * (halves[:, along] - radii)[:, None]
            capsules += [(np.stack([centres - reach, centres + reach], axis=1), radii, indices)]
        else:
            ellipsoids += [(centres, units.swapaxes(1, 2), halves, indices)]
    return CollisionShapes._joined(capsules, ellipsoids)
