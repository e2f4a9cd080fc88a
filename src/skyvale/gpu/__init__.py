"""The adapter, WGSL assembly, resources, commands and read-back. It knows no scene."""

from skyvale.gpu.adapters import Adapter, list_adapters
from skyvale.gpu.commands import Commands, Indirect, Resources, Threads, Work
from skyvale.gpu.device import Gpu, open_gpu
from skyvale.gpu.plans import Plan
from skyvale.gpu.programs import Kernel, Raster
from skyvale.gpu.readback import Readback
from skyvale.gpu.resources import Buffer, Sampler, Sealed, Texture, Uniform
from skyvale.gpu.scope import Scope
from skyvale.gpu.uniforms import uniform_of

__all__ = [
    "Adapter",
    "Buffer",
    "Commands",
    "Gpu",
    "Indirect",
    "Kernel",
    "Plan",
    "Raster",
    "Readback",
    "Resources",
    "Sampler",
    "Scope",
    "Sealed",
    "Texture",
    "Threads",
    "Uniform",
    "Work",
    "list_adapters",
    "open_gpu",
    "uniform_of",
]
