"""Samples a second of `skyvale dataset`, to disk and in memory, for each number of workers given.

python benchmarks/dataset.py 8
python benchmarks/dataset.py 8 --count 3200 --samples-per-land 100

First each worker draws other lands, since NVIDIA's driver keeps a cache of kernels for each process
that runs at once. Each rate includes the start of the workers. A sample takes 6 MB in the temporary
folder. In memory a worker takes whole lands, so their number should be a multiple of the workers',
or far larger.
"""

import argparse
import multiprocessing
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from time import perf_counter

import skyvale as sv

WARMING_SAMPLES = 3  # Of each land that fills the caches.


def to_disk(dataset: sv.Dataset, count: int, workers: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        began = perf_counter()
        sv.save_dataset(folder, count, dataset, workers=workers)
        seconds = perf_counter() - began
        size = sum(path.stat().st_size for path in Path(folder).glob("*/*"))
    return f"{count / seconds:.1f} a second to disk, of {size / count / 1e6:.2f} MB each"


def draw(samples) -> int:
    return sum(1 for _ in samples)


def in_memory(dataset: sv.Dataset, count: int, workers: int) -> str:
    """Each process takes whole lands, and drops its samples, so nothing is sent between them."""
    step = dataset.samples_per_valley
    lands = [dataset.samples(range(count)[first : first + step]) for first in range(0, count, step)]
    began = perf_counter()
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
        drawn = sum(pool.map(draw, lands))
    return f"{drawn / (perf_counter() - began):.1f} a second in memory"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workers", type=int, nargs="+")
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--samples-per-land", type=int, default=10)
    parser.add_argument("--size", type=int, nargs=2, default=sv.Dataset.size)
    parser.add_argument("--warming-lands", type=int, default=30, help="for each worker")
    arguments = parser.parse_args()
    dataset = sv.Dataset(arguments.size, samples_per_valley=arguments.samples_per_land)
    if lands := arguments.warming_lands * max(arguments.workers):
        warming = dataset.replace(seed=1, samples_per_valley=WARMING_SAMPLES)
        print(
            "warming:",
            to_disk(warming, WARMING_SAMPLES * lands, max(arguments.workers)),
            flush=True,
        )
    for workers in arguments.workers:
        for measure in to_disk, in_memory:
            print(f"{workers} workers: {measure(dataset, arguments.count, workers)}", flush=True)
