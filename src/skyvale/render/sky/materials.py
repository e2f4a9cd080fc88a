"""Keeps materials' values and textures on the GPU, for as long as the scene objects live."""

from __future__ import annotations

import weakref
from collections import Counter
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from skyvale.gpu import Commands, Gpu, Scope, Texture
from skyvale.gpu.scratch import Scratch
from skyvale.render.frame import Check
from skyvale.render.sky.canvas import Canvas, canvas_uniform
from skyvale.render.sky.inputs import Inputs
from skyvale.render.sky.nans import Place
from skyvale.render.sky.paint import LoopGuard, Paint, ReadyPaint
from skyvale.render.sky.uploads import Upload, upload, upload_key
from skyvale.scene import textures
from skyvale.scene.sky import ShaderMaterial, ShaderTexture
from skyvale.sky.language import Number, TextureTraits, Uniform, constant_uniforms

T = TypeVar("T")

_TABLE = "render/sky/table.wgsl"
_PLAIN_CANVAS = canvas_uniform()
_MOST_RECOMPILES = 3  # An integer that changes more often is animated, and stays a uniform.


class Kept(Generic[T]):
    """A value for each living object. Scene objects compare by content, so they have no hash."""

    def __init__(self) -> None:
        self._values: dict[int, tuple[Any, T]] = {}

    def get(self, owner: object, make: Callable[[], T]) -> T:
        key = id(owner)
        if key not in self._values:
            kept = weakref.ref(self)
            watcher = weakref.ref(owner, lambda _: (own := kept()) and own._values.pop(key, None))
            self._values[key] = watcher, make()
        return self._values[key][1]


class _Values:
    """What is known of a material, as of `version`."""

    paint: Paint

    def __init__(self) -> None:
        self.version: object = None
        self.uploads: list[Upload] | None = None
        self.constants: dict[str, Number] = {}
        self._recompiles: Counter[str] = Counter()

    def update(self, material: ShaderMaterial) -> None:
        program = material.shader.program
        self.numbers = material.uniform_values()
        constants = dict(constant_uniforms(program, self.numbers))
        self._recompiles.update(n for n, old in self.constants.items() if constants.get(n) != old)
        self.constants = {
            name: value
            for name, value in constants.items()
            if self._recompiles[name] <= _MOST_RECOMPILES and name not in material._keyed
        }
        self.textures = material.textures()
        self.samplers = {name: u for u in program.uniforms.values() for name in u.texture_names}
        self.version = material.revision, dict(material.shader.project_globals)
        self.uploads = None


class _Table:
    """A ShaderTexture's texels, drawn from `key`."""

    def __init__(self) -> None:
        self.key: object = None
        self.shape: object = None
        self.checks: list[Check] = []
        self.checked: Inputs | None = None

    def allocate(self, gpu: Gpu, size: tuple[int, int], mipmaps: bool) -> None:
        self.canvas = Canvas(Scratch(gpu), _TABLE, size, Place.TABLE)
        mips = max(size).bit_length() if mipmaps else 1
        texture = Texture(gpu, size, self.canvas.format, mips) if mips > 1 else self.canvas.image()
        self.upload = Upload(texture, TextureTraits(mipmapped=mips > 1))
        # OpenGL loses stores to the mips of a texture that is sampled, so they are copied in.
        coarser = [Texture(gpu, texture.extent(mip)[:2], texture.format) for mip in range(1, mips)]
        self.levels = [self.canvas.image(), *coarser]

    def fill_mips(self, commands: Commands) -> None:
        gpu = commands.gpu
        for finer, level in zip(self.levels, self.levels[1:], strict=False):
            bound = {"finer_level": finer, "sky_image": level, "linear_clamp": gpu.sampler()}
            commands.dispatch(gpu.kernel(_TABLE, "halve"), level.size, bound)
        for mip, level in enumerate(self.levels):
            commands.copy_texture(level, self.upload.texture, target_mip=mip)


class Materials:
    """Materials as one viewpoint sees them. It shares with `first` what no viewpoint changes."""

    def __init__(self, gpu: Gpu, first: Materials | None = None) -> None:
        self.gpu, self._first = gpu, first
        self._values: Kept[_Values] = Kept()
        self._uploads: Kept[dict[object, tuple[int, Upload]]] = first._uploads if first else Kept()
        self._tables: Kept[_Table] = Kept()

    def ready(self, guard: LoopGuard, material: ShaderMaterial, inputs: Inputs) -> ReadyPaint:
        """The material as it is now. Its ShaderTextures are drawn if their inputs have changed."""
        values = self._values.get(material, _Values)
        if values.version != (material.revision, material.shader.project_globals):
            values.update(material)
        uploads, keys, checks = [], [], []
        for name, texture in values.textures.items():
            if isinstance(texture, ShaderTexture):
                owner = self._first if self._first and not _reads_position(texture) else self
                table = owner._tables.get(texture, _Table)
                if owner is self and table.checked is not inputs:  # `first` has had its turn.
                    self._update_table(guard, table, texture, inputs)
                uploads.append(table.upload)
                keys.append(table.key)
                checks += table.checks
            else:
                uploads.append(self._upload(texture, values.samplers[name]))
        if uploads != values.uploads:
            by_name = dict(zip(values.textures, uploads, strict=True))
            program = material.shader.program
            values.paint = Paint(self.gpu, program, values.numbers, values.constants, by_name)
            values.uploads = uploads
        return ReadyPaint(values.paint, (values.paint, *keys), checks)

    def _upload(self, texture: textures.Texture, uniform: Uniform) -> Upload:
        forms, form = self._uploads.get(texture, dict), upload_key(texture, uniform)
        if form not in forms or forms[form][0] != texture.revision:
            forms[form] = texture.revision, upload(self.gpu, texture, uniform)
        return forms[form][1]

    def _update_table(
        self, guard: LoopGuard, table: _Table, texture: ShaderTexture, inputs: Inputs
    ) -> None:
        paint, paint_key, checks = self.ready(guard, texture.material, inputs)
        passes, commands = paint.passes(inputs), guard.commands
        seen = [inputs.seen_by(each.translation.builtins) for each in passes]
        # Lights that a shader only counts are compiled in, and so show in the passes alone.
        key = texture.revision, paint_key, seen, passes
        if table.key != key:
            if table.shape != (shape := (texture.size, texture.mipmaps)):
                table.allocate(self.gpu, *shape)
            commands.step("sky textures")
            scope = Scope(sky_inputs=inputs.uniform, sky_canvas=_PLAIN_CANVAS)
            table.checks = checks + table.canvas.draw(commands, guard.shading(paint, passes), scope)
            if len(table.levels) > 1:
                table.fill_mips(commands)
            table.key, table.shape = key, shape
        table.checked = inputs


def _reads_position(texture: ShaderTexture) -> bool:
    material = texture.material
    tables = [each for each in material.textures().values() if isinstance(each, ShaderTexture)]
    return "POSITION" in material.shader.program.builtins or any(map(_reads_position, tables))
