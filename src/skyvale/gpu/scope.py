"""What a kernel is compiled and run with."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from skyvale.gpu.device import Gpu
from skyvale.gpu.programs import Kernel, Raster
from skyvale.gpu.resources import Resource, Uniform
from skyvale.gpu.wgsl import Constant

Value = Resource | Uniform | dict[str, Any] | Constant


class Scope:
    """WGSL files, and values by their WGSL names: constants in capitals, and resources.

    It never changes, and `|` joins two. It has no look-up, so that only kernels read it: what
    Python must know is handed over as a typed value.
    """

    __slots__ = ("_values", "files")

    def __init__(self, *files: str, **values: Value) -> None:
        self.files, self._values = files, values

    def __or__(self, other: Scope) -> Scope:
        joined = Scope()
        joined.files, joined._values = self.files + other.files, self._values | other._values
        return joined

    def without(self, file: str) -> Scope:
        return Scope(*(each for each in self.files if each != file), **self._values)

    def kernel(self, gpu: Gpu, entry: str, source: str = "") -> Kernel:
        return gpu.kernel(self.files, entry, source, **self._constants())

    def raster(self, gpu: Gpu, entries: tuple[str, str], target: str, source: str) -> Raster:
        return gpu.raster(self.files, entries, target, source, **self._constants())

    def _constants(self) -> dict[str, Any]:
        return {name: self._values[name] for name in filter(str.isupper, self._values)}


def values_of(scope: Scope) -> Mapping[str, Value]:
    """For this folder alone, which binds them and compares them."""
    return scope._values
