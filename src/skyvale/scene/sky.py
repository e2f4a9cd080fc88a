"""Sky shaders, the values of their uniforms, and the sky that they draw."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType
from typing import Any, Literal, Self, get_args

import numpy as np

from skyvale.core.errors import SkyvaleError, brief, near_miss, printable
from skyvale.core.settings import (
    Settings,
    checked_argument,
    flag,
    function,
    instance_of,
    one_of,
    optional,
    picture_size,
    setting,
)
from skyvale.scene.parameters import checked_value, flat_numbers, spelled_type
from skyvale.scene.textures import Origin, Texture, TextureKind
from skyvale.sky.language import Number, ReadInclude, Uniform, compile_shader

ProcessMode = Literal["automatic", "quality", "incremental", "realtime"]

# Both are in the order of Godot's enums.
PROCESS_MODES: tuple[ProcessMode, ...] = get_args(ProcessMode)
RADIANCE_SIZES = (32, 64, 128, 256, 512, 1024, 2048)
REALTIME_RADIANCE_SIZE = 256
_MOVING = frozenset({"TIME", "POSITION", "WIND_OFFSET"})

_TEXTURE_KINDS: dict[str, TextureKind] = {"2d": "2d", "3d": "3d", "cube": "cube"}


class Shader:
    """A sky shader in Godot's language. It is checked at once, and cannot be changed.

    `load_shader` makes one from a file, with its includes and its project's global uniforms.

    Raises:
        ShaderError: At the first fault in `code`.
    """

    def __init__(
        self, code: str, origin: Origin | None = None, read_include: ReadInclude | None = None
    ) -> None:
        if not isinstance(code, str):
            raise SkyvaleError(
                f"a Shader takes code as text, not {brief(code)}; load_shader reads files"
            )
        checked_argument("read_include", optional(function), read_include)
        self._code = code
        self.origin: Origin | None = checked_argument(
            "origin", optional(instance_of(Origin)), origin
        )
        self.project_globals: Mapping[str, Any] = {}
        self._included: dict[tuple[str, Path | None], tuple[Path, str]] = {}

        def read_and_keep(name: str, parent: Path | None) -> tuple[Path, str]:
            assert read_include is not None
            self._included[name, parent] = read_include(name, parent)
            return self._included[name, parent]

        # With blank lines before it, an embedded shader's lines are numbered as in its file.
        self._placed = "\n" * (origin.line - 1 if origin else 0) + code
        self.program = compile_shader(self._placed, self.path, read_include and read_and_keep)

    @property
    def code(self) -> str:
        """Its text, without that of its includes."""
        return self._code

    @property
    def path(self) -> Path | None:
        """The file that holds the code, if there is one."""
        return self.origin.path if self.origin else None

    @property
    def uniforms(self) -> Mapping[str, Uniform]:
        """The uniforms by name, in the order of their declarations."""
        return self.program.uniforms

    @property
    def includes(self) -> Mapping[tuple[str, Path | None], tuple[Path, str]]:
        """Each included file and its text, by the name in `#include` and the file that has that."""
        return MappingProxyType(self._included)

    def __repr__(self) -> str:
        return f"<Shader {self.path or 'from code'}, {len(self.uniforms)} uniforms>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Shader) and self._content() == other._content()

    def __hash__(self) -> int:
        return hash(self._code)

    def _content(self) -> tuple[object, ...]:
        return (
            self._code,
            {text for _, text in self._included.values() if text},
            self.project_globals,
        )

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process compiles the same text again, and needs none of the files."""
        read_include = functools.partial(_kept_include, self._included)
        state = {"project_globals": self.project_globals}
        return Shader, (self._code, self.origin, read_include), state


def as_compiled(shader: Shader) -> tuple[str, Path | None, ReadInclude]:
    """What the compiler was given. No file is read again."""
    return shader._placed, shader.path, functools.partial(_kept_include, shader._included)


def _kept_include(kept: Mapping[Any, tuple[Path, str]], *key: Any) -> tuple[Path, str]:
    return kept[key]


