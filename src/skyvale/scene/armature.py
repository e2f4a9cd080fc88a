"""What moves a model's own parts: a tree of joints, clips that pose it, and skins that follow."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from skyvale.core.errors import SkyvaleError, near_miss
from skyvale.core.settings import (
    Array,
    Frozen,
    array,
    instance_of,
    integer,
    number,
    optional,
    setting,
    several,
)

MAX_JOINTS = 1 << 16
MAX_DEPTH = 1024
MAX_CLIPS = 4096
MAX_KEYS = 1 << 24  # Of one clip.
MAX_MORPH_TARGETS = 1024  # Of one mesh.

# What a channel moves, and how it gets from key to key.
TRANSLATION, ROTATION, SCALE, WEIGHT = range(4)
STEP, LINEAR, CUBIC = range(3)


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError("text")
    return value


@dataclass(eq=False)
class Clip(Frozen):
    """One animation of an `Armature`, as glTF 2.0 has it in section 3.11.

    Attributes:
        channels: A row for each: its joint or morph weight, what it moves, how it is interpolated,
            where it starts in `times` and in `values`, and how many keys it has.
        values: A row a key. A cubic key has three: slope before, value, and slope after.
    """

    name: str = setting(_text)
    channels: Array = setting(array(np.int32, None, 6, most=MAX_KEYS), repr=False)
    times: Array = setting(array(np.float32, None, most=MAX_KEYS), repr=False)
    values: Array = setting(array(np.float32, None, 4, most=3 * MAX_KEYS), repr=False)

    def __post_init__(self) -> None:
        _, moved, kind, time, value, keys = self.channels.astype(np.int64).T
        is_known = (self.channels >= 0).all(axis=1) & (moved <= WEIGHT) & (kind <= CUBIC)
        has_times = (keys > 0) & (time + keys <= len(self.times))
        has_values = value + np.where(kind == CUBIC, 3, 1) * keys <= len(self.values)
        if not (is_known & has_times & has_values).all():
            raise SkyvaleError(f"a channel of the animation '{self.name}' does not fit its keys")
        super().__post_init__()

    @property
    def seconds(self) -> float:
        return float(self.times.max(initial=0.0))


@dataclass(eq=False)
class Armature(Frozen):
    """The joints of a model, which all its parts and copies share.

    Attributes:
        parents: Of each joint: an earlier one, or −1.
        rest: N × 3 × 4: each joint's translation, quaternion and scale where no clip moves it.
        morph_weights: Those of all the model's morph targets, where no clip moves them.
    """

    parents: Array = setting(array(np.int32, None, most=MAX_JOINTS), repr=False)
    rest: Array = setting(array(np.float32, None, 3, 4, most=MAX_JOINTS), repr=False)
    morph_weights: Array = setting(array(np.float32, None, most=MAX_JOINTS), repr=False)
    clips: tuple[Clip, ...] = setting(several(Clip, MAX_CLIPS), repr=False)

    def __post_init__(self) -> None:
        count = len(self.parents)
        if len(self.rest) != count or (self.parents >= np.arange(count)).any():
            raise SkyvaleError("each joint needs a pose at rest, and must come after its parent")
        depths = {-1: 0}
        for joint, parent in enumerate(self.parents.clip(-1).tolist()):
            depths[joint] = depths[parent] + 1
        if max(depths.values()) > MAX_DEPTH or self.parents.min(initial=0) < -1:
            raise SkyvaleError(f"joints must form a tree at most {MAX_DEPTH:,} deep")
        for clip in self.clips:
            target, moved = clip.channels.T[:2]
            if (target >= np.where(moved == WEIGHT, len(self.morph_weights), count)).any():
                raise SkyvaleError(f"the animation '{clip.name}' moves a joint that is not there")
        super().__post_init__()

    def clip_index(self, wanted: str | int) -> int:
        """Of the clip with a name, in any letter case, or with an index."""
        names = [clip.name for clip in self.clips]
        if isinstance(wanted, int) and wanted < len(names):
            return wanted
        for spelled in (str, str.casefold):
            if (name := spelled(str(wanted))) in (spellings := [*map(spelled, names)]):
                return spellings.index(name)
        hint = near_miss(str(wanted), names) or f"; it has {', '.join(names):.400}"
        raise SkyvaleError(f"the model has no animation {wanted!r}{hint}")


@dataclass(eq=False)
class Skin(Frozen):
    """How a mesh follows an `Armature`. While a clip plays, these vertices are the ones drawn.

    Attributes:
        bones: The joints that it follows.
        binds: For each bone, the 3 × 4 matrix from `vertices` to its joint's space.
        influences: V × 4 or 8 indices into `bones`, each of which has one of `weights`.
        morphs: T × V × 3 × 3: what each target adds to a position, a normal and a tangent.
        first_morph: Where the targets' weights start in `armature.morph_weights`.
        reach: How far any clip may take a vertex from its place at rest. Shadows end there.
    """

    armature: Armature = setting(instance_of(Armature))
    bones: Array = setting(array(np.uint16, None, most=MAX_JOINTS), repr=False)
    binds: Array = setting(array(np.float32, None, 3, 4), repr=False)
    influences: Array = setting(array(np.uint16, None, None), repr=False)
    weights: Array = setting(array(np.float32, None, None), repr=False)
    vertices: Array = setting(array(np.float32, None, 3), repr=False)
    normals: Array | None = setting(optional(array(np.float32, None, 3)), None, repr=False)
    tangents: Array | None = setting(optional(array(np.float32, None, 4)), None, repr=False)
    morphs: Array | None = setting(optional(array(np.float32, None, None, 3, 3)), None, repr=False)
    first_morph: int = setting(integer(0, MAX_JOINTS), 0)
    reach: float = setting(number(0.0), 1.0)

    def __post_init__(self) -> None:
        count, targets = len(self.vertices), () if self.morphs is None else self.morphs
        rows = self.normals, self.tangents, *targets[:1]
        if not (
            self.influences.shape == self.weights.shape in ((count, 4), (count, 8))
            and all(each is None or len(each) == count for each in rows)
            and self.influences.max(initial=0) < len(self.bones) == len(self.binds)
            and self.bones.max() < len(self.armature.parents)
            and self.first_morph + len(targets) <= len(self.armature.morph_weights)
        ):
            raise SkyvaleError("a skin's joints, weights and morph targets do not fit each other")
        if len(targets) > MAX_MORPH_TARGETS:
            raise SkyvaleError(f"a mesh may animate {MAX_MORPH_TARGETS:,} morph targets")
        super().__post_init__()
