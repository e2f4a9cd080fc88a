"""Samples a second of `skyvale dataset` at its defaults, for each number of workers given.

python benchmarks/dataset.py 1 4 [--count 1000]
"""

import argparse
import tempfile
from time import perf_counter

import skyvale as sv


def measure(count: int, workers: int) -> str:
    times = []
    with tempfile.TemporaryDirectory() as folder:
        sv.save_dataset(
            folder, count, workers=workers, progress=lambda *_: times.append(perf_counter())
        )
    half = count // 2
    return (
        f"{workers} workers: first sample after {times[1] - times[0]:.1f} s, "
        f"{count / (times[-1] - times[0]):.1f} a second in all, "
        f"{half / (times[-1] - times[-1 - half]):.1f} in the second half"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workers", type=int, nargs="+")
    parser.add_argument("--count", type=int, default=1000)
    arguments = parser.parse_args()
    measure(10, 1)  # It fills the caches.
    for workers in arguments.workers:
        print(measure(arguments.count, workers), flush=True)
