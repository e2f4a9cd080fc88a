"""`skyvale info`."""

from __future__ import annotations

import platform
from importlib.metadata import version
from json import dumps
from typing import TYPE_CHECKING, Any

from skyvale.core.version import __version__
from skyvale.tools.cli.options import AdapterOptions

if TYPE_CHECKING:
    from skyvale.gpu.adapters import Adapter


def info(
    *, self_test: bool = False, json: bool = False, adapter: AdapterOptions = AdapterOptions()
) -> int:
    """List the adapters, and say which one is used.

    Parameters
    ----------
    self_test
        Draw small scenes whose answers are known, and print a report to paste into an issue.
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
        report = _self_test(used, quietly=True) if self_test else {}
        print(dumps({**facts, "adapters": adapters, **report}, indent=2))
    else:
        # A report is made public, and the cache's path holds the user's name.
        cache = "" if self_test else f", with its cache in {cache_folder()}"
        print(f"skyvale {__version__}{cache}")
        for found in list_adapters():
            lack = "" if found.has_compute else " (no compute shaders)"
            print(f"{found.index}: {found}, {found.driver}{' (used)' if found == used else lack}")
        report = _self_test(used, quietly=False) if self_test else {}
    return int(any(check["fault"] for check in report.get("checks", ())))


def _self_test(adapter: Adapter, quietly: bool) -> dict[str, Any]:
    """Each result is printed as it comes, since a faulty driver may end the process."""
    from skyvale.tools.self_test import run_checks

    def say(line: str) -> None:
        if not quietly:
            print(line, flush=True)

    system = f"{platform.platform()}, Python {platform.python_version()}, wgpu {version('wgpu')}"
    say(system)
    checks = []
    for check in run_checks(adapter):
        checks.append(check._asdict())
        verdict = f"FAILED: {check.fault}" if check.fault else "ok"
        say(f"{check.name:24}{check.seconds:5.1f} s  {verdict}")
    say(f"{sum(not check['fault'] for check in checks)} of {len(checks)} checks passed")
    return {"system": system, "checks": checks}
