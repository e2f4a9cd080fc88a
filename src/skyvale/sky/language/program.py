"""What a checked sky shader declares and uses."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from skyvale.sky.language.tree import Function
    from skyvale.sky.language.uniform import Uniform


ReadInclude = Callable[[str, Path | None], tuple[Path, str]]
"""Given the text between an `#include`'s quotes and the including file, returns the included
file's canonical path and its text. A `SkyvaleError` from it is reported at the directive."""


@dataclass(frozen=True, eq=False)
class Program:
    """A shader that has passed every check. Compared and hashed by identity."""

    path: Path | None
    uniforms: Mapping[str, Uniform]
    """In the order of their declarations."""
    render_modes: frozenset[str]
    builtins: frozenset[str]
    """Each built-in variable that the text names, in dead code too, as Godot counts them:
    "TIME", "LIGHT0_COLOR", "RADIANCE", "WIND_OFFSET"..."""
    includes: tuple[Path, ...]
    warnings: tuple[str, ...]
    """Each reads "file:line:column: text"."""
    tables: tuple[Uniform, ...] = field(repr=False)
    """The shader's long arrays of constants, which are packed after its uniforms."""
    roots: Mapping[str, Function] = field(repr=False)
    """Which of `sky` and the extensions' functions the shader defines."""
