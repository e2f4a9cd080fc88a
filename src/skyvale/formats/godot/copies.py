"""Converted copies of shaders that Godot would refuse, and the way back to their originals.

A copy is an embedded Shader. Its metadata names the original, and has a digest of its own code,
which tells whether someone has edited it since.
"""

from __future__ import annotations

import hashlib
from collections.abc import Mapping

from skyvale.core.errors import ShaderError, SkyvaleError
from skyvale.formats.godot.resources import Resource
from skyvale.scene.sky import Shader, as_compiled
from skyvale.sky.language.extensions import STAND_INS, StandIn

ORIGINAL = "metadata/skyvale_original"
DIGEST = "metadata/skyvale_digest"

_NOTICE = "// Converted for Godot by skyvale. Make changes in the original, and save it again.\n"


def refusals(shader: Shader) -> list[ShaderError]:
    """All in the shader that Godot would not compile."""
    from skyvale.sky.language.godot.converting import refused_by_godot

    return refused_by_godot(*as_compiled(shader))


def for_godot(shader: Shader, stand_ins: Mapping[str, StandIn] = STAND_INS) -> str:
    """The shader's code as Godot compiles it, with all its includes."""
    from skyvale.sky.language.godot.converting import converted

    return converted(*as_compiled(shader), stand_ins)


def copied_code(shader: Shader) -> str:
    return _NOTICE + for_godot(shader)


def digest_of(text: str) -> str:
    """It stays the same when an editor or Git changes the line ends."""
    plain = text.removeprefix("\ufeff").replace("\r\n", "\n")
    return hashlib.sha256(plain.encode(errors="replace")).hexdigest()[:32]


def original_of(shader: Resource) -> Resource | None:
    """The shader that this is an unedited copy of, if that is still there."""
    if DIGEST not in shader.entries or shader.text(DIGEST) != digest_of(shader.text("code")):
        return None
    try:
        name = shader.text(ORIGINAL)
        return shader.open(name, ORIGINAL) if name else shader.link(ORIGINAL, "Shader")
    except SkyvaleError:  # The copy may have gone into a game alone.
        return None
