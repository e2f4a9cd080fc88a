"""The valley's skeleton: crests, spurs and troughs, laid out round the viewpoint.

The viewpoint is at x = z = 0 and looks north, along -Z. Heights are above the lake. A side valley
opens to the west, and lets the afternoon and evening sun reach the meadow.
"""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass

import numpy as np

from skyvale.core.settings import Array, Vector2, Vector3
from skyvale.world.valley import forms
from skyvale.world.valley.forms import Line

Point = tuple[float, float, float]  # x, z and height

_FIRST_STREAM = 14  # It gives seed 0, the default, an especially fine peak.

# The axes of the valleys, and their floors. The northern one bends away from the main peak.
_SOUTHERN_TROUGH: Line = [(0, 16000, 0), (500, 7000, 0), (-200, 3000, 0), (0, 0, 0)]
_NORTHERN_TROUGH: Line = [(0, -900, 0), (-150, -2300, 30), (-750, -4200, 110), (-1300, -6200, 260)]
_WESTERN_RIVER: Line = [(-250, -600, 0), (-1300, -250, 10), (-3000, 100, 40), (-8000, -700, 120)]
_SOUTHERN_RIVER: Line = [(-200, 3000, 0), (-330, 1200, 0), (-760, 480, 0), (-640, -470, 0)]
_WESTERN_TROUGH: Line = [(0, 0, 0), (-3000, 100, 40), (-8000, -700, 120), (-22000, -3500, 300)]


@dataclass(frozen=True)
class Plan:
    """`ridges`, `troughs` and `rivers` are segments, as layout.wgsl's `Segment`."""

    seed: int
    side: float  # +1 with the main peak on the right, -1 on the left.
    ridges: Array
    troughs: Array
    rivers: Array
    lake_centre: Vector2
    lake: forms.LakeForm
    peak: Vector2
    knoll_height: float
    snow_line: float
    rock: forms.Rock
    mixture: dict[str, float]
    dip: Vector2  # The strata's rise per metre along x and z.


class _Surveyor:
    """Places points with some play."""

    def __init__(self, random: np.random.Generator, side: float) -> None:
        self.random, self.side = random, side

    def near(self, x: float, z: float, height: float, play: float = 0.05) -> Point:
        reach = play * math.hypot(x, z)
        dx, dz, dh = self.random.uniform(-1, 1, 3)
        return x + dx * reach, z + dz * reach, height * (1 + 1.6 * play * dh)

    def seen(self, bearing: float, distance: float, elevation: float) -> Point:
        """From the viewpoint: degrees towards the main peak's side, metres, and degrees up."""
        angle = math.radians(bearing) * self.side
        height = distance * math.tan(math.radians(elevation))
        return self.near(distance * math.sin(angle), -distance * math.cos(angle), height, 0.03)

    def group(self, sightings: Line, play: Vector3) -> Line:
        """Points for `seen`, moved as one: `play` is degrees, and shares of distance and height."""
        turned, further, taller = self.random.uniform(-1, 1, 3) * play
        return [self.seen(b + turned, d * (1 + further), e * (1 + taller)) for b, d, e in sightings]

    def spur(self, *sightings: Point) -> Line:
        return self.group(list(sightings), (5, 0.12, 0.22))


def _ridges(surveyor: _Surveyor, form: forms.Massif, head: tuple[Line, Line]) -> list[Line]:
    """The first begins at the main peak."""
    near, seen, spur = surveyor.near, surveyor.seen, surveyor.spur
    massif = surveyor.group([*form.crest, *form.arete, *form.rib], (2.5, 0.1, 0.04))
    peak, shoulder = massif[0], massif[3]
    # The summits to each side of the picture, and the one behind the side without the main peak.
    flank, across, beyond = seen(52, 3300, 19.0), seen(-52, 3500, 17.0), seen(-35, 5600, 13.0)
    swing = 7 * (1 - form.bend)
    valley_head = surveyor.group(
        [(b + swing, d, e) for b, d, e in (*head[0], *head[1])], (5, 0.12, 0.13)
    )
    ahead = [
        [*massif[:4], seen(37, 4400, 11.0), flank],
        [peak, *massif[4:7]],
        [peak, *massif[7:]],
        [peak, seen(14, 5800, 11.0), seen(12, 7400, 11.5), seen(20, 9500, 9.0)],
        [shoulder, *spur((27, 3400, 10.0), (20, 2500, 4.0))],
        [flank, *spur((43, 2300, 13.0), (31, 1650, 7.0), (12, 1350, 2.0))],
        [across, seen(-45, 4700, 11.5), beyond, seen(-32, 7500, 9.0), valley_head[0]],
        [across, *spur((-42, 2500, 12.0), (-27, 2000, 6.5), (-8, 1950, 2.0))],
        [beyond, *spur((-26, 4400, 10.2), (-16, 3800, 6.6), (-5, 3500, 2.0))],
        valley_head[:4],
        [valley_head[2], *valley_head[4:]],
        spur((-9, 16000, 7.0), (-4, 15000, 8.2), (3, 15500, 7.0)),
    ]
    east, south = near(2900, 700, 1250), near(-2700, 2700, 1200)
    south_east = near(2700, 3300, 1500)
    behind = [
        [flank if surveyor.side > 0 else across, near(3300, -700, 750), east],
        [east, near(3100, 2000, 1000), south_east, near(3200, 6000, 1400)],
        [east, near(1800, 500, 600), near(700, 200, 60)],
        [south_east, near(1700, 2500, 650), near(500, 1900, 60)],
        [near(-6000, 3200, 1300), near(-4200, 3000, 950), south, near(-2400, 5500, 1450)],
        [south, near(-1600, 1900, 520), near(-700, 1400, 50)],
    ]
    return ahead + behind


def plan_valley(seed: int) -> Plan:
    random = np.random.default_rng(seed + _FIRST_STREAM)
    side = -1.0 if seed % 2 else 1.0
    # Each kind of form has its own cycle, so that neighbouring seeds differ in all of them.
    massif, lake = forms.MASSIFS[seed % len(forms.MASSIFS)], forms.LAKES[seed % len(forms.LAKES)]
    ridges = _ridges(_Surveyor(random, side), massif, forms.HEADS[seed % len(forms.HEADS)])
    northern = [(side * massif.bend * x, z, height) for x, z, height in _NORTHERN_TROUGH]
    strike, steepness = random.uniform(0, math.tau), random.uniform(0.15, 0.45)
    return Plan(
        seed=int(random.integers(1 << 32)),
        side=side,
        ridges=_segments(ridges),
        troughs=_segments([[*_SOUTHERN_TROUGH, *northern], _WESTERN_TROUGH]),
        rivers=_segments([northern, _WESTERN_RIVER, _SOUTHERN_RIVER]),
        lake_centre=(-side * random.uniform(50, 90), -lake.radii[1] - random.uniform(160, 190)),
        lake=lake._replace(radii=(lake.radii[0] + random.uniform(-20, 20), lake.radii[1])),
        peak=ridges[0][0][:2],
        knoll_height=random.uniform(21, 24),
        snow_line=random.uniform(1000, 1170),
        rock=forms.ROCKS[seed % len(forms.ROCKS)],
        mixture=forms.MIXTURES[(seed + seed // 4) % len(forms.MIXTURES)],
        dip=(steepness * math.cos(strike), steepness * math.sin(strike)),
    )


def _segments(lines: list[Line]) -> Array:
    pairs = [pair for line in lines for pair in itertools.pairwise(line)]
    return np.pad(np.array(pairs, np.float32), ((0, 0), (0, 0), (0, 1)))
