"""Libraries that are installed only with one of the package's extras."""

from __future__ import annotations

from importlib import import_module
from typing import Any

from skyvale.core.errors import SkyvaleError


def import_extra(module: str, extra: str, purpose: str) -> Any:
    """The module, or an error that reads "to PURPOSE, run: pip install 'skyvale[EXTRA]'"."""
    try:
        return import_module(module)
    except ImportError:
        raise SkyvaleError(f"to {purpose}, run: pip install 'skyvale[{extra}]'") from None
