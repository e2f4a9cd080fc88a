"""Recording and submitting work, with resources bound by their WGSL names."""

from __future__ import annotations

import functools
import math
import operator
import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from skyvale.gpu.device import Gpu
from skyvale.gpu.layout import round_up, struct_type
from skyvale.gpu.native import ComputeCalls, Offsets, address_of, handle_of
from skyvale.gpu.pacing import PART, Area, Pace, tiles_of
from skyvale.gpu.plans import Plan, key_of
from skyvale.gpu.programs import Kernel, Program, Raster
from skyvale.gpu.readback import Readback, Staging
from skyvale.gpu.resources import FORMATS, Buffer, Texture, Uniform
from skyvale.gpu.scope import Scope, values_of
from skyvale.gpu.stacking import STACK, STRIDES, UnstackableError
from skyvale.gpu.tape import Clear, Dispatch, Tape
from skyvale.gpu.timers import Timers
from skyvale.gpu.uniforms import LEAD, UniformStore

T = TypeVar("T")
Resources = Mapping[str, Any] | Scope

_ROW_ALIGNMENT = 256  # Of copies between textures and buffers.
_UNSETTLED_BYTES = 24 << 20
_KEPT_TAPES = 64  # A fisheye takes 14, and a rig has several.
_NO_TAPE = Tape(())  # Of work that cannot be repeated, and so is not taped again.
_NOTHING: Mapping[str, Any] = {}
_resource_key, _stack_of = operator.attrgetter("key"), operator.attrgetter("stack")


class Indirect(NamedTuple):
    """Counts that the GPU wrote at a byte offset of a buffer."""

    buffer: Buffer
    offset: int = 0


Threads = int | tuple[int, ...] | Indirect


class Work(Plan, ABC, Generic[T]):
    """A plan that `Commands.run` takes."""

    @abstractmethod
    def record(self, commands: Commands) -> T:
        """It is given nothing but the plan, so it cannot depend on what the tape's key lacks."""


class _Bound:
    """A program with one set of resources. `hosted` are the places of its `Uniform`s."""

    def __init__(self, program: Program, resources: Sequence[Any], uniforms: Buffer) -> None:
        self.pipeline, self.group = program.bind(resources, uniforms)
        self.address = address_of(handle_of(self.group))
        self.hosted = [index for index, each in enumerate(resources) if type(each) is Uniform]
        self.watchers: list[Any] = []


