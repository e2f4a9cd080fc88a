"""Compute and raster programs. Their layouts follow from the WGSL and from what is bound."""

from __future__ import annotations

import copy
import operator
import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from skyvale.core.errors import SkyvaleError
from skyvale.gpu.compiling import Compiled
from skyvale.gpu.early_uniforms import with_early_uniforms
from skyvale.gpu.interleaving import with_interleaving
from skyvale.gpu.lavapipe import misplaces_uniforms, with_safe_uniforms
from skyvale.gpu.layout import type_of
from skyvale.gpu.memory import require_memory
from skyvale.gpu.pacing import PART, with_parts
from skyvale.gpu.resources import Buffer, Sampler, Uniform
from skyvale.gpu.stacking import STRIDES, element_bytes, is_runtime_array, with_layers
from skyvale.gpu.storage_reads import storable_formats, with_storage_reads
from skyvale.gpu.uniforms import JOINED, LEAD, Packer, join_uniforms
from skyvale.gpu.wgsl import Binding, Module

if TYPE_CHECKING:
    from skyvale.gpu.device import Gpu

_TEXTURE = re.compile(r"texture_(storage_)?(\w+)(?:<(\w+)(?:,(\w+))?>)?")
_TEXTURE_LIMITS = ("sampled-textures", "samplers")
_ACCESS = {"write": "write-only", "read": "read-only", "read_write": "read-write"}
_BUFFERS = {"uniform": "uniform", "storage,read_write": "storage"}


class Program:
    stages = ""

    def __init__(self, gpu: Gpu, module: Module) -> None:
        self.gpu, self.module = gpu, module
        self.names = tuple(binding.name for binding in module.bindings)
        read = sum(bool(re.match("texture_(?!storage)", each.type)) for each in module.bindings)
        most = min(gpu.limits[f"max-{kind}-per-shader-stage"] for kind in _TEXTURE_LIMITS)
        if read > most:
            raise SkyvaleError(f"a shader reads {read} textures, and {gpu.adapter} allows {most}")
        self.pick = _picker(self.names)
        self.values: Mapping[str, Uniform] = {}  # Of its `@varied` constants.
        self._pipelines: dict[str, tuple[Compiled, Any]] = {}
        self._joined: dict[tuple[Any, ...], Module] = {}
        self._packers: dict[str, Packer] = {}

    def pack(self, name: str, members: Mapping[str, Any]) -> Uniform:
        """The uniform `name`."""
        if name not in self._packers:
            kind = next(each.type for each in self.module.bindings if each.name == name)
            self._packers[name] = Packer(type_of(kind, self.module.declarations)[0])
        return self._packers[name](members)

    def bind(self, resources: Sequence[Any], uniforms: Buffer) -> tuple[Compiled, Any]:
        """The pipeline and a new bind group, for resources in the order of `names`."""
        given = dict(zip(self.names, resources, strict=True))
        sizes = {name: len(each.data) for name, each in given.items() if type(each) is Uniform}
        images = storable_formats(self.module, given) if self.gpu.profile.rewrites_kernels else {}
        module = self._joined_module(sizes, images)
        layouts, entries = [], []
        for index, binding in enumerate(module.bindings):
            if binding.name == JOINED:
                layout = {"buffer": {"type": "uniform", "has_dynamic_offset": True}}
                resource = {"buffer": uniforms.raw, "size": len(LEAD) + sum(sizes.values())}
            else:
                layout, resource = _entry(binding, given[binding.name])
            writes = "storage_texture" in layout or binding.space == "storage,read_write"
            stages = self.stages.removeprefix("VERTEX|") if writes else self.stages
            layouts.append({"binding": index, "visibility": stages, **layout})
            entries.append({"binding": index, "resource": resource})
        device, key = self.gpu.device, repr((layouts, sizes, images))
        if key not in self._pipelines:
            require_memory()
            group_layout = device.create_bind_group_layout(entries=layouts)
            pipeline_layout = device.create_pipeline_layout(bind_group_layouts=[group_layout])
            compiled = self.gpu.compiler.start(self._creation(module.code, pipeline_layout))
            self._pipelines[key] = compiled, group_layout
        pipeline, group_layout = self._pipelines[key]
        return pipeline, device.create_bind_group(layout=group_layout, entries=entries)

    def _joined_module(self, sizes: dict[str, int], images: dict[str, str]) -> Module:
        key = (*sizes.items(), *images.items())
        if key not in self._joined:
            most = self.gpu.limits["max-storage-textures-per-shader-stage"]
            module = with_storage_reads(join_uniforms(self.module, sizes), images, most)
            unsafe = misplaces_uniforms(self.gpu.adapter)
            self._joined[key] = with_safe_uniforms(module) if unsafe else module
        return self._joined[key]

    def _creation(self, code: str, layout: Any) -> Callable[[], Any]:
        """What makes the pipeline. It must not keep this program alive."""
        raise NotImplementedError


