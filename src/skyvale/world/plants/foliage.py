"""The pictures on foliage cards: sprays of needles or leaves, painted at their true size."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw

from skyvale.core.settings import Array
from skyvale.scene.species import Foliage

TILE = 256, 384  # Texels across and along a card.
_OVERSAMPLING = 2

# A point on a card is a complex number: metres across + 1j × metres along.
_PLUME = np.array([0.085, 0.068, 0.04])  # This and the next two are albedos.
_TWIG = np.array([0.10, 0.062, 0.034])
_SPINE = np.array([0.4, 0.35, 0.22])
_MIDRIB = np.array([1.9, 1.5, 1.1])  # The factor on a leaf's colour.
_BLEACHED_HAIR = np.array([1.81, 1.57, 1.55])  # That on the last living leaves of a dead tussock.
_NEEDLE_TRANSMISSION, _LEAF_TRANSMISSION = 0.4, 0.95  # Shares of the reflectance.
_EIGHTHS = np.linspace(0, 1, 9)  # Of a leaf's length.


class Canvas:
    """Paints the two pictures of colour and form, and where they are covered."""

    def __init__(self, size: tuple[float, float]) -> None:
        self.width, self.length = size
        self._pixels = TILE[0] * _OVERSAMPLING, TILE[1] * _OVERSAMPLING
        self._images = [Image.new("RGBA", self._pixels) for _ in range(2)]
        self._pens = [ImageDraw.Draw(image) for image in self._images]

    def holds(self, point: complex, margin: float) -> bool:
        return abs(point.real) < self.width / 2 - margin and 0 <= point.imag < self.length - margin

    def ink(
        self, albedo: Array, transmission: float, tilt: complex = 0, openness: float = 1.0
    ) -> list[tuple[int, ...]]:
        """`tilt` is the normal's part in the plane of the card."""
        red, green, blue = [_root_byte(each) for each in albedo.tolist()]
        z = 127 / math.hypot(abs(tilt), 1)
        form = int(128 + z * tilt.real), int(128 + z * tilt.imag), int(128 + z), int(255 * openness)
        # Pillow 13.1 draws nothing with an ink whose alpha is 0.
        return [(red, green, blue, max(int(255 * transmission), 1)), form]

    def line(self, points: list[complex], width: float, ink: list[tuple[int, ...]]) -> None:
        pixels = max(round(width / self.width * self._pixels[0]), 1)
        placed = self._placed(points)
        for pen, color in zip(self._pens, ink, strict=True):
            pen.line(placed, color, pixels)

    def polygon(self, points: list[complex], ink: list[tuple[int, ...]]) -> None:
        placed = self._placed(points)
        for pen, color in zip(self._pens, ink, strict=True):
            pen.polygon(placed, color)

    def texels(self) -> tuple[Array, Array]:
        """Coverage, and the eight channels multiplied by it."""
        planes = [plane for image in self._images for plane in image.split()]
        planes.insert(0, planes[-1].point([0] + [255] * 255))
        texels = np.stack([np.asarray(plane.reduce(_OVERSAMPLING)) for plane in planes])
        texels = texels / np.float32(255)
        return texels[0], texels[1:]

    def _placed(self, points: list[complex]) -> list[tuple[float, float]]:
        across, along = self._pixels
        return [
            ((p.real / self.width + 0.5) * across, p.imag / self.length * along) for p in points
        ]


def _root_byte(value: float) -> int:
    return 0 if value <= 0 else 255 if value >= 1 else int(255 * math.sqrt(value))


def turn(degrees: float) -> complex:
    return complex(math.cos(math.radians(degrees)), math.sin(math.radians(degrees)))


