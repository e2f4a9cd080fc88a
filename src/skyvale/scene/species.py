"""Kinds of plant and stone: how each grows, or the model that it is made of."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import (
    Array,
    Frozen,
    Vector2,
    Vector3,
    digest_of,
    flag,
    instance_of,
    integer,
    name_text,
    number,
    one_of,
    optional,
    setting,
    several,
    vector,
)
from skyvale.scene.color import linear_color
from skyvale.scene.mesh import Mesh
from skyvale.scene.objects import matrices_of
from skyvale.scene.phenology import Phenology

MAX_HEIGHT_M = 200.0
MAX_FORMS = 32
MAX_TRIANGLES = 1_000_000
_TALLEST_GROWN_M = 60.0  # Twigs multiply with height: such a tree has some 150,000 parts.

# The settings that each shape of foliage reads, with their usual values.
SHAPES: dict[str, dict[str, Any]] = {
    "leaves": {"spray": (0.56, 0.74), "leaf_length": 0.085, "leaf_width": 0.64, "variants": 2},
    "needles": {"spray": (0.36, 0.52), "leaf_length": 0.0145, "fork_angle": 42.0, "variants": 2},
    "tufts": {"spray": (0.4, 0.46), "leaf_length": 0.048, "variants": 1},
    "strands": {"spray": (0.34, 0.62), "leaf_length": 0.015, "variants": 1},
    "twigs": {"spray": (0.45, 0.7), "variants": 1},
    "trefoils": {"spray": (0.28, 0.36), "variants": 1},
    "frond": {"spray": (0.24, 0.21)},
    "reeds": {"spray": (0.8, 2.2), "second_color": (0.15, 0.13, 0.06)},
    "tussock": {"spray": (0.6, 0.9), "second_color": (0.15, 0.13, 0.06)},
    "pinnae": {"spray": (0.85, 1.05)},
    "paddle": {"spray": (0.32, 0.55)},
    "sword": {"spray": (0.1, 2.4)},
    "pads": {"spray": (0.9, 0.9), "second_color": (0.2, 0.17, 0.09)},
}
SHAPES["needles"]["second_color"] = None
BARK_TEXTURES = (
    *("scaly", "plated", "smooth", "furrowed", "fallen", "stone", "moss"),
    *("papery", "ringed", "ribbed"),
)


def _spray(value: Any) -> tuple[float, ...]:
    sides: tuple[float, ...] = vector(2)(value)
    if not all(0.1 <= side <= 3.0 for side in sides):
        raise ValueError("a width and a length from 0.1 up to 3 metres")
    return sides


def _refuse_unread(owner: Frozen, kind: str, table: Mapping[str, Mapping[str, Any]]) -> None:
    for name in sorted({name for row in table.values() for name in row} - table[kind].keys()):
        if getattr(owner, name) is not None:
            raise SkyvaleError(
                f"{type(owner).__name__}.{name} has no effect on '{kind}', which takes "
                + ", ".join(table[kind])
            )


@dataclass(eq=False)
class Foliage(Frozen):
    """A spray of leaves or needles, which is painted at its true size on a card.

    A setting that is None has the usual value for the `shape`.

    Attributes:
        shape: "leaves" on a twig; a flat spray of "needles"; "tufts" of long needles; hanging
            "strands" of short ones; bare "twigs"; "trefoils"; a "frond"; "reeds"; a "tussock";
            a prickly pear's "pads". Three are for the habit "palm", which takes only their
            proportions from `spray`: a frond of "pinnae", a banana's "paddle" and a "sword".
        color: The albedo of a leaf.
        second_color: That of the young tips of "needles", or of dead "reeds", "tussock" and
            "pads".
        spray: The card's width and length, in metres.
        leaf_length: Of a leaf or a needle, in metres.
        leaf_width: Of "leaves", as a share of their length.
        fork_angle: Degrees between a shoot of "needles" and its side shoots.
        variants: How many different sprays are painted.
        seed: Chooses them.
    """

    shape: str = setting(one_of(*SHAPES), "leaves")
    color: Vector3 = setting(linear_color, (0.072, 0.11, 0.028))
    second_color: Vector3 | None = setting(optional(linear_color), None)
    spray: Vector2 | None = setting(optional(_spray), None)
    leaf_length: float | None = setting(optional(number(0.012, 0.5)), None)
    leaf_width: float | None = setting(optional(number(0.05, 1.5)), None)
    fork_angle: float | None = setting(optional(number(5.0, 90.0)), None)
    variants: int | None = setting(optional(integer(1, 4)), None)
    seed: int = setting(integer(0, 2**31), 0)

    def __post_init__(self) -> None:
        _refuse_unread(self, self.shape, SHAPES)
        if self.shape == "leaves" and 2.2 * self.value("leaf_length") > min(self.value("spray")):
            raise SkyvaleError("a Foliage's spray must be 2.2 times its leaf_length, or larger")
        super().__post_init__()

    def value(self, name: str) -> Any:
        """A setting, or its usual value for this shape."""
        given = getattr(self, name)
        return SHAPES[self.shape][name] if given is None else given


@dataclass(eq=False)
class Bark(Frozen):
    """The surface of wood or of a stone. Colours are albedos.

    Attributes:
        texture: "scaly", "plated", "smooth", "furrowed", "fallen", "stone" or "moss"; a birch's
            "papery", a palm's "ringed" or a cactus's "ribbed".
        color: Of the stem's foot, or of a whole stone.
        top_color: Of the upper stem. None is `color`.
        twig_color: Of thin branches. None is `color`.
        moss: What grows on it where it is damp and shaded.
        lichen: What spots it.
        stone_lichen: What spots "stone" as well.
        litter: What gathers round a cushion of "moss".
    """

    texture: str = setting(one_of(*BARK_TEXTURES), "smooth")
    color: Vector3 = setting(linear_color, (0.125, 0.125, 0.1))
    top_color: Vector3 | None = setting(optional(linear_color), None)
    twig_color: Vector3 | None = setting(optional(linear_color), None)
    moss: Vector3 = setting(linear_color, (0.046, 0.057, 0.018))
    lichen: Vector3 = setting(linear_color, (0.29, 0.31, 0.25))
    stone_lichen: Vector3 = setting(linear_color, (0.24, 0.225, 0.06))
    litter: Vector3 = setting(linear_color, (0.085, 0.064, 0.038))


_NEEDLES = Foliage("needles", (0.041, 0.059, 0.027))
_DEAD_TWIGS = Foliage("twigs", (0.06, 0.053, 0.042), seed=4)

# The settings that each habit reads, with their usual values.
# fmt: off
HABITS: dict[str, dict[str, Any]] = {
    "broadleaf": {
        "foliage": Foliage(), "width": 0.66, "crown": 0.9, "stem": 2 / 66, "splay": 64.0,
        "droop": 0.0, "wear": 0.0, "crook": 0.2,
    },
    "forking": {
        "foliage": Foliage(), "width": 0.9, "crown": 0.78, "bole": 0.24, "stem": 0.045,
        "crook": 0.6, "clumps": 40, "leaf_area": 4.0, "droop": 0.0, "wear": 0.0,
    },
    "palm": {
        "foliage": Foliage("pinnae"), "width": 0.6, "crown": 0.22, "stem": 0.025, "crook": 0.4,
        "clumps": 22, "splay": 85.0, "droop": 0.5, "wear": 0.1,
    },
    "columns": {"width": 0.26, "stem": 0.07, "clumps": 3},
    "spire": {
        "foliage": _NEEDLES, "hanging_foliage": None, "dead_foliage": _DEAD_TWIGS, "width": 0.44,
        "crown": 0.97, "stem": 2 / 115, "droop": 0.5, "wear": 0.3,
    },
    "sweeping": {
        "foliage": Foliage("strands"), "dead_foliage": _DEAD_TWIGS, "width": 0.44, "crown": 0.82,
        "stem": 2 / 100,
    },
    "padded": {
        "foliage": Foliage("tufts"), "dead_foliage": _DEAD_TWIGS, "width": 0.54, "crown": 0.62,
        "stem": 2 / 95,
    },
    "snag": {"dead_foliage": _DEAD_TWIGS, "width": 0.3, "stem": 2 / 105},
    "bush": {"foliage": Foliage(spray=(0.3, 0.4), leaf_length=0.055), "width": 1.3},
    "thicket": {
        "foliage": Foliage(spray=(0.2, 0.28), leaf_length=0.04), "width": 1.4, "crown": 0.85,
        "crook": 0.6, "clumps": 1, "leaf_area": 2.5, "wear": 0.0,
    },
    "rosette": {"foliage": Foliage("frond"), "clumps": 3, "splay": 50.0, "wear": 0.14},
    "sheaf": {"foliage": Foliage("tussock"), "width": 2.5, "clumps": 6, "splay": 31.0, "wear": 0.1},
    "carpet": {"foliage": Foliage("trefoils"), "width": 9.0},
    "litter": {"dead_foliage": _DEAD_TWIGS, "width": 12.0},
    "boulder": {"width": 2.4, "depth": 1.9},
    "cushion": {"width": 7.5, "depth": 5.5},
    "log": {"width": 0.044},
}
# fmt: on
SOLID_HABITS = "boulder", "cushion", "log"
_TREE_HABITS = "broadleaf", "forking", "spire", "sweeping", "padded", "snag"
_STEM_HABITS = "palm", "columns"


@dataclass(eq=False)
class Growth(Frozen):
    """One form of a species, such as its sapling or a tree that grew in a stand.

    A setting that is None has the usual value for the `habit`. One that has no effect on that
    habit is refused.

    Attributes:
        habit: How it grows. Trees are "broadleaf", with one stem to the top; "forking", like an
            oak; "spire", in whorls like a spruce; "sweeping", like a larch; "padded", like a pine;
            a dead "snag"; a "palm"; or a cactus's "columns". Lower plants are a "bush" of straight
            stems, a "thicket" of crooked ones, a "rosette" of fronds, a "sheaf" of blades, a
            "carpet" of herbs or fallen "litter".
            Solids are a "boulder", a "cushion" of moss and a "log".
        height: Metres that it is grown to, or a log's length. It is drawn at any height.
        crowding: Of the places that it suits: 0 in the open, and 1 in a closed stand.
        bark: Its wood or stone.
        foliage: Its leaves or needles.
        hanging_foliage: What hangs under a spire's boughs. None is `foliage`.
        dead_foliage: The twigs of dead limbs.
        width: Of the crown or the whole, as a multiple of `height`.
        depth: A boulder's or cushion's other side, likewise.
        stem: The stem's diameter, likewise.
        crown: The share of the height that is in leaf.
        splay: Degrees off upright of limbs, fronds or blades.
        droop: From 0, where twigs spread, to 1, where they hang in curtains.
        wear: From 0 to 1: how much of it is torn, withered or bleached.
        clumps: How many rosettes, stools, bushes, columns, fronds or billows of foliage it has.
        seed: Chooses every branch.
        bole: The share of the height at which the stem forks.
        crook: From 0, where stem and limbs are straight, to 1, where they lean and twist.
        leaf_area: Square metres of leaf over one of the ground under the crown.
    """

    habit: str = setting(one_of(*HABITS), "broadleaf")
    height: float = setting(number(0.1, _TALLEST_GROWN_M), 20.0)
    crowding: float = setting(number(0.0, 1.0), 0.3)
    bark: Bark = setting(instance_of(Bark), default_factory=Bark)
    foliage: Foliage | None = setting(optional(instance_of(Foliage)), None)
    hanging_foliage: Foliage | None = setting(optional(instance_of(Foliage)), None)
    dead_foliage: Foliage | None = setting(optional(instance_of(Foliage)), None)
    width: float | None = setting(optional(number(0.01, 15.0)), None)
    depth: float | None = setting(optional(number(0.1, 15.0)), None)
    stem: float | None = setting(optional(number(0.002, 0.2)), None)
    crown: float | None = setting(optional(number(0.15, 1.0)), None)
    splay: float | None = setting(optional(number(0.0, 90.0)), None)
    droop: float | None = setting(optional(number(0.0, 1.0)), None)
    wear: float | None = setting(optional(number(0.0, 1.0)), None)
    clumps: int | None = setting(optional(integer(1, 64)), None)
    seed: int = setting(integer(0, 2**31), 0)
    bole: float | None = setting(optional(number(0.03, 0.9)), None)
    crook: float | None = setting(optional(number(0.0, 1.0)), None)
    leaf_area: float | None = setting(optional(number(0.05, 12.0)), None)

    def __post_init__(self) -> None:
        _refuse_unread(self, self.habit, HABITS)
        if self.habit in _TREE_HABITS and not (
            self.height >= 2 and 0.15 <= self.value("width") <= 2
        ):
            raise SkyvaleError(
                f"a '{self.habit}' is grown to 2 m or more, with a width from 0.15 up to 2; "
                "it can be drawn at any height"
            )
        if self.habit not in (*_TREE_HABITS, *_STEM_HABITS, *SOLID_HABITS) and self.height > 8:
            raise SkyvaleError(f"a '{self.habit}' is grown to 8 m at most: give Growth a height")
        super().__post_init__()

    def value(self, name: str) -> Any:
        """A setting, or its usual value for this habit."""
        given = getattr(self, name)
        return HABITS[self.habit][name] if given is None else given


@dataclass(eq=False)
class Species(Frozen):
    """A kind of plant or stone, from either its `forms` or its `meshes`.

    Attributes:
        name: What `Trees` calls it.
        forms: One `Growth` or several. Each plant gets the one that suits its height and its
            neighbours best.
        meshes: A model, as from `load_model`, with +Y up. It stands on its lowest point, and is
            scaled to each plant's height. Materials with an `alpha_cutoff` or `blend` are leaves.
        height: Metres that it has when no height is given. None is its first form's or its model's.
        label: Its class in `frame.labels`: a built-in one, or one of your own.
        crown_radius: Of the ground that it shades, as a share of its height.
        shade: How much light its crown stops: 1 lets 37% through. With 0, as for a stone, grass
            grows round it, and it does not crowd its neighbours. None is 1.3, or 0 for a solid.
        gloss: From 0 for matte leaves to 1 for waxy ones.
        give: Scales how far the wind bends it. Give a model of a stone 0.
        is_bedrock: Whether a stone takes the terrain's `rock_color` in place of its own.
        phenology: What the seasons do to its leaves. None for an evergreen.
    """

    name: str = setting(name_text)
    forms: tuple[Growth, ...] = setting(several(Growth, MAX_FORMS), ())
    meshes: tuple[Mesh, ...] = setting(several(Mesh, 1000), (), repr=False)
    height: float | None = setting(optional(number(0.0, MAX_HEIGHT_M, above=True)), None)
    label: str = setting(name_text, "tree")
    crown_radius: float = setting(number(0.0, 5.0), 0.3)
    shade: float | None = setting(optional(number(0.0, 10.0)), None)
    gloss: float = setting(number(0.0, 1.0), 1.0)
    give: float = setting(number(0.0, 10.0), 1.0)
    is_bedrock: bool = setting(flag, False)
    phenology: Phenology | None = setting(optional(instance_of(Phenology)), None, repr=False)

    def __post_init__(self) -> None:
        if bool(self.forms) == bool(self.meshes):
            raise SkyvaleError(f"the species '{self.name}' needs either forms or meshes")
        if len({form.habit in SOLID_HABITS for form in self.forms}) > 1:
            raise SkyvaleError(f"the forms of '{self.name}' must be all plants or all solids")
        if self.is_bedrock and not (self.forms and self.is_solid):
            raise SkyvaleError(f"is_bedrock is for a species of solid forms, and not '{self.name}'")
        counts = (len(m.faces) * m.instance_count for m in self.meshes)
        if self.meshes and not 0 < (triangles := sum(counts)) <= MAX_TRIANGLES:
            raise SkyvaleError(
                f"the species '{self.name}' has {triangles:,} triangles, "
                f"and may have 1 to {MAX_TRIANGLES:,}"
            )
        if self.meshes and not 0 < self._model_height() < float("inf"):
            raise SkyvaleError(f"the model of the species '{self.name}' has no height along Y")
        self.__dict__.pop("digest", None)  # That of the species which it is a changed copy of.
        super().__post_init__()

    @property
    def usual_height(self) -> float:
        """`height`, or what stands for it."""
        if self.height:
            return self.height
        return self.forms[0].height if self.forms else min(self._model_height(), MAX_HEIGHT_M)

    @property
    def is_solid(self) -> bool:
        """Whether it is a stone or a log, and no plant."""
        return self.forms[0].habit in SOLID_HABITS if self.forms else self.give == 0

    @property
    def light_stopped(self) -> float:
        """`shade`, or what stands for it."""
        if self.shade is None:
            return 0.0 if self.is_solid else 1.3
        return self.shade

    @property
    def leaves(self) -> Foliage:
        """That of its first form which has any. A user's model counts as the usual leaves."""
        own = (form.value("foliage") for form in self.forms if "foliage" in HABITS[form.habit])
        return next(own, Foliage())

    @functools.cached_property
    def digest(self) -> str:
        """A hash of all that its models depend on."""
        return digest_of(
            [self.forms, self.meshes, self.give, self.gloss, self.label, self.phenology]
        )

    def _model_height(self) -> float:
        used = (placed(mesh, mesh.vertices[np.unique(mesh.faces)]) for mesh in self.meshes)
        return float(np.ptp(np.concatenate([points[..., 1].ravel() for points in used])))


def distinct_species(given: Iterable[Species]) -> list[Species]:
    """Each of them once, in the order of their names."""
    found: dict[str, Species] = {}
    for each in given:
        known = found.setdefault(each.name, each)
        if known is not each and known != each:
            raise SkyvaleError(f"two different species are named '{each.name}'")
    return [found[name] for name in sorted(found)]


def placed(mesh: Mesh, points: Array) -> Array:
    """Copies × points × 3, in the world."""
    matrices = matrices_of(mesh)
    return np.asarray(points @ matrices[:, :3, :3].swapaxes(1, 2) + matrices[:, None, :3, 3])
