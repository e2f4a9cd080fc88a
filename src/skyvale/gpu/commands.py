"""Recording and submitting work, with resources bound by their WGSL names."""

from __future__ import annotations

import math
import weakref
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from skyvale.gpu.device import Gpu
from skyvale.gpu.layout import round_up, struct_type
from skyvale.gpu.programs import Kernel, Program, Raster
from skyvale.gpu.readback import Readback, Staging
from skyvale.gpu.resources import FORMATS, Buffer, Texture, TextureView, Uniform
from skyvale.gpu.timers import Timers

Resources = Mapping[str, Any]

_UNIFORM_RING_BYTES = 4 << 20
_UNIFORM_ALIGNMENT = 256  # WebGPU's default limit on offsets.
_ROW_ALIGNMENT = 256  # Of copies between textures and buffers.
_NOTHING: Resources = {}


class Indirect(NamedTuple):
    """Counts that the GPU wrote at a byte offset of a buffer."""

    buffer: Buffer
    offset: int = 0


class Commands:
    """One renderer's stream of work. Dispatches that follow each other share a pass.

    A resource is a `Buffer`, `Texture`, `TextureView`, `Sampler` or `Uniform`. A uniform struct
    may also be given as a dictionary of all its members.
    """

    def __init__(self, gpu: Gpu) -> None:
        self.gpu = gpu
        self.staging = Staging(gpu)
        self.timers: Timers | None = None
        self.steps: dict[str, None] = {}  # A set, in the order that they began.
        self._step = ""
        self._encoder: Any = None
        self._pass: Any = None
        self._computing = False
        self._bound: dict[tuple[Any, ...], tuple[Any, ...]] = {}
        self._uniforms = Buffer(gpu, _UNIFORM_RING_BYTES, "UNIFORM|STORAGE")
        self._ring = np.zeros(_UNIFORM_RING_BYTES, np.uint8)
        self._uploaded = self._filled = 0

    def step(self, name: str) -> None:
        """Name the work that follows. A step that records nothing is not listed in `steps`."""
        if self.timers and name != self._step:
            self.timers.end_step(self._step)
        self._step = name

    def uniform(self, struct: str, **members: Any) -> Uniform:
        """Pack a struct, named as `render/common/view.wgsl:View`, for any number of uses."""
        return self._pack(struct_type(struct), members)

    def raw_uniform(self, data: bytes) -> Uniform:
        uniform = self._reserve(len(data))
        self._ring[uniform.offset : uniform.offset + len(data)] = np.frombuffer(data, np.uint8)
        return uniform

    def dispatch(
        self,
        kernel: Kernel,
        threads: int | tuple[int, ...] | Indirect,
        shared: Resources = _NOTHING,
        /,
        **own: Any,
    ) -> None:
        """Run at least `threads` threads, or the workgroups that an `Indirect` counts.

        Names are looked up in `own`, then in `shared`. A side takes at most 65,535 workgroups.
        """
        bound = self._bind(kernel, shared, own)
        if not self._computing:
            self._pass = self.encoder().begin_compute_pass(timestamp_writes=self._timestamps())
            self._computing = True
        self._use(*bound)
        if isinstance(threads, Indirect):
            self._pass.dispatch_workgroups_indirect(threads.buffer.raw, threads.offset)
        else:
            x, y, z = (*threads, 1, 1)[:3] if isinstance(threads, tuple) else (threads, 1, 1)
            across, down, deep = kernel.group_size
            self._pass.dispatch_workgroups(-(-x // across), -(-y // down), -(-z // deep))

    def begin_drawing(
        self,
        colors: Sequence[Texture | TextureView],
        depth: Texture | TextureView | None = None,
        *,
        clear: bool = True,
    ) -> None:
        """Start a render pass, cleared to zero. It lasts until any command other than `draw`."""
        load = "clear" if clear else "load"
        color_use = {"load_op": load, "store_op": "store", "clear_value": (0, 0, 0, 0)}
        depth_use = {"depth_load_op": load, "depth_store_op": "store", "depth_clear_value": 0.0}
        self._pass = self.encoder().begin_render_pass(
            color_attachments=[{"view": _target(color), **color_use} for color in colors],
            depth_stencil_attachment={"view": _target(depth), **depth_use} if depth else None,
            timestamp_writes=self._timestamps(),
        )

    def draw(
        self,
        raster: Raster,
        count: int | Indirect,
        shared: Resources = _NOTHING,
        /,
        *,
        instances: int = 1,
        first: int = 0,
        indices: Buffer | None = None,
        vertices: Sequence[Buffer] = (),
        **own: Any,
    ) -> None:
        """Draw triangles from `count` vertices, or 32-bit `indices`, starting at `first`."""
        self._use(*self._bind(raster, shared, own))
        for slot, buffer in enumerate(vertices):
            self._pass.set_vertex_buffer(slot, buffer.raw)
        if indices:
            self._pass.set_index_buffer(indices.raw, "uint32")
        if isinstance(count, Indirect):
            indirect = self._pass.draw_indexed_indirect if indices else self._pass.draw_indirect
            indirect(count.buffer.raw, count.offset)
        else:
            (self._pass.draw_indexed if indices else self._pass.draw)(count, instances, first)

    def clear(self, buffer: Buffer) -> None:
        self.encoder().clear_buffer(buffer.raw)

    def copy_texture(
        self, source: Texture, target: Texture, source_mip: int = 0, target_mip: int = 0
    ) -> None:
        self.encoder().copy_texture_to_texture(
            {"texture": source.raw, "mip_level": source_mip},
            {"texture": target.raw, "mip_level": target_mip},
            source.extent(source_mip),
        )

    def copy_to_texture(
        self, source: Buffer, target: Texture, mip: int = 0, offset: int = 0
    ) -> None:
        """Fill a mip from rows that are each padded to 256 bytes."""
        self.encoder().copy_buffer_to_texture(
            {"buffer": source.raw, "offset": offset, **_rows(target, mip)},
            {"texture": target.raw, "mip_level": mip},
            target.extent(mip),
        )

    def read(self, buffer: Buffer, shape: tuple[int, ...], dtype: DTypeLike) -> Readback:
        """The start of a buffer, as it is at this point of the commands."""
        size = round_up(math.prod(shape) * np.dtype(dtype).itemsize, 8)
        result = Readback(self.staging, size, shape, dtype)
        self.encoder().copy_buffer_to_buffer(buffer.raw, 0, result.buffer, 0, size)
        return result

    def read_texture(self, texture: Texture, mip: int = 0) -> Readback:
        """A 2D texture at this point of the commands, as height × width × channels."""
        channels, scalar, _ = FORMATS[texture.format]
        width, height, _ = texture.extent(mip)
        rows, item = _rows(texture, mip), np.dtype(scalar).itemsize
        strides = rows["bytes_per_row"], channels * item, item
        shape = height, width, channels
        result = Readback(self.staging, height * strides[0], shape, scalar, strides)
        self.encoder().copy_texture_to_buffer(
            {"texture": texture.raw, "mip_level": mip},
            {"buffer": result.buffer, **rows},
            (width, height, 1),
        )
        return result

    def encoder(self) -> Any:
        """wgpu's encoder, outside any pass."""
        self._end_pass()
        if self._encoder is None:
            self._encoder = self.gpu.device.create_command_encoder()
        return self._encoder

    def submit(self) -> None:
        """Send what is recorded. Uniforms made before stay valid."""
        self._upload_uniforms()
        recorded, self._encoder = self.encoder().finish(), None
        self.gpu.device.queue.submit([recorded])

    def _end_pass(self) -> None:
        if self._pass is not None:
            ending, self._pass, self._computing = self._pass, None, False
            ending.end()

    def _timestamps(self) -> dict[str, Any] | None:
        return self.timers.around(self._step) if self.timers else None

    def _use(self, pipeline: Any, group: Any, offsets: list[int]) -> None:
        self.steps[self._step] = None
        self._pass.set_pipeline(pipeline)
        self._pass.set_bind_group(0, group, offsets)

    def _bind(
        self, program: Program, shared: Resources, own: Resources
    ) -> tuple[Any, Any, list[int]]:
        resources = [own[name] if name in own else shared[name] for name in program.names]
        for index, resource in enumerate(resources):
            if type(resource) is dict:
                resources[index] = self._pack(program.uniform_type(program.names[index]), resource)
        key = (id(program), *[resource.key for resource in resources])
        if key not in self._bound:
            # A bind group would keep its resources alive, so it goes with the first of them.
            forget = _forgetter(weakref.ref(self), key)
            parts = [program, *(r for r in resources if type(r) is not Uniform)]
            watchers = [weakref.ref(part, forget) for part in parts]
            dynamic = [index for index, r in enumerate(resources) if type(r) is Uniform]
            self._bound[key] = (*program.bind(resources, self._uniforms), dynamic, watchers)
        pipeline, group, dynamic, _ = self._bound[key]
        return pipeline, group, [resources[index].offset for index in dynamic]

    def _pack(self, dtype: np.dtype[Any], members: Mapping[str, Any]) -> Uniform:
        names = dtype.names or ()
        if len(members) != len(names):
            raise KeyError(f"a uniform struct has {names}, not {tuple(members)}")
        uniform = self._reserve(dtype.itemsize)
        np.ndarray(1, dtype, self._ring, uniform.offset)[0] = tuple([members[n] for n in names])
        return uniform

    def _reserve(self, size: int) -> Uniform:
        if self._filled + size > _UNIFORM_RING_BYTES:
            self._upload_uniforms()
            self._uploaded = self._filled = 0
        uniform = Uniform(self._filled, round_up(size, 16))
        self._filled += round_up(size, _UNIFORM_ALIGNMENT)
        return uniform

    def _upload_uniforms(self) -> None:
        self._uniforms.write(self._ring[self._uploaded : self._filled], self._uploaded)
        self._uploaded = self._filled


def _forgetter(commands: weakref.ref[Commands], key: tuple[Any, ...]) -> Any:
    return lambda _: (owner := commands()) and owner._bound.pop(key, None)


def _target(texture: Texture | TextureView) -> Any:
    return (texture.view(mip=0) if isinstance(texture, Texture) else texture).raw


def _rows(texture: Texture, mip: int) -> dict[str, int]:
    channels, scalar, _ = FORMATS[texture.format]
    width, height, _ = texture.extent(mip)
    row = round_up(width * channels * np.dtype(scalar).itemsize, _ROW_ALIGNMENT)
    return {"bytes_per_row": row, "rows_per_image": height}