class Commands:
    """One renderer's stream of work. Dispatches that follow each other share a pass.

    A resource is a `Buffer`, `Texture`, `Sampler` or `Uniform`. A uniform struct may also be given
    as a dictionary of all its members.
    """

    def __init__(self, gpu: Gpu) -> None:
        self.gpu = gpu
        self.staging = Staging(gpu)
        self.pace = Pace(gpu)
        self.timers: Timers | None = None
        self.steps: dict[str, None] = {}  # A set, in the order that they began.
        self._step = ""
        self._encoder: Any = None
        self._earlier_encoders: list[Any] = []  # Each will be a submission of its own.
        self._computing: int | None = None  # The open pass.
        self._calls = ComputeCalls()
        self._bound: dict[tuple[Any, ...], _Bound] = {}
        self._uniforms = UniformStore(gpu)
        self._tapes: dict[Hashable, Tape] = {}
        self._taping: Tape | None = None
        self._held: list[Clear | Dispatch] = []  # Their kernels compile until an encoder is wanted.
        self._held_tapes: set[Tape] = set()  # Those that have commands among them.
        self._submissions: Callable[[], list[int]] = list  # The numbers of those sent last.
        self._unsent: list[tuple[Readback, int]] = []  # Each with the place of its encoder.

    def step(self, name: str) -> None:
        """Name the work that follows. A step that records nothing is not listed in `steps`."""
        if self.timers and name != self._step:
            self.timers.end_step(self._step)
        self._step = name
        self.pace.begin_step()
        self.settle()

    def settle(self) -> None:
        """After much was allocated on a software driver, run what is recorded and wait for it.

        Its uploads and spent buffers are freed then, and what follows takes their memory.
        """
        if self.gpu.unsettled > _UNSETTLED_BYTES and not self.timers:
            self.gpu.unsettled, self._taping = 0, None  # The next recording may be whole.
            self.submit()
            self.gpu.queue.wait()

    def dispatch(
        self,
        kernel: Kernel,
        threads: Threads,
        shared: Resources = _NOTHING,
        /,
        **own: Any,
    ) -> None:
        """Run at least `threads` threads, or the workgroups that an `Indirect` counts.

        Names are looked up in `own`, then in `shared`. A side takes at most 65,535 workgroups.
        """
        resources = self._pick(kernel, shared, own)
        if any(map(_stack_of, resources)):
            kernel, threads, resources = self._for_stack(kernel, threads, resources)
        if isinstance(threads, Indirect):
            counter = threads.buffer.raw
            launch = self._calls.dispatch_indirect
            counts: tuple[Any, ...] = address_of(handle_of(counter)), threads.offset
            times, ms, is_split = self.pace.parts(self._step, 0)
        else:
            x, y, z = (*threads, 1, 1)[:3] if isinstance(threads, tuple) else (threads, 1, 1)
            (across, down, deep), counter = kernel.group_size, None
            launch, counts = self._calls.dispatch, (-(-x // across), -(-y // down), -(-z // deep))
            times, ms, is_split = self.pace.parts(self._step, x * y * z, math.prod(counts))
        if not is_split:
            self._launch(kernel, resources, launch, counts, counter, ms)
            return
        given, parted = dict(zip(kernel.names, resources, strict=True)), kernel.in_parts
        for index in range(times):
            given[PART] = Uniform(np.array([index, times], np.uint32).tobytes())
            self._launch(parted, parted.pick(given), launch, counts, counter, ms)

    def _launch(
        self,
        kernel: Kernel,
        resources: Sequence[Any],
        launch: Callable[..., None],
        counts: tuple[Any, ...],
        counter: Any,
        ms: float,
    ) -> None:
        bound, uniforms = self._bind(kernel, resources)
        offsets = self._join(uniforms)
        dispatch = Dispatch(
            ms,
            bound.pipeline,
            bound.address,
            len(offsets),
            Offsets(*offsets),
            launch,
            counts,
            (bound, counter),
        )
        self._held.append(dispatch)
        if tape := self._taping:  # A collection may end the taping at any moment.
            tape.add(dispatch, uniforms)
            tape.steps[self._step] = None

    def run(self, work: Work[T]) -> T:
        """Record `work`, or repeat an equal plan's commands and result with the new uniforms.

        Only dispatches and clears are repeated: work that does more, or is timed, is recorded
        every time.
        """
        if self.timers:
            return work.record(self)
        key, varying = key_of(work)
        tape = self._tapes.get(key)
        if tape is _NO_TAPE:
            return work.record(self)
        if tape is None:
            tape = self._taping = Tape(varying)
            tape.result = work.record(self)
            if self._taping:
                if len(self._tapes) >= _KEPT_TAPES:
                    self._tapes.clear()
                self._tapes[key], self._taping = tape if tape.is_whole else _NO_TAPE, None
        else:
            if tape in self._held_tapes:  # Its dispatches' offsets now change.
                self._catch_up()
            tape.read_from(self._store(tape.uniforms(varying)))
            self._held += tape.commands
            self.steps.update(tape.steps)
        self._held_tapes.add(tape)
        result: T = tape.result
        return result

    def forget_tapes(self) -> None:
        """It happens when a bound resource goes, but a tape's result may be what keeps one."""
        self._tapes, self._taping = {}, None

    def draw(
        self,
        raster: Raster,
        vertices: int,
        target: Texture,
        resources: Resources,
        area: Area | None = None,
    ) -> None:
        """Draw triangles over what the first mip of `target` holds, within `area` if given."""
        if target.stack:
            raise UnstackableError
        bound, uniforms = self._bind(raster, self._pick(raster, resources, _NOTHING))
        view, offsets = target.view(mip=0), self._join(uniforms)
        times, ms, _ = self.pace.parts(self._step, math.prod(target.size))
        self._catch_up()
        for (left, top), (right, bottom) in tiles_of(area or ((0, 0), target.size), times):
            self._spend(ms)
            drawing = self.encoder().begin_render_pass(
                color_attachments=[{"view": view, "load_op": "load", "store_op": "store"}],
                timestamp_writes=self._timestamps(),
            )
            drawing.set_pipeline(bound.pipeline.raw)
            drawing.set_bind_group(0, bound.group, offsets)
            drawing.set_scissor_rect(left, top, right - left, bottom - top)
            drawing.draw(vertices)
            drawing.end()

    def clear(self, buffer: Buffer) -> None:
        self._held.append(clear := Clear(buffer.raw))
        if tape := self._taping:
            tape.commands.append(clear)

    def copy_texture(self, source: Texture, target: Texture, target_mip: int) -> None:
        self.encoder().copy_texture_to_texture(
            {"texture": source.raw},
            {"texture": target.raw, "mip_level": target_mip},
            source.extent(0),
        )

    def read(
        self,
        buffer: Buffer,
        shape: tuple[int, ...],
        dtype: DTypeLike,
        footnote: Buffer | None = None,
    ) -> Readback:
        """The start of a buffer, as it is at this point of the commands.

        A small `footnote` comes back with it, which saves the 0.1 ms of a read of its own. From a
        stack, the start of each layer comes back, along one more axis.
        """
        item, strides = np.dtype(dtype).itemsize, None
        size = round_up(math.prod(shape) * item, 8)
        if buffer.stack:
            strides = buffer.size, *(item * math.prod(shape[k + 1 :]) for k in range(len(shape)))
            size, shape = buffer.size * buffer.stack, (buffer.stack, *shape)
        more = footnote.size if footnote else 0
        encoder = self.encoder()
        result = Readback(self.staging, size + more, shape, dtype, strides, more)
        encoder.copy_buffer_to_buffer(buffer.raw, 0, result.buffer, 0, size)
        if footnote:
            encoder.copy_buffer_to_buffer(footnote.raw, 0, result.buffer, size, more)
        return result

    def read_texture(self, texture: Texture) -> Readback:
        """A 2D texture at this point of the commands, as height × width × channels."""
        channels, scalar, _ = FORMATS[texture.format]
        (width, height), item = texture.size, np.dtype(scalar).itemsize
        strides: tuple[int, ...]
        strides = round_up(width * channels * item, _ROW_ALIGNMENT), channels * item, item
        row, layers = strides[0], max(texture.stack, 1)
        shape: tuple[int, ...] = height, width, channels
        if texture.stack:
            shape, strides = (layers, *shape), (height * row, *strides)
        encoder = self.encoder()
        result = Readback(self.staging, layers * height * row, shape, scalar, strides)
        encoder.copy_texture_to_buffer(
            {"texture": texture.raw},
            {"buffer": result.buffer, "bytes_per_row": row, "rows_per_image": height},
            (width, height, layers),
        )
        return result

    def encoder(self) -> Any:
        """wgpu's encoder, outside any pass."""
        if tape := self._taping:
            tape.is_whole = False
        self._catch_up()
        return self._outside_pass()

    def submit(self, *, in_background: bool = False) -> None:
        """Send what is recorded. In the background, wgpu checks it while Python goes on."""
        self._submissions()  # It raises what went wrong with the last.
        self._uniforms.upload()
        self.split()
        encoders, self._earlier_encoders = self._earlier_encoders, []
        sent = self.gpu.queue.send(encoders, in_background and self.gpu.has_helpers)
        self._submissions = sent
        while self._unsent:
            readback, place = self._unsent.pop()
            readback.submission = functools.partial(_taken, sent, place)

    def split(self) -> None:
        """What is recorded so far can be read back without waiting for what follows."""
        self.encoder()
        self._end_submission()
        self.pace.end_submission()

    def _catch_up(self) -> None:
        """Give wgpu what is held. It waits for the compiler."""
        if not self._held:
            return
        held, self._held, self._held_tapes = self._held, [], set()
        calls = self._calls
        try:
            for command in held:
                if isinstance(command, Clear):
                    calls.clear(self._outside_pass(), command.buffer)
                    continue
                ms, pipeline, group, offset_count, offsets, launch, counts, _ = command
                if ms:
                    self._spend(ms)
                into = self._computing or self._begin_pass()
                calls.set_pipeline(into, pipeline.address)
                calls.set_bind_group(into, 0, group, offset_count, offsets)
                launch(into, *counts)
        finally:
            self._outside_pass()

    def _spend(self, ms: float) -> None:
        """Nothing is sent before `submit`, so uploads and uniforms still come before it all."""
        if self.pace.starts_submission(ms):
            self._end_submission()

    def _end_submission(self) -> None:
        self._unsent += [(each, len(self._earlier_encoders)) for each in self.staging.unsubmitted]
        self.staging.unsubmitted.clear()
        self._earlier_encoders.append(self._outside_pass())
        self._encoder = None

    def _outside_pass(self) -> Any:
        if self._computing is not None:
            self._calls.end(self._computing)
            self._computing = None
        if self._encoder is None:
            self._encoder = self.gpu.device.create_command_encoder()
        return self._encoder

    def _begin_pass(self) -> int:
        self._computing = self._calls.begin(self._outside_pass(), self._timestamps())
        return self._computing

    def _join(self, uniforms: Sequence[Uniform]) -> list[int]:
        """The dynamic offsets of a bind group that hosts these."""
        if not uniforms:
            return []
        return [self._store(LEAD + b"".join([uniform.data for uniform in uniforms]))]

    def _store(self, data: bytes) -> int:
        while (offset := self._uniforms.add(data)) is None:
            self._taping = None
            self.submit()
        return offset

    def _timestamps(self) -> dict[str, Any] | None:
        return self.timers.around(self._step) if self.timers else None

    def _for_stack(
        self, kernel: Kernel, threads: Threads, resources: Sequence[Any]
    ) -> tuple[Kernel, Threads, Sequence[Any]]:
        """The dispatch that runs this one for each layer of its stacked resources."""
        layers, deep = max(map(_stack_of, resources)), 1
        stacked, given = kernel.for_stack(resources, isinstance(threads, Indirect))
        if isinstance(threads, Indirect):
            counts, joined = threads.buffer, self._joined_groups
            stride = counts.size // 4 if counts.stack else 0
            self.dispatch(
                self.gpu.kernel(STACK, "join_dispatches"),
                1,
                counts_of_layers=counts.whole,
                stacked_counts={"first": threads.offset // 4, "stride": stride, "layers": layers},
                stacked_groups_out=joined,
            )
            given["stacked_groups"], threads = joined, Indirect(joined)
        else:
            x, y, z = (*threads, 1, 1)[:3] if isinstance(threads, tuple) else (threads, 1, 1)
            deep = -(-z // kernel.group_size[2])
            threads = x, y, layers * deep * kernel.group_size[2]
        given[STRIDES] = Uniform(np.array([deep, *given[STRIDES]], np.uint32).tobytes())
        return stacked, threads, stacked.pick(given)

    @functools.cached_property
    def _joined_groups(self) -> Buffer:
        return Buffer(self.gpu, struct_type(f"{STACK}:StackedGroups").itemsize)

    def _pick(self, program: Program, shared: Resources, own: Mapping[str, Any]) -> Sequence[Any]:
        if isinstance(shared, Scope):
            shared = values_of(shared)
        if own or program.values:
            shared = {**shared, **own, **program.values}
        resources = program.pick(shared)
        if dict in map(type, resources):
            resources = [
                program.pack(name, given) if type(given) is dict else given
                for name, given in zip(program.names, resources, strict=True)
            ]
        return resources

    def _bind(self, program: Program, resources: Sequence[Any]) -> tuple[_Bound, list[Uniform]]:
        self.steps[self._step] = None
        key = (id(program), *map(_resource_key, resources))
        bound = self._bound.get(key)
        if bound is None:
            bound = self._bound[key] = _Bound(program, resources, self._uniforms.buffer)
            # A bind group would keep its resources alive, so it goes with the first of them.
            forget = _forgetter(weakref.ref(self), key)
            parts = [program, *(r for r in resources if type(r) is not Uniform)]
            bound.watchers = [weakref.ref(part, forget) for part in parts]
        return bound, [resources[index] for index in bound.hosted]

    def _forget(self, key: tuple[Any, ...]) -> None:
        self._bound.pop(key, None)
        self.forget_tapes()


def _taken(numbers: Callable[[], list[int]], place: int) -> int:
    return numbers()[place]


def _forgetter(commands: weakref.ref[Commands], key: tuple[Any, ...]) -> Callable[[Any], None]:
    def forget(_: Any) -> None:
        if owner := commands():
            owner._forget(key)

    return forget