def _shoots(
    canvas: Canvas,
    rng: Generator,
    start: complex,
    heading: complex,
    length: float,
    forks: tuple[tuple[float, float, float], ...],
    margin: float,
) -> Iterator[list[complex]]:
    """Polylines of a shoot and its side shoots, the finest first.

    `forks` has, for each order, the spacing, the angle, and the share of the length left.
    """
    step, curl = 0.01, rng.normal(0, 0.7)
    points = [start]
    for _ in range(int(length / step)):
        heading *= turn(curl * 0.5 + rng.normal(0, 1.5))
        if not canvas.holds(points[-1] + heading * step, margin):
            break
        points.append(points[-1] + heading * step)
    if forks:
        spacing, angle, share = forks[0]
        side, at = int(rng.choice((-1, 1))), spacing * rng.uniform(0.6, 1.4)
        while (index := int(at / step)) < len(points) - 4:
            tangent = (points[index + 1] - points[index]) / step
            reach = (0.02 + (len(points) - index) * step * share) * rng.uniform(0.5, 1.15)
            aside = tangent * turn(side * rng.normal(angle, 6))
            yield from _shoots(canvas, rng, points[index], aside, reach, forks[1:], margin)
            side, at = -side, at + spacing * rng.uniform(0.5, 1.5)
    if len(points) > 2:
        yield points


def _needles(
    canvas: Canvas, rng: Generator, shoot: list[complex], colors: list[Array], length: float
) -> None:
    """A bottle brush round a shoot, with a colour for each of its points."""
    value, lean = rng.uniform(0.6, 1.45), complex(*rng.normal(0, 0.6, 2))
    openness = min(rng.uniform(0.55, 1.25), 1.0)
    canvas.line(shoot, 0.003, canvas.ink(_TWIG, 0.0, openness=0.6))
    for start, end, color in zip(shoot, shoot[1:], colors, strict=False):
        tangent = (end - start) / abs(end - start)
        # A spray arches, and its older, inner needles lie in the shade of the rest.
        out = complex(2 * start.real / canvas.width, start.imag / canvas.length)
        arch, lit = 0.9 * (out - 0.45j), 0.55 + 0.62 * abs(out)
        color = color * value * lit
        # The needles of each flank, and those that lie over the shoot, are one zigzag each.
        for flank, (shade, *shares) in zip((-1, 1, 0), rng.random((3, 5)).tolist(), strict=True):
            zigzag = []
            for share in shares:
                root, side = start + (end - start) * share, 0.7 * flank + share * 37 % 1 - 0.5
                tip = root + tangent * complex(0.62, 0.7 * side) * length * (0.8 + share * 13 % 0.4)
                zigzag += [root, tip, root]
            albedo = color * (0.75 + 0.5 * shade)
            seen = min(openness * (0.5 + 0.5 * shade + 0.3 * abs(flank)), 1.0)
            tilt = lean + arch + 0.7j * tangent * flank
            canvas.line(zigzag, 0.0017, canvas.ink(albedo, _NEEDLE_TRANSMISSION, tilt, seen))


def _needle_spray(canvas: Canvas, rng: Generator, foliage: Foliage, _: int) -> None:
    angle, old = foliage.value("fork_angle"), np.array(foliage.color)
    young = np.array(foliage.second_color or foliage.color)
    forks = (0.03, angle, 0.9), (0.021, 0.9 * angle, 0.2)
    length = foliage.value("leaf_length")
    for shoot in _shoots(
        canvas, rng, 0j, 1j, canvas.length, forks, _margin(canvas, length + 0.0015)
    ):
        new = np.clip(1.2 - np.arange(len(shoot))[::-1] / 5, 0, 1) * rng.uniform(0.2, 1.0)
        _needles(canvas, rng, shoot, [old + (young - old) * n for n in new], length)


def _margin(canvas: Canvas, wanted: float) -> float:
    """Needles too long for their card are cut off, and leave their shoots room."""
    return min(wanted, canvas.width / 4, canvas.length / 4)


