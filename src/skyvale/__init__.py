"""skyvale: a real-time outdoor renderer for lands, real places and Godot 4 skies."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from skyvale.core.version import __version__ as __version__

if TYPE_CHECKING:
    from skyvale.api import *  # noqa: F403
else:

    def __getattr__(name: str) -> Any:
        """Load the API on first use, so that `skyvale check` starts without it."""
        if name == "__all__" or not name.startswith("_"):
            api = import_module("skyvale.api")
            if name == "__all__" or name in api.__all__:
                return getattr(api, name)
        raise AttributeError(f"module 'skyvale' has no attribute '{name}'")

    def __dir__() -> list[str]:
        return list(import_module("skyvale.api").__all__)
