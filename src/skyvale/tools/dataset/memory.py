"""Samples that never touch a disk."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from skyvale.core.errors import SkyvaleError, near_miss
from skyvale.core.settings import checked_argument, instance_of, integer, one_of, optional
from skyvale.gpu.adapters import BACKENDS
from skyvale.tools.dataset import drawing
from skyvale.tools.dataset.choices import list_of
from skyvale.tools.dataset.formats import as_loaded
from skyvale.tools.dataset.variety import MOST_SAMPLES, location_of
from skyvale.tools.workers import spread

if TYPE_CHECKING:
    from skyvale.tools.dataset.settings import Dataset


class Samples:
    """What `Dataset.samples` gives. It opens no device until a sample is asked for."""

    def __init__(
        self,
        dataset: Dataset,
        indices: Iterable[int],
        keys: Iterable[str] | None,
        backend: str | None,
        adapter: int | str | None,
    ) -> None:
        checked_argument("indices", instance_of(Iterable), indices)
        self._indices: Sequence[int] = indices if isinstance(indices, range) else list(indices)
        for index in (*indices[:1], *indices[-1:]) if isinstance(indices, range) else self._indices:
            checked_argument("each index", integer(0, MOST_SAMPLES - 1), index)
        self._keys = checked_argument("keys", optional(list_of(instance_of(str))), keys)
        backend = checked_argument("backend", optional(one_of(*BACKENDS.values())), backend)
        drawing.check(dataset)
        self._dataset = dataset
        self._settings = drawing.renderer_settings(dataset, backend, adapter)

    def __len__(self) -> int:
        return len(self._indices)

    def __getitem__(self, place: int) -> dict[str, Any]:
        return next(self._draw([self._indices[place]]))()

    def __iter__(self) -> Iterator[dict[str, Any]]:
        with contextlib.closing(spread.on_threads(self._draw(self._indices))) as samples:
            yield from samples

    def _draw(self, indices: Iterable[int]) -> Iterator[spread.Task[dict[str, Any]]]:
        dataset, renderer = self._dataset, spread.worker_renderer(self._settings)
        shots = (
            (index, location_of(dataset, index, renderer.adapter.index).shot(dataset, index))
            for index in map(int, indices)
        )
        for finish in drawing.draw_each(renderer, dataset, shots):
            yield functools.partial(self._chosen, finish)

    def _chosen(self, finish: spread.Task[drawing.Sample]) -> dict[str, Any]:
        sample = as_loaded(*finish())
        for key in {*(self._keys or ())} - sample.keys():
            raise SkyvaleError(f"the sample has no '{key}'{near_miss(key, sample)}")
        chosen = {key: sample[key] for key in self._keys or sample}
        return {
            k: np.require(v, None, ["C", "W"]) if isinstance(v, np.ndarray) else v
            for k, v in chosen.items()
        }