def _tufts(canvas: Canvas, rng: Generator, foliage: Foliage, _: int) -> None:
    forks, length = ((0.036, 46, 0.85), (0.07, 42, 0.6)), foliage.value("leaf_length")
    for shoot in _shoots(
        canvas, rng, 0j, 1j, canvas.length, forks, _margin(canvas, length - 0.003)
    ):
        canvas.line(shoot, 0.005, canvas.ink(_TWIG, 0.0))
        _needles(canvas, rng, shoot[-12:], [np.array(foliage.color)] * 12, length)


def _strands(canvas: Canvas, rng: Generator, foliage: Foliage, _: int) -> None:
    forks, length = ((0.032, 32, 0.85), (0.05, 40, 0.45)), foliage.value("leaf_length")
    for shoot in _shoots(
        canvas, rng, 0j, 1j, canvas.length, forks, _margin(canvas, length + 0.007)
    ):
        _needles(canvas, rng, shoot, [np.array(foliage.color)] * len(shoot), length)


def _twigs(canvas: Canvas, rng: Generator, foliage: Foliage, _: int) -> None:
    forks = (0.06, 42, 0.7), (0.06, 45, 0.55)
    for shoot in _shoots(canvas, rng, 0j, 1j, canvas.length, forks, 0.005):
        knots = [point + complex(*rng.normal(0, 0.0015, 2)) for point in shoot[::2]]
        for k in range(len(knots) - 1):
            ink = canvas.ink(np.array(foliage.color) * rng.uniform(0.6, 1.4), 0.0, openness=0.7)
            canvas.line(knots[k : k + 2], 0.0016 + (len(knots) - k) * 1.3e-4, ink)


def paint_leaf(
    canvas: Canvas, rng: Generator, root: complex, axis: complex, width: float, color: Array
) -> None:
    """An ovate blade, folded along its midrib and pleated by its veins."""
    if not canvas.holds(root + axis, 0.002) or not canvas.holds(root + axis / 2, abs(axis) / 3):
        return
    tilt, openness = complex(*rng.normal(0, 0.7, 2)), min(rng.uniform(0.4, 1.3), 1.0)
    albedo = color * rng.uniform(0.78, 1.22) * (rng.uniform(0.85, 1.2), 1.0, 1.0)
    t = _EIGHTHS
    half = np.nan_to_num(width / 2 * np.sin(np.pi * t**0.85) ** 0.85 * rng.uniform(0.7, 1.05))
    rib = (root + axis * np.maximum(t - 0.14, 0) / 0.86).tolist()
    for side in (-1j, 1j):
        edge = (root + axis * (t + side * half)).tolist()
        for k in range(8):
            fold = axis / abs(axis) * (-0.3 * side + 0.1 * (-1) ** k + 0.08 * (k - 4))
            ink = canvas.ink(albedo, _LEAF_TRANSMISSION, tilt + fold, openness)
            canvas.polygon([rib[k], edge[k], edge[k + 1], rib[k + 1]], ink)
    canvas.line([root, root + 0.8 * axis], 0.001, canvas.ink(albedo * 1.35, 0.6, tilt, openness))


def _leafy(canvas: Canvas, rng: Generator, foliage: Foliage, _: int) -> None:
    leaf, color = foliage.value("leaf_length"), np.array(foliage.color)
    # Side shoots reach into the card's corners, since its empty texels cost as much as the rest.
    forks, margin = ((0.62 * leaf, 54, 1.1),), 0.45 * leaf
    corners = (
        shoot
        for side in (-1, 1)
        for start, angle in ((0.02j, 76), (0.55j, 42))
        for shoot in _shoots(
            canvas, rng, start * canvas.length, 1j * turn(side * angle), canvas.length, (), margin
        )
    )
    for shoot in (*corners, *_shoots(canvas, rng, 0j, 1j, canvas.length, forks, margin)):
        canvas.line(shoot, 0.0025, canvas.ink(_TWIG * 0.7, 0.0))
        for order, index in enumerate(range(len(shoot) - 1, 2, -max(round(leaf * 38), 1))):
            tangent = (shoot[index] - shoot[index - 1]) * 100
            angle = (-1) ** order * rng.normal(50, 12) * min(order, 1)
            axis = tangent * turn(angle) * leaf * rng.uniform(0.75, 1.15)
            paint_leaf(canvas, rng, shoot[index], axis, foliage.value("leaf_width"), color)


