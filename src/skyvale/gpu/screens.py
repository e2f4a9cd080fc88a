"""Shelter for a device that other libraries draw with, through wgpu's own wrappers."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from skyvale.gpu.native import handle_of
from skyvale.gpu.shelter import Shelter

# Each takes first a queue, a device or a surface, and aborts when the device is lost.
_CALLS = (
    "wgpuQueueSubmit",
    "wgpuDevicePoll",
    "wgpuSurfaceConfigure",
    "wgpuSurfaceGetCurrentTexture",
    "wgpuSurfacePresent",
)

_shelters: dict[Any, Shelter] = {}


class Screen:
    """From now on, the loss of `device` raises in its calls and those of a canvas's `context`."""

    def __init__(self, device: Any, context: Any) -> None:
        _route_calls()
        self._shelter, self._surface = Shelter(), context._wgpu_context  # A widget has none.
        handles = [handle_of(device), handle_of(device.queue)]
        handles += [self._surface._surface_id] if self._surface else []
        _shelters.update(dict.fromkeys(handles, self._shelter))

    @property
    def is_lost(self) -> bool:
        return self._shelter.has_aborted

    def abandon(self) -> None:
        """Call before a lost device's canvas closes: freeing its surface would abort or hang."""
        if self._surface:
            self._surface._surface_id = None
            if self._surface._texture:
                self._surface._texture._internal = None


@functools.cache
def _route_calls() -> None:
    from wgpu.backends.wgpu_native._api import libf

    for name in _CALLS:
        setattr(libf, name, functools.partial(_routed, getattr(libf, name)))


def _routed(call: Callable[..., Any], handle: Any, *arguments: Any) -> Any:
    bound = functools.partial(call, handle, *arguments)
    return shelter.run(bound) if (shelter := _shelters.get(handle)) else bound()