class Kernel(Program):
    """A compute shader. Its `@workgroup_size` is written in plain numbers."""

    stages = "COMPUTE"

    def __init__(self, gpu: Gpu, module: Module, entry: str) -> None:
        self.entry, self._plain = entry, module
        self._derived: dict[Hashable, Kernel] = {}
        self._original: Kernel | None = None  # The device finds it only while it lives.
        sides = re.findall(r"@workgroup_size\(([^)]*)\)", module.declarations[entry].text)[0]
        self.group_size = (*map(int, sides.split(",")), 1, 1)[:3]
        if gpu.profile.rewrites_kernels:
            module = with_early_uniforms(module, entry)
            if module.declarations[entry].is_uneven:
                module = with_interleaving(module, entry, self.group_size)
        super().__init__(gpu, module)

    def with_values(self, values: Mapping[str, Uniform]) -> Kernel:
        """One that shares all that this compiles."""
        kernel = copy.copy(self)
        kernel.values, kernel._original = values, self
        return kernel

    @property
    def in_parts(self) -> Kernel:
        """The kernel that runs some of its workgroups; see pacing.py."""
        if PART not in self._derived:
            self._derived[PART] = Kernel(self.gpu, with_parts(self._plain, self.entry), self.entry)
        return self._derived[PART]

    def for_stack(self, resources: Sequence[Any], indirect: bool) -> tuple[Kernel, dict[str, Any]]:
        """The kernel that runs it for each layer, and the resources by the names that it has."""
        plain, given = self._plain, dict(zip(self.names, resources, strict=True))
        sizes, lengths = {}, []
        for binding in plain.bindings:
            if (resource := given[binding.name]).stack:
                is_sized = bool(binding.space) and not is_runtime_array(binding.type)
                sizes[binding.name] = resource.size if is_sized else 0
                given[f"{binding.name}__layers"] = resource
                if binding.space and not is_sized:
                    lengths.append(resource.size // element_bytes(plain, binding.type))
        if (key := (indirect, *sizes.items())) not in self._derived:
            module = with_layers(plain, self.entry, self.group_size, sizes, indirect)
            self._derived[key] = Kernel(self.gpu, module, self.entry)
        return self._derived[key], given | {STRIDES: lengths}

    def _creation(self, code: str, layout: Any) -> Callable[[], Any]:
        gpu, entry = self.gpu, self.entry
        return lambda: gpu.device.create_compute_pipeline(
            layout=layout, compute={"module": gpu.shader(code), "entry_point": entry}
        )


class Raster(Program):
    """A vertex and a fragment shader, which only a sky that takes derivatives needs."""

    stages = "VERTEX|FRAGMENT"

    def __init__(self, gpu: Gpu, module: Module, entries: tuple[str, ...], target: str) -> None:
        super().__init__(gpu, module)
        self.entries, self.target = entries, target

    def _creation(self, code: str, layout: Any) -> Callable[[], Any]:
        gpu, entries, targets = self.gpu, self.entries, [{"format": self.target}]

        def create() -> Any:
            shader = gpu.shader(code)
            vertex, fragment = ({"module": shader, "entry_point": each} for each in entries)
            fragment["targets"] = targets
            return gpu.device.create_render_pipeline(
                layout=layout, vertex=vertex, fragment=fragment
            )

        return create


def _picker(names: tuple[str, ...]) -> Callable[[Mapping[str, Any]], Sequence[Any]]:
    if len(names) > 1:
        return operator.itemgetter(*names)
    return lambda resources: [resources[name] for name in names]


def _entry(binding: Binding, given: Any) -> tuple[dict[str, Any], Any]:
    """How wgpu describes a binding's layout, and its resource."""
    if isinstance(given, Buffer):
        kind = _BUFFERS.get(binding.space, "read-only-storage")
        return {"buffer": {"type": kind}}, {"buffer": given.raw}
    if isinstance(given, Sampler):
        kind = "filtering" if given.filters else "non-filtering"
        return {"sampler": {"type": kind}}, given.raw

    use, dimension, texel, access = _TEXTURE.findall(binding.type)[0]
    dimension = dimension.replace("_", "-")
    view = given.view(dimension, mip=0 if use == "storage_" else None)
    if use == "storage_":
        stored = {"access": _ACCESS[access], "format": texel, "view_dimension": dimension}
        return {"storage_texture": stored}, view
    floats = "unfilterable-float" if "32float" in given.format else "float"
    sample_type = "uint" if texel == "u32" else floats
    return {"texture": {"sample_type": sample_type, "view_dimension": dimension}}, view