def _trefoils(canvas: Canvas, rng: Generator, foliage: Foliage, _: int) -> None:
    """From above."""
    color = np.array(foliage.color)
    for x, y, size, twist in rng.random((26, 4)).tolist():
        root = complex((x - 0.5) * canvas.width, y * canvas.length)
        for third in range(3):
            paint_leaf(
                canvas, rng, root, turn(120 * (twist + third)) * (0.016 + 0.024 * size), 0.85, color
            )


def _frond(canvas: Canvas, rng: Generator, foliage: Foliage, third: int) -> None:
    """A third of a frond, whose leaflets are lobed in turn."""
    color = np.array(foliage.color)
    canvas.line([0j, 1j * canvas.length], 0.003, canvas.ink(color, 0.3))
    for t in ((np.arange(7) + 0.3) / 7).tolist():
        reach = 0.48 * canvas.width * math.sin(math.pi * (0.16 + 0.83 * (third + t) / 3)) ** 1.1
        for side in (-1, 1):
            axis = side * turn(side * rng.normal(5, 3))
            tilt = 0.4 * side + complex(*rng.normal(0, 0.2, 2))
            ink = canvas.ink(color * rng.uniform(0.8, 1.2), _LEAF_TRANSMISSION, tilt)
            for s in np.arange(0, reach * rng.uniform(0.85, 1), 0.008).tolist():
                at, lobe = 1j * t * canvas.length + axis * s, 0.016 * (1 - s / reach) ** 0.5
                corners = -0.004, 0.004 + 1j * lobe, 0.009, 0.004 - 1j * lobe
                canvas.polygon([at + axis * corner for corner in corners], ink)


def _blade(
    canvas: Canvas,
    rng: Generator,
    root: complex,
    axis: complex,
    width: float,
    arch: float,
    color: Array,
) -> list[complex]:
    """A strap that tapers, and bends downwards by about `arch` radians. Returns its rib."""
    t = _EIGHTHS
    steps = axis * np.exp(-1j * np.sign(axis.real) * arch * t**2) / 8
    rib = root + np.cumsum(steps) - steps[0]
    half = 0.5j * width * steps / abs(steps) * np.sqrt(1.02 - t)
    inside = np.cumprod([canvas.holds(point, width) for point in rib.tolist()]).astype(bool)
    ribs, lefts, rights = (each[inside].tolist() for each in (rib, rib - half, rib + half))
    tilt, albedo = complex(*rng.normal(0, 0.5, 2)), color * rng.uniform(0.7, 1.3)
    for k in range(len(ribs) - 1):
        risen = ribs[k].imag / canvas.length
        ink = canvas.ink(albedo, 0.85, tilt, min(0.45 + 1.2 * risen, 1.0))
        canvas.polygon([lefts[k], lefts[k + 1], rights[k + 1], rights[k]], ink)
    return list(ribs)


