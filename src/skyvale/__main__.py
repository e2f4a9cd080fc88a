"""The process of the `skyvale` command."""

import gc
import sys

from skyvale.tools.cli import main


def run() -> int:
    status = main()
    gc.freeze()  # Or Python takes a tenth of a second to free, one by one, what the system will.
    return status


if __name__ == "__main__":
    sys.exit(run())
