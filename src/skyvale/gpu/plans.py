"""Frozen values that say what to record. Equal plans take equal commands, so they share a tape."""

from __future__ import annotations

import dataclasses
import enum
from collections.abc import Hashable
from typing import Any, dataclass_transform

import numpy as np

from skyvale.gpu.resources import Sealed, Uniform
from skyvale.gpu.scope import Scope, values_of

_PLAIN = frozenset({type(None), bool, int, float, str})


@dataclass_transform(frozen_default=True)
class Plan:
    """Each subclass is a dataclass, which mypy holds frozen.

    Its fields hold numbers, strings, uniforms, `Sealed` things, scopes, and tuples and plans of
    those. Anything else, such as a part of a scene, is refused when the plan is run.
    """

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        # A truly frozen one takes four times as long to make, and the key has its fields anyway.
        dataclasses.dataclass(eq=False, repr=False)(cls)


def key_of(plan: Plan) -> tuple[Hashable, list[Uniform]]:
    """All that a plan holds but the bytes of its uniforms; and those uniforms.

    The key holds no resource, so a tape keeps no memory in use.
    """
    key: list[Any] = []
    uniforms: list[Uniform] = []
    parts: list[Any] = [plan]
    for part in parts:  # It grows.
        kind = type(part)
        if kind in _PLAIN:
            key.append(part)
        elif isinstance(part, Sealed):
            key.append(part.key)
        elif isinstance(part, tuple):
            key += kind, len(part)
            parts += part
        elif kind is Uniform:
            key += Uniform, part.key
            uniforms.append(part)
        elif isinstance(part, Plan):
            key.append(kind)
            parts += part.__dict__.values()
        elif kind is Scope:
            values = values_of(part)
            key += part.files, tuple(values)
            parts += values.values()
        elif isinstance(part, enum.Enum | np.number | np.bool_):
            key.append(part)
        else:
            raise TypeError(f"a plan cannot hold a {kind.__name__}, which could change unseen")
    # Where one uniform stands in two places, the tape cannot tell which of them a kernel reads.
    places = {uniform: place for place, uniform in enumerate(uniforms)}
    key += map(places.__getitem__, uniforms)
    return tuple(key), uniforms