def _reeds(canvas: Canvas, rng: Generator, foliage: Foliage, dead: int) -> None:
    """Culms whose leaves stand out like pennants, most of them to one side, under a plume."""
    green, straw = np.array(foliage.color), np.array(foliage.value("second_color"))
    for x, tall in zip(np.linspace(-0.17, 0.12, 6), rng.uniform(0.55, 0.9, 6), strict=True):
        axis = 1j * turn(rng.normal(0, 1.5)) * tall * canvas.length
        _blade(canvas, rng, complex(x), axis, 0.009, 0.0, straw if dead else (straw + green) / 2)
        for t in rng.uniform(0.2, 0.95, 3 if dead else 11).tolist():
            side = 1 if rng.random() < 0.3 else -1
            leaf = 1j * turn(side * rng.uniform(12, 38)) * rng.uniform(0.25, 0.42)
            color = straw if dead or t < 0.3 else green
            _blade(canvas, rng, x + t * axis, leaf, 0.016, rng.uniform(0.2, 1.3), color)
        for t in rng.uniform(0.93, 1.02, 14 * (dead or tall > 0.8)).tolist():
            wisp = 1j * turn(rng.normal(-12, 10)) * rng.uniform(0.08, 0.18)
            _blade(canvas, rng, x + t * axis, wisp, 0.007, 0.8, _PLUME * (1 + 0.5 * dead))


def _tussock(canvas: Canvas, rng: Generator, foliage: Foliage, dead: int) -> None:
    """A fan of wiry leaves. The longest carry seed."""
    green, straw = np.array(foliage.color), np.array(foliage.value("second_color"))
    for x, tall, luck in rng.random((55, 3)).tolist():
        axis = 1j * turn(rng.normal(20 * (0.5 - x), 5)) * canvas.length * (0.4 + 0.52 * tall)
        color = straw if luck < (0.45 if dead else 0.05) else green * _BLEACHED_HAIR**dead
        rib = _blade(canvas, rng, complex(0.16 * (x - 0.5)), axis, 0.006, 1.05 - tall, color)
        for point in rib[-2:] * 3 * (tall > 0.85):
            spikelet = 0.06j * turn(rng.normal(0, 22))
            _blade(canvas, rng, point, spikelet, 0.005, 0.3, straw if dead else _PLUME)


def _pinnae(canvas: Canvas, rng: Generator, foliage: Foliage, quarter: int) -> None:
    """A quarter of one side of a palm's frond. The rib runs up the card's left edge."""
    color, rib, count = np.array(foliage.color), -canvas.width / 2, 17
    for t in ((np.arange(count) + 0.5) / count).tolist():
        reach = math.sin(math.pi * (0.2 + 0.73 * (quarter + t) / 4)) ** 0.8 * rng.uniform(0.82, 1)
        root, axis = complex(rib, t * canvas.length), reach * canvas.width * turn(rng.normal(0, 2))
        tilt, albedo = complex(*rng.normal(0, 0.25, 2)), color * rng.uniform(0.8, 1.2)
        for side in (-1j, 1j):  # Each leaflet is folded in turn.
            edge = side * 0.42 * canvas.length / count
            corners = 0.5 * edge, 0.25 * axis + edge, 0.6 * axis + 0.75 * edge, axis, 0
            ink = canvas.ink(albedo, 0.7, tilt + 0.4 * side)
            canvas.polygon([root + corner for corner in corners], ink)
    ink = canvas.ink(color * _MIDRIB, 0.2)
    canvas.line([rib, complex(rib, canvas.length)], 0.03 * canvas.width * (2 - quarter / 2), ink)


def _paddle(canvas: Canvas, rng: Generator, foliage: Foliage, quarter: int) -> None:
    """The same of a banana's leaf, which is pleated by its veins and torn along some."""
    color, rib, count = np.array(foliage.color), -canvas.width / 2, 20
    ts = np.linspace(0, 1, count + 1)
    ends = np.abs(2 * (quarter + ts) / 4 - 1)
    roots = (rib + 1j * ts * canvas.length).tolist()
    edge = (roots + 0.97 * canvas.width * np.sqrt(1 - ends**3.5)).tolist()
    flap = 0j
    for k in range(count):
        is_torn = rng.random() < 0.13
        flap = complex(*rng.normal(0, 0.3, 2)) if is_torn else flap
        ink = canvas.ink(color * rng.uniform(0.93, 1.07), _LEAF_TRANSMISSION, flap + 0.1j * (k % 2))
        corner = edge[k + 1] if is_torn else edge[k]
        canvas.polygon([roots[k], corner, edge[k + 1], roots[k + 1]], ink)
    ink = canvas.ink(color * _MIDRIB, 0.3)
    canvas.line([roots[0], roots[-1]], 0.06 * canvas.width * (2 - quarter / 2), ink)