@dataclass(init=False, eq=False, repr=False)
class ShaderMaterial(Settings):
    """A shader, and values for its uniforms. `parameters` sets some of them at once."""

    _shader: Shader
    _keyed = frozenset[str]()  # Uniforms that change in every frame, so none is compiled in.

    def __init__(self, shader: Shader, parameters: Mapping[str, Any] | None = None) -> None:
        self._parameters: dict[str, Any] = {}
        self.shader = shader
        given = checked_argument("parameters", optional(instance_of(Mapping)), parameters)
        for name, value in (given or {}).items():
            self.set_shader_parameter(name, value)

    @property
    def shader(self) -> Shader:
        """The shader. Another one takes over the values that fit its own uniforms."""
        return self._shader

    @shader.setter
    def shader(self, shader: Shader) -> None:
        if not isinstance(shader, Shader):
            raise SkyvaleError(f"a ShaderMaterial takes a Shader, not {brief(shader)}")
        self._parameters = {
            name: value
            for name, value in self._parameters.items()
            if name in shader.uniforms
            and spelled_type(shader.uniforms[name]) == spelled_type(self._shader.uniforms[name])
        }
        self._shader = shader
        self._numbers = {
            name: self._numbers_of(uniform)
            for name, uniform in shader.uniforms.items()
            if uniform.sampling is None
        }

    @property
    def parameters(self) -> Mapping[str, Any]:
        """The values that have been set, by name."""
        return MappingProxyType(self._parameters)

    def uniform(self, name: str) -> Uniform:
        """The declaration of `name`. The error for an unknown name lists the known ones."""
        uniforms = self.shader.uniforms
        if not isinstance(name, str) or name not in uniforms:
            known = ", ".join(f"{u.name} ({spelled_type(u)})" for u in uniforms.values())
            raise SkyvaleError(
                f"the shader has no uniform '{printable(str(name))}'"
                f"{near_miss(str(name), uniforms) or '.'} It has {known or 'none'}"
            )
        return uniforms[name]

    def set_shader_parameter(self, name: str, value: Any) -> None:
        """Give a uniform a value, or with `None` its default again.

        A `Color` is made linear, and plain numbers are taken as they are. A matrix is given row
        by row. A sampler takes a `Texture`, a `ShaderTexture` or a NumPy array of pixels.
        """
        uniform = self.uniform(name)
        # New dictionaries, so that copies of this material keep their own values.
        parameters = {key: kept for key, kept in self._parameters.items() if key != name}
        if value is not None:
            try:
                parameters[name] = checked_value(uniform, value, self._checked_texture)
            except ValueError as wanted:
                raise SkyvaleError(
                    f"'{name}' is a {spelled_type(uniform)} and takes {wanted}, not {brief(value)}"
                ) from None
        self._parameters = parameters
        if uniform.sampling is None:
            self._numbers = {**self._numbers, name: self._numbers_of(uniform)}

    def get_shader_parameter(self, name: str) -> Any:
        """The value that was set, or `None` while the uniform has its default."""
        return self._parameters.get(self.uniform(name).name)

    def uniform_values(self) -> dict[str, tuple[Number, ...]]:
        """What the shader sees in each uniform but the samplers, as flat, linear numbers."""
        return dict(self._numbers)

    def _numbers_of(self, uniform: Uniform) -> tuple[Number, ...]:
        fallback = self.shader.project_globals.get(uniform.name)
        return flat_numbers(uniform, self._parameters.get(uniform.name, fallback))

    def textures(self) -> dict[str, Texture | ShaderTexture]:
        """The textures of the samplers that have one. Those of an array are "name[0]" and so on."""
        found = {}
        for name, value in {**self.shader.project_globals, **self._parameters}.items():
            elements = value if isinstance(value, tuple) else (value,)
            for key, texture in zip(
                self.shader.uniforms[name].texture_names, elements, strict=False
            ):
                if texture is not None:
                    found[key] = texture
        return found

    @property
    def has_computed_textures(self) -> bool:
        """Whether any of its textures is a `ShaderTexture`, which Godot lacks."""
        return any(isinstance(each, ShaderTexture) for each in self.textures().values())

    def _checked_texture(self, uniform: Uniform, value: Any) -> Texture | ShaderTexture:
        kind = texture_kind(uniform)
        if isinstance(value, np.ndarray):
            return Texture(value, kind)
        if not isinstance(value, Texture | ShaderTexture) or value.kind != kind:
            raise ValueError(f"a '{kind}' texture or a NumPy array")
        if isinstance(value, ShaderTexture) and value.material._needs(self):
            raise ValueError("a texture that is not itself computed from this material")
        return value

    def _needs(self, part: ShaderMaterial | ShaderTexture) -> bool:
        return self is part or any(
            isinstance(texture, ShaderTexture)
            and (texture is part or texture.material._needs(part))
            for texture in self.textures().values()
        )

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, ShaderMaterial):
            return False
        return self.shader == other.shader and self._parameters == other._parameters

    def __repr__(self) -> str:
        return f"ShaderMaterial({self.shader!r}, {self._parameters!r})"


def texture_kind(uniform: Uniform) -> TextureKind:
    """The `kind` of texture that a sampler reads. A cube array's layers are its faces."""
    assert uniform.sampling is not None
    return _TEXTURE_KINDS.get(uniform.sampling.dimension, "array")


@dataclass(eq=False)
class ShaderTexture(Settings):
    """A 2D float texture of `size` (width, height) that another sky shader computes.

    Each texel is the COLOR and ALPHA of `material` at its SCREEN_UV. `mipmaps` is as for a
    `Texture`. Godot has no such texture.
    """

    material: ShaderMaterial = setting(instance_of(ShaderMaterial))
    size: tuple[int, int] = setting(picture_size(8192), (256, 256))
    mipmaps: bool = setting(flag, False)

    def __setattr__(self, name: str, value: Any) -> None:
        if isinstance(value, ShaderMaterial) and value._needs(self):
            raise SkyvaleError("a ShaderTexture cannot be computed by a material that reads it")
        super().__setattr__(name, value)

    @property
    def kind(self) -> Literal["2d"]:
        """As for a `Texture`."""
        return "2d"


@dataclass(eq=False)
class Sky(Settings):
    """A material drawn as the background, and into the radiance map that lights the world.

    `radiance_size` is the side of that map's faces, and `process_mode` says how a live renderer
    keeps it up to date. With no `material` the sky is black.
    """

    material: ShaderMaterial | None = setting(optional(instance_of(ShaderMaterial)), None)
    process_mode: ProcessMode = setting(one_of(*PROCESS_MODES), "automatic")
    radiance_size: int = setting(one_of(*RADIANCE_SIZES), 256)

    def effective_process_mode(self, sun_scatter: bool = False) -> ProcessMode:
        """The mode that "automatic" stands for. `sun_scatter` is whether the fog has any."""
        if self.process_mode != "automatic":
            return self.process_mode
        if self.material is None:
            return "quality"
        program = self.material.shader.program
        if program.builtins & _MOVING and self.radiance_size == REALTIME_RADIANCE_SIZE:
            return "realtime"
        lit = sun_scatter or any(name.startswith("LIGHT") for name in program.builtins)
        tuned = any(uniform.sampling is None for uniform in program.uniforms.values())
        return "incremental" if lit or tuned else "quality"
