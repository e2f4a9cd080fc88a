"""`skyvale check`: find the faults in sky files, without a GPU."""

from __future__ import annotations

import sys
from collections import Counter
from json import dumps
from pathlib import Path

from skyvale.core.errors import SkyvaleError, print_error, printable
from skyvale.tools.checking.finding import files_named
from skyvale.tools.checking.reports import Report, failure, report_on


def check(
    paths: list[Path],
    /,
    *,
    project: Path | None = None,
    extensions: bool = False,
    json: bool = False,
) -> int:
    """Check that Godot would draw skies, and list their uniforms.

    Parameters
    ----------
    paths
        Shaders, .tres, .tscn and .toml files, patterns such as skies/*.gdshader, or folders, in
        which every sky is checked.
    project
        The folder that res:// means, if not the nearest one with a project.godot.
    extensions
        Also pass what skyvale draws and Godot does not, such as WIND_OFFSET.
    json
        Print the result as JSON.
    """
    reports, skipped = [], Counter[str]()
    for path in paths:
        try:
            files = files_named(path, project, skipped)
        except SkyvaleError as error:
            reports.append(failure(path, [error]))
        else:
            reports += [report_on(file, project, extensions) for file in files]
    ok = all(report["ok"] for report in reports)
    if json:
        print(dumps({"ok": ok, "files": reports, "skipped": skipped}, indent=2))
    else:
        for report in reports:
            _print(report)
        if len(reports) > 1 or skipped:
            print(_totals(reports, skipped))
    return 0 if ok else 1


def _totals(reports: list[Report], skipped: Counter[str]) -> str:
    failed = sum(not report["ok"] for report in reports)
    reasons = ", ".join(f"{count} {reason}" for reason, count in skipped.items())
    rest = f", {skipped.total()} skipped ({reasons})" if skipped else ""
    return f"{len(reports) - failed} ok, {failed} failed{rest}"


def _print(report: Report) -> None:
    if not report["ok"]:
        sys.stdout.flush()
        for error in report["errors"]:
            print_error(error["text"])
        if report["needs_extensions"]:
            print_error(f"{report['path']}: only skyvale draws this; --extensions lets it pass")
        return
    mode = report["process_mode"]
    verdict = "ok in skyvale only" if report["needs_extensions"] else "ok"
    lines = [
        f"{report['path']}: {verdict}, " + (f"process mode {mode}" if mode else "but has no sky")
    ]
    rows = [(u["type"], u["name"], _details(u)) for u in report["uniforms"]]
    kinds, names = (max((len(row[n]) for row in rows), default=0) for n in (0, 1))
    lines += [f"  {kind:{kinds}} {name:{names}}  {rest}".rstrip() for kind, name, rest in rows]
    lines += [f"  warning: {warning}" for warning in report["warnings"]]
    if report["not_drawn"]:
        lines.append(f"  not drawn: {'; '.join(report['not_drawn'])}")
    print(*map(printable, lines), sep="\n")


def _details(uniform: Report) -> str:
    """The value as `--set` would take it, and those that the author suggests."""
    value, hints = uniform["value"], ", ".join(uniform["hints"])
    if uniform["global"]:
        return "global"
    if uniform["default"] is None:
        return f"= {', '.join(value)}  {hints}" if value else hints
    if "[" in uniform["type"] or "mat" in uniform["type"]:
        return f"= {_numbers(value, False)}" if value else hints
    default = _numbers(uniform["default"], uniform["srgb"])
    details = f"= {default}"
    if value is not None:
        details = f"= {_numbers(value, uniform['value_srgb'])}  (default {default})"
    if uniform["range"]:
        details += f"  ({uniform['range'][0]:g} to {uniform['range'][1]:g})"
    return details + (f"  ({', '.join(uniform['choices'])})" if uniform["choices"] else "")


def _numbers(numbers: list[float], is_color: bool) -> str:
    text = ", ".join(map(dumps, numbers))
    return f"Color({text})" if is_color else text
