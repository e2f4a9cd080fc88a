"""The `skyvale` command. Each subcommand is imported only when it runs."""

from __future__ import annotations

import io
import sys
import warnings
from collections.abc import Sequence
from typing import Any

from skyvale.core.errors import SkyvaleError, print_error, printable
from skyvale.core.version import __version__

_COMMANDS = {
    "render": "Draw a picture or a film of a land, a sky or a scene.",
    "view": "Open a window that shows each save, with a panel for the uniforms.",
    "bake": "Turn a sky or a place into an HDRI, a cube or prefiltered lighting.",
    "dataset": "Write pictures of many lands with their ground truth.",
    "scan": "Scan a land or a scene with a LiDAR.",
    "record": "Record a rig's cameras and LiDARs along a path, with ground truth and poses.",
    "check": "Check that Godot would draw skies, and list their uniforms.",
    "export": "Write the built-in sky into a Godot project, as an add-on.",
    "bench": "Time frames and their passes.",
    "info": "List the adapters, and say which one is used.",
}


def main(arguments: Sequence[str] | None = None) -> int:
    """The exit status: 0, or 1 for a fault in the input or the machine, or 2 for wrong usage."""
    from cyclopts import App, CycloptsError, Parameter

    for stream in sys.stdout, sys.stderr:  # Windows gives a pipe a code page, which lacks letters.
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    app = App(
        name="skyvale",
        help="A real-time outdoor renderer for lands, real places and Godot 4 skies.",
        version=__version__,
        default_parameter=Parameter(negative=()),
        result_action="return_value",
    )
    for name, summary in _COMMANDS.items():
        app.command(f"skyvale.tools.cli.{name}:{name}", name=name, help=summary)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            status = int(app(arguments, exit_on_error=False) or 0)
        print(end="", flush=True)
        return status
    except CycloptsError:
        return 2
    except SkyvaleError as error:
        print_error(f"error: {error}")
        return 1
    except MemoryError:
        pass  # Its traceback holds the memory until this block ends.
    except OSError as error:  # Files report their own, so this is a full or closed output.
        if not isinstance(error, BrokenPipeError):
            print_error(f"error: {error}")
        sys.stdout = None  # Or Python would try to flush it again on the way out.
        return 1
    except KeyboardInterrupt:
        return 130  # As a shell reports SIGINT.
    print_error("error: out of memory")
    return 1


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    print(printable(f"warning: {message}"), file=sys.stderr)
