"""Compute and raster programs. Their layouts follow from the WGSL and from what is bound."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

import numpy as np

from skyvale.gpu.layout import type_of
from skyvale.gpu.resources import Buffer, Sampler, Texture, Uniform
from skyvale.gpu.wgsl import UNUSED_SLOT, Binding, Module

if TYPE_CHECKING:
    from skyvale.gpu.device import Gpu

_TEXTURE = re.compile(r"texture_(storage_|depth_)?(\w+)(?:<(\w+)(?:,(\w+))?>)?")
_ACCESS = {"write": "write-only", "read": "read-only", "read_write": "read-write"}
_BUFFERS = {"uniform": "uniform", "storage,read_write": "storage"}


class Program:
    stages = ""

    def __init__(self, gpu: Gpu, module: Module) -> None:
        self.gpu, self.module = gpu, module
        self.names = tuple(
            binding.name for binding in module.bindings if binding.name != UNUSED_SLOT
        )
        self._shader = gpu.device.create_shader_module(code=module.code)
        self._pipelines: dict[str, tuple[Any, Any]] = {}
        self._uniform_types: dict[str, np.dtype[Any]] = {}

    def uniform_type(self, name: str) -> np.dtype[Any]:
        if name not in self._uniform_types:
            kind = next(each.type for each in self.module.bindings if each.name == name)
            self._uniform_types[name] = type_of(kind, self.module.declarations)[0]
        return self._uniform_types[name]

    def bind(self, resources: list[Any], uniforms: Buffer) -> tuple[Any, Any]:
        """The pipeline and a new bind group, for resources in the order of `names`."""
        layouts, entries = [], []
        given = {UNUSED_SLOT: uniforms, **dict(zip(self.names, resources, strict=True))}
        for index, binding in enumerate(self.module.bindings):
            layout, resource = _entry(binding, given[binding.name], uniforms)
            stages = "FRAGMENT" if self.stages != "COMPUTE" and _writes(layout) else self.stages
            layouts.append({"binding": index, "visibility": stages, **layout})
            entries.append({"binding": index, "resource": resource})
        device, key = self.gpu.device, repr(layouts)
        if key not in self._pipelines:
            group_layout = device.create_bind_group_layout(entries=layouts)
            pipeline_layout = device.create_pipeline_layout(bind_group_layouts=[group_layout])
            self._pipelines[key] = self._create(pipeline_layout), group_layout
        pipeline, group_layout = self._pipelines[key]
        return pipeline, device.create_bind_group(layout=group_layout, entries=entries)

    def _create(self, layout: Any) -> Any:
        raise NotImplementedError


class Kernel(Program):
    """A compute shader. Its `@workgroup_size` is written in plain numbers."""

    stages = "COMPUTE"

    def __init__(self, gpu: Gpu, module: Module, entry: str) -> None:
        super().__init__(gpu, module)
        self.entry = entry
        sides = re.findall(r"@workgroup_size\(([^)]*)\)", module.declarations[entry].text)[0]
        self.group_size = (*map(int, sides.split(",")), 1, 1)[:3]

    def _create(self, layout: Any) -> Any:
        stage = {"module": self._shader, "entry_point": self.entry}
        return self.gpu.device.create_compute_pipeline(layout=layout, compute=stage)


class Raster(Program):
    """A vertex and a fragment shader. With `depth`, the greater depth wins."""

    stages = "VERTEX|FRAGMENT"

    def __init__(
        self,
        gpu: Gpu,
        module: Module,
        entries: tuple[str, ...],
        targets: tuple[str, ...],
        depth: bool,
        vertex_formats: tuple[str, ...],
    ) -> None:
        super().__init__(gpu, module)
        self.entries, self.targets, self.depth = entries, targets, depth
        self.vertex_formats = vertex_formats

    def _create(self, layout: Any) -> Any:
        buffers = [
            {
                "array_stride": 4 * int(format.partition("x")[2] or 1),
                "attributes": [{"format": format, "offset": 0, "shader_location": location}],
            }
            for location, format in enumerate(self.vertex_formats)
        ]
        vertex, *fragment = ({"module": self._shader, "entry_point": e} for e in self.entries)
        targets = [{"format": format} for format in self.targets]
        test = {"format": "depth32float", "depth_write_enabled": True, "depth_compare": "greater"}
        return self.gpu.device.create_render_pipeline(
            layout=layout,
            vertex={**vertex, "buffers": buffers},
            depth_stencil=test if self.depth else None,
            fragment={**fragment[0], "targets": targets} if fragment else None,
        )


def _writes(layout: dict[str, Any]) -> bool:
    return "storage_texture" in layout or layout.get("buffer", {}).get("type") == "storage"


def _entry(binding: Binding, given: Any, uniforms: Buffer) -> tuple[dict[str, Any], Any]:
    """How wgpu describes a binding's layout, and its resource."""
    kind = _BUFFERS.get(binding.space, "read-only-storage")
    if binding.name == UNUSED_SLOT:
        return {"buffer": {"type": kind}}, {"buffer": uniforms.raw, "size": 16}
    if isinstance(given, Uniform):
        layout = {"type": kind, "has_dynamic_offset": True}
        return {"buffer": layout}, {"buffer": uniforms.raw, "size": given.size}
    if isinstance(given, Buffer):
        return {"buffer": {"type": kind}}, {"buffer": given.raw}
    if isinstance(given, Sampler):
        kind = "filtering" if given.filters else "non-filtering"
        kind = "comparison" if binding.type == "sampler_comparison" else kind
        return {"sampler": {"type": kind}}, given.raw

    use, dimension, texel, access = _TEXTURE.findall(binding.type)[0]
    dimension = dimension.replace("_", "-")
    if isinstance(given, Texture):
        given = given.view(dimension, mip=0 if use == "storage_" else None)
    if use == "storage_":
        stored = {"access": _ACCESS[access], "format": texel, "view_dimension": dimension}
        return {"storage_texture": stored}, given.raw
    floats = "unfilterable-float" if "32float" in given.format else "float"
    sample_type = {"": "depth", "u32": "uint", "i32": "sint", "f32": floats}[texel]
    return {"texture": {"sample_type": sample_type, "view_dimension": dimension}}, given.raw