def _sword(canvas: Canvas, rng: Generator, foliage: Foliage, _: int) -> None:
    """One side of a yucca's stiff leaf, likewise."""
    ts = np.linspace(0, 1, 13)
    roots = (-canvas.width / 2 + 1j * ts * canvas.length).tolist()
    edge = (roots + canvas.width * np.sin(np.pi * (0.2 + 0.8 * ts))).tolist()
    for k in range(12):
        albedo = np.array(foliage.color) * rng.uniform(0.95, 1.05)
        ink = canvas.ink(albedo, 0.2, openness=min(0.5 + k / 12, 1.0))
        canvas.polygon([roots[k], edge[k], edge[k + 1], roots[k + 1]], ink)


def _pads(canvas: Canvas, rng: Generator, foliage: Foliage, dead: int) -> None:
    """A prickly pear's, each of which grows from the rim of another."""
    size, ring = 0.27 * canvas.length, np.exp(2j * np.pi * np.arange(17) / 16)
    outline = 0.5 + 0.5 * ring.real + 1j * ring.imag * (0.36 + 0.08 * ring.real)
    pads = [(0j, 1j * size * turn(side * rng.uniform(15, 45))) for side in (-1, 1)]
    for root, axis in pads:  # The list grows as it is read.
        color = np.array(foliage.value("second_color") if dead else foliage.color)
        color, tilt = color * rng.uniform(0.75, 1.25), complex(*rng.normal(0, 0.6, 2))
        for shrink, openness in ((1.0, 0.6), (0.85, 1.0)):
            points = root + axis * (0.5 + (outline - 0.5) * shrink)
            canvas.polygon(points.tolist(), canvas.ink(color, 0.0, tilt, openness))
        for spine in (root + axis * (0.5 + 0.4 * rng.random(17) ** 0.5 * ring)).tolist():
            canvas.line([spine, spine + 0.012j], 0.003, canvas.ink(_SPINE, 0.0, tilt))
        for side in (-1, 1):
            aside = turn(side * rng.uniform(10, 55))
            bud, next_axis = root + axis * (0.5 + 0.42 * aside), 0.92 * axis * aside
            if len(pads) < 11 and rng.random() < 0.75 and canvas.holds(bud + next_axis, size / 4):
                pads.append((bud, next_axis))


# Each shape's painter, which is told which of its tiles it paints, and their number if it is fixed.
_PAINTERS: dict[str, tuple[Callable[[Canvas, Generator, Foliage, int], None], int | None]] = {
    "leaves": (_leafy, None),
    "needles": (_needle_spray, None),
    "tufts": (_tufts, None),
    "strands": (_strands, None),
    "twigs": (_twigs, None),
    "trefoils": (_trefoils, None),
    "frond": (_frond, 3),
    "reeds": (_reeds, 2),
    "tussock": (_tussock, 2),
    "pinnae": (_pinnae, 4),
    "paddle": (_paddle, 4),
    "sword": (_sword, 1),
    "pads": (_pads, 2),
}


def paint_foliage(foliage: Foliage) -> list[tuple[Array, Array]]:
    """Each tile's coverage, and its 8 channels of colour and form multiplied by that."""
    paint, count = _PAINTERS[foliage.shape]
    tiles = []
    for which in range(count or foliage.value("variants")):
        canvas = Canvas(foliage.value("spray"))
        paint(canvas, np.random.default_rng(foliage.seed + which), foliage, which)
        tiles.append(canvas.texels())
    return tiles
