"""Keeps materials' values and textures on the GPU, for as long as the scene objects live."""

from __future__ import annotations

import weakref
from collections import Counter
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from skyvale.gpu import Commands, Gpu, Texture
from skyvale.language import Number, TextureTraits, Uniform, constant_uniforms, pack_uniforms
from skyvale.render.sky.canvas import Canvas, canvas_uniform
from skyvale.render.sky.inputs import Inputs
from skyvale.render.sky.paint import Check, LoopGuard, Paint
from skyvale.render.sky.uploads import Upload, upload, upload_key
from skyvale.scene import textures
from skyvale.scene.sky import ShaderMaterial, ShaderTexture

T = TypeVar("T")

_TABLE = "render/sky/table.wgsl"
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
    """What is known of a material's uniforms, as of `version`."""

    def __init__(self) -> None:
        self.version: object = None
        self.numbers: dict[str, tuple[Number, ...]] = {}
        self.constants: dict[str, Number] = {}
        self.recompiles: Counter[str] = Counter()
        self.samplers: dict[str, Uniform] = {}
        self.packed: tuple[object, bytes] = None, b""

    def update(self, material: ShaderMaterial) -> None:
        program = material.shader.program
        self.numbers = material.uniform_values()
        constants = dict(constant_uniforms(program, self.numbers))
        self.recompiles.update(n for n, old in self.constants.items() if constants.get(n) != old)
        self.constants = {
            name: value
            for name, value in constants.items()
            if self.recompiles[name] <= _MOST_RECOMPILES
        }
        self.samplers = {name: u for u in program.uniforms.values() for name in u.texture_names}


class _Table:
    """A ShaderTexture's texels, drawn from `key`."""

    def __init__(self) -> None:
        self.key: object = None
        self.shape: object = None
        self.checks: list[Check] = []

    def allocate(self, gpu: Gpu, size: tuple[int, int], mipmaps: bool) -> None:
        self.canvas = Canvas(gpu, _TABLE, size)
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
    def __init__(self, gpu: Gpu) -> None:
        self.gpu = gpu
        self._values: Kept[_Values] = Kept()
        self._uploads: Kept[dict[object, tuple[int, Upload]]] = Kept()
        self._tables: Kept[_Table] = Kept()

    def paint(self, guard: LoopGuard, material: ShaderMaterial, inputs: Inputs) -> Paint:
        """The material as it is now. Its ShaderTextures are drawn if their inputs have changed."""
        values = self._values.get(material, _Values)
        version = material.revision, material.shader.project_globals
        if values.version != version:
            values.update(material)
            values.version = version = version[0], dict(version[1])

        uploads: dict[str, Upload] = {}
        key: list[object] = [values.version]
        checks: list[Check] = []
        for name, texture in material.textures().items():
            if isinstance(texture, ShaderTexture):
                table = self._table(guard, texture, inputs)
                uploads[name] = table.upload
                key.append(table.key)
                checks += table.checks
            else:
                uploads[name] = self._upload(texture, values.samplers[name])
                key.append(texture.revision)

        program = material.shader.program
        scales = {name: each.scale for name, each in uploads.items()}
        layers = {name: each.layers for name, each in uploads.items()}
        if values.packed[0] != (packing := (values.version, scales, layers)):
            values.packed = packing, pack_uniforms(program, values.numbers, scales, layers)
        constants = tuple(values.constants.items())
        return Paint(program, values.packed[1], constants, uploads, tuple(key), tuple(checks))

    def _upload(self, texture: textures.Texture, uniform: Uniform) -> Upload:
        forms, form = self._uploads.get(texture, dict), upload_key(texture, uniform)
        if form not in forms or forms[form][0] != texture.revision:
            forms[form] = texture.revision, upload(self.gpu, texture, uniform)
        return forms[form][1]

    def _table(self, guard: LoopGuard, texture: ShaderTexture, inputs: Inputs) -> _Table:
        commands, table = guard.commands, self._tables.get(texture, _Table)
        paint = self.paint(guard, texture.material, inputs)
        passes = paint.passes(commands, inputs)
        seen = [inputs.seen_by(each.translation.builtins) for each in passes]
        # Lights that a shader only counts are compiled in, and so show in the passes alone.
        key = texture.revision, paint.key, seen, passes
        if table.key != key:
            if table.shape != (shape := (texture.size, texture.mipmaps)):
                table.allocate(self.gpu, *shape)
            commands.step("sky textures")
            bound = {"sky_inputs": inputs.uniform(commands), "sky_canvas": canvas_uniform(commands)}
            table.checks = [*paint.checks, *table.canvas.draw(guard, paint, passes, {}, bound)]
            if len(table.levels) > 1:
                table.fill_mips(commands)
            table.key, table.shape = key, shape
        return table
