"""Finding the machine's adapters and choosing one."""

from __future__ import annotations

import contextlib
import functools
import logging
import os
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from skyvale.core.errors import SkyvaleError
from skyvale.gpu.memory import require_memory
from skyvale.gpu.native import import_back_end

BACKENDS = {"Vulkan": "vulkan", "Metal": "metal", "D3D12": "d3d12", "OpenGL": "gl"}  # Best first.
_KINDS = {
    "DiscreteGPU": "discrete GPU",
    "IntegratedGPU": "integrated GPU",
    "Unknown": "GPU",  # OpenGL does not say which kind.
    "CPU": "software",
}
_APT = "install one (on Debian or Ubuntu: apt install {})"
_ADVICE = {  # By system, for each back end that it can have.
    "linux": {
        "vulkan": _APT.format("mesa-vulkan-drivers libvulkan1"),
        "gl": _APT.format("libegl1 libegl-mesa0 libgl1-mesa-dri"),
    },
    "win32": dict.fromkeys(("vulkan", "d3d12", "gl"), "install the latest from your GPU's maker"),
    "darwin": {"metal": "it is part of macOS, but a virtual machine may lack it"},
}

_probed_by: int | None = None


@dataclass(frozen=True)
class Adapter:
    """A GPU or software driver, as one back end sees it. `index` is its place in the ranking."""

    index: int
    name: str
    backend: str
    kind: str
    driver: str
    has_compute: bool
    handle: Any = field(repr=False, compare=False)

    @property
    def is_software(self) -> bool:
        return self.kind == "software"

    def __str__(self) -> str:
        return f"{self.name} ({self.backend}, {self.kind})"


@contextlib.contextmanager
def quiet_drivers() -> Iterator[None]:
    """Probing makes libwayland and libEGL complain on descriptor 2 that there is no display."""
    logger = logging.getLogger("wgpu")
    with contextlib.ExitStack() as undo:
        undo.callback(logger.setLevel, logger.level)
        logger.setLevel(logging.ERROR)
        with contextlib.suppress(OSError), open(os.devnull, "wb") as sink:  # noqa: PTH123
            if sink.fileno() != 2:  # Or it was closed, and is quiet already.
                saved = os.dup(2)
                undo.callback(os.close, saved)
                undo.callback(os.dup2, saved, 2)
                os.dup2(sink.fileno(), 2)
        yield


def refuse_after_fork() -> None:
    if _probed_by not in (None, os.getpid()):
        raise SkyvaleError(
            "graphics drivers do not survive a fork, and the parent process has used one; "
            "start workers with multiprocessing's 'spawn' method"
        )


@functools.cache
def list_adapters() -> tuple[Adapter, ...]:
    """Every adapter, best first: a GPU before a software driver, and Vulkan before OpenGL."""
    global _probed_by
    require_memory()
    _probed_by = os.getpid()
    wgpu_native = import_back_end()

    # No flags: wgpu would otherwise check every indirect dispatch with a pass of its own. On
    # Direct3D that pass is also what gives such a dispatch its `num_workgroups`.
    with quiet_drivers():
        handles = _enumerate(wgpu_native, ["Vulkan", "Metal", "GL"], "Empty")
        if sys.platform == "win32":
            handles += _enumerate(wgpu_native, ["DX12"], "Default")

    def rank(handle: Any) -> tuple[bool, int, bool]:
        kind, backend = handle.info["adapter_type"], handle.info["backend_type"]
        return kind == "CPU", list(BACKENDS).index(backend), kind != "DiscreteGPU"

    known = sorted((h for h in handles if h.info["backend_type"] in BACKENDS), key=rank)
    return tuple(
        Adapter(
            index=index,
            name=handle.info["device"],
            backend=BACKENDS[handle.info["backend_type"]],
            kind=_KINDS.get(handle.info["adapter_type"], "GPU"),
            driver=handle.info["description"],
            has_compute=_has_compute(handle.info),
            handle=handle,
        )
        for index, handle in enumerate(known)
    )


def _enumerate(wgpu_native: Any, backends: list[str], flag: str) -> list[Any]:
    """With an instance of our own, so that the program's other uses of wgpu keep their checks."""
    helpers = wgpu_native._helpers
    shared, helpers._the_instance = helpers._the_instance, None
    try:
        wgpu_native.extras.set_instance_extras(backends, [flag])
        return list(wgpu_native.gpu.enumerate_adapters_sync())
    finally:
        helpers._the_instance = shared


def _has_compute(info: dict[str, Any]) -> bool:
    """An older OpenGL context may report the limits of extensions that wgpu cannot use."""
    version = re.search(r"(ES )?(\d)\.(\d)", info["description"])
    if info["backend_type"] != "OpenGL" or version is None:
        return True
    return (int(version[2]), int(version[3])) >= ((3, 1) if version[1] else (4, 3))


def driver_advice(backend: str | None = None) -> str:
    """What to do on this system when `backend`, or any, has no driver."""
    advice = _ADVICE.get(sys.platform, _ADVICE["linux"])
    return advice.get(backend or next(iter(advice)), f"choose {' or '.join(advice)} on this system")


def choose_adapter(backend: str | None = None, wanted: int | str | None = None) -> Adapter:
    """The best adapter of `backend` whose index is `wanted`, or whose name holds it."""
    if backend is not None and backend not in BACKENDS.values():
        raise SkyvaleError(f"backend must be 'vulkan', 'gl', 'metal' or 'd3d12', not {backend!r}")
    found = [a for a in list_adapters() if backend in (None, a.backend)]
    if not found:
        raise SkyvaleError(f"no {backend or 'graphics'} driver was found; {driver_advice(backend)}")
    if wanted is not None:
        names = ", ".join(f"{a.index}: {a}" for a in found)
        text = str(wanted).casefold()
        found = [
            a for a in found if (text == str(a.index) if text.isdigit() else text in a.name.lower())
        ]
        if not found:
            raise SkyvaleError(f"no adapter matches {wanted!r}; there are {names}")
    for adapter in found:
        if adapter.has_compute:
            return adapter
    raise SkyvaleError(f"{found[0]} has no compute shaders in this context; use Vulkan on it")
