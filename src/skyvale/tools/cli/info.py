"""`skyvale info`."""

from __future__ import annotations

from json import dumps

from skyvale.core.version import __version__
from skyvale.tools.cli.options import AdapterOptions


def info(*, json: bool = False, adapter: AdapterOptions = AdapterOptions()) -> None:
    """List the adapters, and say which one is used.

    Parameters
    ----------
    json
        Print the result as JSON.
    """
    from skyvale.core.cache import cache_folder
    from skyvale.gpu.adapters import choose_adapter, list_adapters

    used = choose_adapter(adapter.backend, adapter.adapter)
    if json:
        fields = ("index", "name", "backend", "kind", "driver", "has_compute")
        adapters = [{name: getattr(a, name) for name in fields} for a in list_adapters()]
        facts = {"version": __version__, "cache": str(cache_folder()), "used": used.index}
        print(dumps({**facts, "adapters": adapters}, indent=2))
        return
    print(f"skyvale {__version__}, with its cache in {cache_folder()}")
    for found in list_adapters():
        note = " (used)" if found == used else "" if found.has_compute else " (no compute shaders)"
        print(f"{found.index}: {found}, {found.driver}{note}")
