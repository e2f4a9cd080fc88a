"""Dataclass fields that are checked when assigned, so a mistake is refused where it is made."""

from __future__ import annotations

import contextlib
import copy
import dataclasses
import functools
import hashlib
import itertools
import math
import operator
import re
from collections.abc import Callable
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from skyvale.core.errors import SkyvaleError, brief, near_miss

T = TypeVar("T")
S = TypeVar("S", bound="Settings")
Vector2 = tuple[float, float]
Vector3 = tuple[float, float, float]
Array = NDArray[Any]

# Returns the value to store, or raises ValueError with the words that follow "must be".
Check = Callable[[Any], Any]

_LARGEST = 3.4028235e38  # Shaders compute in 32 bits, where anything larger is infinite.
_SMALLEST = 1e-38
_revisions = itertools.count(1)


def next_revision() -> int:
    """A number that no object in this process has had as its revision."""
    return next(_revisions)


def setting(check: Check, default: Any = dataclasses.MISSING, **options: Any) -> Any:
    """A field of a `Settings` dataclass. `options` go to `dataclasses.field`."""
    return dataclasses.field(default=default, metadata={"check": check}, **options)


class Settings:
    """Base of the scene's dataclasses, which are declared with `@dataclass(eq=False)`.

    Each assignment gives the object a new `revision`, so the renderer sees an edit without
    reading the data. Stored arrays are read-only copies, so no edit goes around it.
    """

    revision: int

    def __setattr__(self, name: str, value: Any) -> None:
        kind = type(self)
        checks = _checks(kind)  # type: ignore[arg-type]
        if name in checks:
            if "_is_frozen" in self.__dict__:
                raise SkyvaleError(
                    f"{self._spelled(name)} cannot be assigned, since scenes may share this "
                    f"{kind.__name__}; make another with replace({name}=...)"
                )
            value = checked_argument(self._spelled(name), checks[name], value)
        elif not name.startswith("_") and not isinstance(getattr(kind, name, None), property):
            raise SkyvaleError(
                f"there is no setting '{self._spelled(name)}'{near_miss(name, checks)}"
            )
        self.__dict__["revision"] = next_revision()
        super().__setattr__(name, value)
        self._assigned(name)

    def _assigned(self, name: str) -> None:
        """For a setting that is completed from the others."""

    def _spelled(self, name: str) -> str:
        return f"{type(self).__name__}.{name}"

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and all(
            same(getattr(self, name), getattr(other, name))
            for name in _checks(type(self))  # type: ignore[arg-type]
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A copy, or an object from another process, gets a revision of its own."""
        for value in state.values():
            if isinstance(value, np.ndarray):
                value.flags.writeable = False
        self.__dict__.update(state, revision=next_revision())

    def assign_checked(self, name: str, checked: Any) -> None:
        """Assign what this setting's check has returned before, without another copy of it."""
        self.__dict__[name] = checked
        self._shares = True  # It passes through `__setattr__`, for a new revision.
        self._assigned(name)

    def replace(self, **changes: Any) -> Self:
        """A copy with some settings changed. It shares arrays and parts with this object."""
        twin = draft_of(self)
        for name, value in changes.items():
            setattr(twin, name, value)
        return twin


class Frozen(Settings):
    """Settings that never change once they are made, so that scenes can share them."""

    def __post_init__(self) -> None:
        self.__dict__["_is_frozen"] = True

    def replace(self, **changes: Any) -> Self:
        """A copy with some settings changed."""
        twin = super().replace(**changes)
        twin.__post_init__()
        return twin


def draft_of(settings: S) -> S:
    """A copy that can be edited. A `Frozen` one is finished by its `__post_init__`."""
    twin = copy.copy(settings)
    twin.__dict__.pop("_is_frozen", None)
    return twin


def with_arrays(settings: S, **arrays: Array | None) -> S:
    """A copy that takes over arrays which skyvale has made to fit, without a check or a copy."""
    twin = settings.replace()
    for name, given in arrays.items():
        own = None if given is None else np.ascontiguousarray(given)
        if own is not None:
            own.flags.writeable = False
        twin.assign_checked(name, own)
    return twin


def frozen(settings: S) -> S:
    """It and its parts as they are now, for a `Frozen` to hold."""
    if "_is_frozen" in vars(settings):
        return settings
    twin = copy.copy(settings)
    parts = {name: part for name, part in vars(twin).items() if isinstance(part, Settings)}
    vars(twin).update({name: frozen(part) for name, part in parts.items()}, _is_frozen=True)
    return twin


def digest_of(value: Any) -> str:
    """A hash of settings, or of a setting's value, that is the same in every process."""
    if isinstance(value, Settings):
        value = [getattr(value, name) for name in _checks(type(value))]  # type: ignore[arg-type]
    if isinstance(value, list | tuple):
        value = [digest_of(part) for part in value]
    if isinstance(value, np.ndarray):
        value = value.shape, value.dtype.str, hashlib.sha256(value.tobytes()).digest()
    return hashlib.sha256(repr(value).encode()).hexdigest()


class Arguments(Settings):
    """Settings that users give as a function's arguments, so messages do not name their class."""

    def _spelled(self, name: str) -> str:
        return name


def checked_argument(name: str, check: Check, value: Any) -> Any:
    """What `check` makes of a function's argument. Its refusal names the argument."""
    try:
        return check(value)
    except ValueError as wanted:
        raise SkyvaleError(f"{name} must be {wanted}, not {brief(value)}") from None


@functools.cache
def _checks(kind: Any) -> dict[str, Check]:
    return {f.name: f.metadata["check"] for f in dataclasses.fields(kind) if "check" in f.metadata}


def check_of(kind: type[Settings], name: str) -> Check:
    """The check of another class's setting."""
    return _checks(kind)[name]  # type: ignore[arg-type]


def same(a: Any, b: Any) -> bool:
    """Equality that also takes arrays, and dictionaries of them."""
    if a is b:
        return True
    if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
        return np.array_equal(a, b)
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(same(a[key], b[key]) for key in a)
    return bool(a == b)


def number(low: float = -math.inf, high: float = math.inf, *, above: bool = False) -> Check:
    """A finite float from `low` to `high`; with `above`, `low` itself is refused."""
    wanted = "a finite number"
    if low > -math.inf:
        wanted += f" above {low:g}" if above else f" from {low:g}"
    if high < math.inf:
        wanted += f" up to {high:g}"

    def check(value: Any) -> float:
        if isinstance(value, str | bytes | bool) or getattr(value, "ndim", False):
            raise ValueError(wanted)
        try:
            result = float(value)
        except (TypeError, ValueError, OverflowError):
            raise ValueError(wanted) from None
        if not (math.isfinite(result) and low <= result <= high) or (above and result == low):
            raise ValueError(wanted)
        if abs(result) > _LARGEST or (above and 0 < result - low < _SMALLEST):
            raise ValueError(f"{wanted} that fits 32 bits")
        return result

    return check


def integer(low: int, high: int) -> Check:
    def check(value: Any) -> int:
        with contextlib.suppress(TypeError):
            if not isinstance(value, bool) and low <= operator.index(value) <= high:
                return operator.index(value)
        raise ValueError(f"a whole number from {low} to {high}")

    return check


def flag(value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise ValueError("True or False")
    return bool(value)


def vector(length: int, *, nonzero: bool = False) -> Check:
    """A tuple of `length` finite floats."""
    wanted = f"{length} finite numbers" + (" that are not all zero" if nonzero else "")

    def check(value: Any) -> tuple[float, ...]:
        try:
            given = () if isinstance(value, str) else itertools.islice(value, length + 1)
            result = tuple(map(float, given))
        except (TypeError, ValueError, OverflowError):
            raise ValueError(wanted) from None
        if len(result) != length or not all(map(math.isfinite, result)):
            raise ValueError(wanted)
        if any(abs(each) > _LARGEST for each in result):
            raise ValueError(f"{wanted} that fit 32 bits")
        if nonzero and not any(result):
            raise ValueError(wanted)
        return result

    return check


def picture_size(longest: int, most_pixels: float = math.inf) -> Check:
    """A whole width and height, each up to `longest`."""
    wanted = f"a width and a height from 1 to {longest}"
    if most_pixels < math.inf:
        wanted += f", with at most {most_pixels:,} pixels"

    def check(value: Any) -> tuple[int, int]:
        try:
            width, height = map(integer(1, longest), value)
        except (TypeError, ValueError):
            raise ValueError(wanted) from None
        if width * height > most_pixels:
            raise ValueError(wanted)
        return width, height

    return check


def one_of(*choices: Any) -> Check:
    """One of `choices`. Names may come in any letter case."""

    def check(value: Any) -> Any:
        key = value.strip().lower() if isinstance(value, str) else value
        if getattr(key, "ndim", 0) or key not in choices:
            raise ValueError("one of " + ", ".join(map(repr, choices)))
        return choices[choices.index(key)]

    return check


@functools.cache
def instance_of(*kinds: type) -> Check:
    names = (kind.__name__ for kind in kinds)
    wanted = " or ".join(("an " if re.match("[AEIO]|Hour", n) else "a ") + n for n in names)

    def check(value: T) -> T:
        if not isinstance(value, kinds):
            raise ValueError(wanted)
        return value

    return check


def several(kind: type[Settings], most: int) -> Check:
    """A tuple of frozen objects, from a list of them or from one."""

    def check(value: Any) -> tuple[Any, ...]:
        given = value if isinstance(value, list | tuple) else [value]
        if len(given) > most or not all(isinstance(each, kind) for each in given):
            raise ValueError(f"a list of up to {most:,} {kind.__name__} objects")
        return tuple(map(frozen, given))

    return check


def name_text(value: Any) -> str:
    """A name as it is looked up: in lower case, with single spaces."""
    if not (isinstance(value, str) and value.isprintable() and 0 < len(value.strip()) <= 100):
        raise ValueError("a name of 1 to 100 printable characters")
    return " ".join(value.lower().split())


def refuse_twins(where: str, named: tuple[Any, ...]) -> None:
    names = [each.name for each in named]
    if twins := sorted({name for name in names if names.count(name) > 1}):
        raise SkyvaleError(f"{where} has more than one '{twins[0]}'")


def span(low: float, high: float) -> Check:
    """A least and a greatest value, or one number for both."""

    def check(value: Any) -> tuple[float, ...]:
        with contextlib.suppress(ValueError):
            ends: tuple[float, ...] = vector(2)((value, value) if np.isscalar(value) else value)
            if low <= ends[0] <= ends[1] <= high:
                return ends
        raise ValueError(f"a least and a greatest value from {low:g} up to {high:g}")

    return check


def function(value: Any) -> Any:
    if not callable(value):
        raise ValueError("a function")
    return value


def optional(check: Check) -> Check:
    def check_unless_none(value: Any) -> Any:
        try:
            return None if value is None else check(value)
        except ValueError as wanted:
            raise ValueError(f"{wanted}, or None") from None

    return check_unless_none


def shaped(value: Any, fits: Callable[[tuple[int, ...]], bool], wanted: str) -> Array:
    """`value` as an array whose shape `fits`. What knows its shape is refused unread."""
    with contextlib.suppress(TypeError, ValueError):
        given = value if hasattr(value, "shape") else np.asarray(value)
        if fits(tuple(given.shape)):
            return np.asanyarray(given)
    raise ValueError(wanted)


def array(dtype: DTypeLike, *shape: int | None, most: float = math.inf) -> Check:
    """A read-only copy with finite values. A `None` in `shape` is any length up to `most`."""
    whole = np.issubdtype(dtype, np.integer)
    sides = " × ".join("N" if side is None else str(side) for side in shape)
    wanted = f"an array of {sides} {'whole' if whole else 'finite'} numbers"
    wanted += f" (N up to {most:,})" if most < math.inf else ""
    empty = (0,) if shape[0] is None else None  # What a list of no rows gives.

    def fits(found: tuple[int, ...]) -> bool:
        if len(found) != len(shape):
            return found == empty
        pairs = zip(shape, found, strict=True)
        return all(n <= most if side is None else n == side for side, n in pairs)

    def check(value: Any) -> Array:
        given = np.asarray(shaped(value, fits, wanted))
        if given.shape == empty:
            given = np.zeros([side or 0 for side in shape], dtype)
        if given.dtype.kind not in ("iub" if whole else "iubf"):
            raise ValueError(wanted)
        with np.errstate(over="ignore"):
            result = np.array(given, dtype, order="C")
        if not (np.array_equal(result, given) if whole else np.isfinite(result).all()):
            raise ValueError(wanted + (f" that fit {np.dtype(dtype)}" if whole else ""))
        result.flags.writeable = False
        return result

    return check
