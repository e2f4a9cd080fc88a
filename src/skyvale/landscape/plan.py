"""The valley's skeleton: crests, spurs and troughs, laid out round the viewpoint.

The viewpoint is at x = z = 0 and looks north, along -Z. The lake's level is y = 0. A side valley
opens to the west, and lets the afternoon and evening sun reach the meadow.
"""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass

import numpy as np

from skyvale.scene.settings import Array, Vector2

Point = tuple[float, float, float]  # x, z and height


@dataclass(frozen=True)
class Plan:
    """`ridges` and `troughs` are segments, as landform.wgsl's `Segment`."""

    seed: int
    side: float  # +1 with the main peak on the right, -1 on the left.
    ridges: Array
    troughs: Array
    lake_centre: Vector2
    lake_radii: Vector2
    knoll_height: float
    dip: Vector2  # The strata's rise per metre along x and z.


def plan_valley(seed: int) -> Plan:
    random = np.random.default_rng(seed)
    side = -1.0 if seed % 2 else 1.0

    def near(x: float, z: float, height: float, play: float = 0.05) -> Point:
        reach = play * math.hypot(x, z)
        dx, dz, dh = random.uniform(-1, 1, 3)
        return x + dx * reach, z + dz * reach, height * (1 + 1.6 * play * dh)

    def seen(bearing: float, distance: float, elevation: float, play: float = 0.04) -> Point:
        """From degrees towards the main peak's side, metres, and degrees up."""
        angle = math.radians(bearing) * side
        height = distance * math.tan(math.radians(elevation))
        return near(distance * math.sin(angle), -distance * math.cos(angle), height, play)

    peak = seen(11.5, 4600, 18.2, 0.02)
    shoulder = seen(26, 4700, 14.0)
    flank = seen(52, 3300, 19.0)
    across = seen(-52, 3500, 17.0)
    beyond = seen(-35, 5600, 13.0)
    far_peak = seen(-15, 9200, 12.3)
    ridges = [
        [
            peak,
            seen(15, 4650, 16.4, 0.02),
            seen(20.5, 4900, 11.8),
            shoulder,
            seen(37, 4400, 11.0),
            flank,
        ],
        [peak, seen(6, 4750, 13.6, 0.02), seen(2.5, 4950, 13.2, 0.02), seen(-6, 5200, 5.0)],
        [peak, seen(10, 4000, 12.6, 0.02), seen(4, 3200, 5.5)],
        [peak, seen(14, 5800, 11.0), seen(12, 7400, 11.5), seen(20, 9500, 9.0)],
        [shoulder, seen(27, 3500, 11.5), seen(20, 2500, 4.0)],
        [flank, seen(43, 2300, 14.0), seen(31, 1650, 9.0), seen(12, 1350, 2.0)],
        [across, seen(-45, 4700, 11.5), beyond, seen(-32, 7500, 9.0), seen(-27, 9000, 10.0)],
        [across, seen(-42, 2500, 13.0), seen(-27, 2000, 7.5), seen(-8, 1950, 2.0)],
        [beyond, seen(-27, 4500, 8.6), seen(-17, 3900, 5.2), seen(-6, 3600, 1.0)],
        [seen(-27, 9000, 10.0), seen(-21, 9400, 8.6), far_peak, seen(-9, 9900, 7.2)],
        [far_peak, seen(-14, 7600, 7.0), seen(-9, 6700, 2.5)],
        [seen(-9, 16000, 7.0), seen(-4, 15000, 8.6), seen(3, 15500, 7.0)],
    ]
    east, south = near(2900, 700, 1250), near(-2700, 2700, 1200)
    south_east = near(2700, 3300, 1500)
    ridges += [
        [flank if side > 0 else across, near(3300, -700, 750), east],
        [east, near(3100, 2000, 1000), south_east, near(3200, 6000, 1400)],
        [east, near(1800, 500, 600), near(700, 200, 60)],
        [south_east, near(1700, 2500, 650), near(500, 1900, 60)],
        [near(-6000, 3200, 1300), near(-4200, 3000, 950), south, near(-2400, 5500, 1450)],
        [south, near(-1600, 1900, 520), near(-700, 1400, 50)],
    ]
    main = [(0, 16000, -0), (500, 7000, 0), (-200, 3000, 0), (0, 0, 0), (0, -900, 0)]
    main += [(-side * 150, -2300, 30), (-side * 750, -4200, 110), (-side * 1300, -6200, 260)]
    western = [(0, 0, 0), (-3000, 100, 40), (-8000, -700, 120), (-22000, -3500, 300)]
    strike = random.uniform(0, math.tau)
    steepness = random.uniform(0.15, 0.45)
    return Plan(
        seed=int(random.integers(1 << 32)),
        side=side,
        ridges=_segments(ridges),
        troughs=_segments([main, western]),
        lake_centre=(-side * random.uniform(20, 80), -random.uniform(590, 620)),
        lake_radii=(random.uniform(330, 400), 430.0),
        knoll_height=random.uniform(17, 21),
        dip=(steepness * math.cos(strike), steepness * math.sin(strike)),
    )


def _segments(lines: list[list[Point]]) -> Array:
    pairs = [pair for line in lines for pair in itertools.pairwise(line)]
    return np.pad(np.array(pairs, np.float32), ((0, 0), (0, 0), (0, 1)))
