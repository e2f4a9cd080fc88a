"""A meadow's herbs as plants.wgsl reads them."""

from __future__ import annotations

import numpy as np

from skyvale.gpu import Buffer, Gpu
from skyvale.gpu.layout import struct_type
from skyvale.gpu.wgsl import constants_of, count_of
from skyvale.scene.meadow import DRIFTS, Meadow

_PLANTS = "render/grass/plants.wgsl"
_STEPS = count_of(_PLANTS, "VARIETY_STEPS")


def herb_tables(gpu: Gpu, meadow: Meadow) -> dict[str, Buffer]:
    """The bindings `herbs` and `herb_rows`."""
    tissues = {name: int(code) for name, code in constants_of(_PLANTS, "TISSUE_").items()}
    herbs = sorted(meadow.herbs, key=lambda herb: (-herb.share, herb.name))
    table = np.zeros(len(herbs) or 1, struct_type(f"{_PLANTS}:Herb"))
    for row, herb in zip(table, herbs, strict=False):
        for name in table.dtype.names or ():
            row[name] = tissues[getattr(herb, name)] if "tissue" in name else getattr(herb, name)
        if herb.drift is not None:
            row["tissue"] = tissues["drift"] + herb.drift

    rows = np.full((DRIFTS + 1, _STEPS), -1, np.int32)
    for kind, drift in enumerate([*range(DRIFTS), None]):
        if own := [index for index, herb in enumerate(herbs) if herb.drift == drift]:
            ends = np.cumsum([herbs[index].share for index in own])
            steps = (np.arange(_STEPS) + 0.5) / _STEPS
            rows[kind] = np.take(own, np.searchsorted(ends / ends[-1], steps))
    return {"herbs": Buffer(gpu, table), "herb_rows": Buffer(gpu, rows)}
