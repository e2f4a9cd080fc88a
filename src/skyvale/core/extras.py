"""Libraries that are installed only with one of the package's extras."""

from __future__ import annotations

import sys
from importlib import import_module
from typing import Any

from skyvale.core.errors import SkyvaleError

_GAPS = {  # Where pyproject.toml leaves out a library that has no wheel.
    ("darwin", "viewer"): " (on a Mac, it needs Apple silicon and macOS 14)",
    ("darwin", "video"): " (on Apple silicon, it needs macOS 14)",
    ("win32", "gltf"): " (it has no build for ARM)",
}


def import_extra(module: str, extra: str, purpose: str) -> Any:
    """The module, or an error that reads "to PURPOSE, run: pip install 'skyvale[EXTRA]'"."""
    try:
        return import_module(module)
    except ImportError:
        advice = f"to {purpose}, run: pip install 'skyvale[{extra}]'"
        raise SkyvaleError(advice + _GAPS.get((sys.platform, extra), "")) from None
