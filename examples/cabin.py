"""A log cabin and a car, modelled here, in the valley: `python examples/cabin.py docs/gallery`.

Nothing in it tells the grass to keep off the deck, the walls to shade the ground or the paint to
mirror the meadow. Meshes do that by themselves.
"""

import argparse
import functools
import itertools
from pathlib import Path

import numpy as np
from PIL import Image

import skyvale as sv

X, Y, Z = np.eye(3)
WARM, HALOGEN = np.array([1.0, 0.64, 0.22]), np.array([1.0, 0.82, 0.56])
random = np.random.default_rng(3)


# Textures


def noise(across, along, side=512):
    """Tiling noise of deviation 1, blurred over so many texels each way."""
    u, v = np.fft.rfftfreq(side) * across, np.fft.fftfreq(side)[:, None] * along
    field = np.fft.irfft2(np.fft.rfft2(random.normal(size=(side, side))) / (1 + 40 * (u**2 + v**2)))
    return (field - field.mean()) / field.std()


def textured(tones, heights, **settings):
    down, right = np.gradient(heights)
    normals = unit(np.dstack([-right, down, np.ones_like(right)]))
    return sv.Material(
        (1, 1, 1),
        albedo_texture=np.float32(np.exp2(tones)),
        normal_texture=np.uint8(127.5 + 127.5 * normals),
        **settings,
    )


def wood():
    """Its grain runs along v, with cracks and weathered patches."""
    grain, cracks = noise(0.8, 22), np.clip(noise(1.5, 70) - 1.7, 0, 0.6)
    tones = 0.24 * grain + 0.22 * noise(14, 40) - 4 * cracks
    silver = noise(12, 60)[..., None] * (-0.04, 0.04, 0.16)
    return textured(
        tones[..., None] + silver, 0.22 * grain - 3 * cracks, roughness=0.75, specular=0.5
    )


def grit():
    specks = noise(1, 1)
    tones = 0.33 * specks + 0.2 * noise(14, 14)
    return textured(tones[..., None] + noise(3, 3)[..., None] * (0.05, 0, -0.06), 0.5 * specks)


# Shapes. Each is vertices, faces, normals and texture coordinates.


def unit(v):
    return v / np.maximum(np.linalg.norm(v, axis=-1, keepdims=True), 1e-12)


def sheet(points, uvs):
    """A smooth surface through rows × columns of points."""
    index = np.arange(points.size // 3).reshape(points.shape[:2])
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, :-1], index[1:, 1:]
    normals = unit(np.cross(np.gradient(points, axis=1), np.gradient(points, axis=0)))
    faces = np.stack([a, b, c, c, b, d], axis=-1).reshape(-1, 3)
    return points.reshape(-1, 3), faces, normals.reshape(-1, 3), uvs.reshape(-1, 2)


def lathe(start, way, profile, sides=40, wobble=0.0):
    """`profile` holds distances along `way`, each with a radius."""
    (along, radius), way = np.transpose(profile)[..., None], unit(np.asarray(way, float))
    first, turn = unit(np.cross(way, (0.1, 1, 0.01))), np.linspace(0, 2 * np.pi, sides + 1)
    spokes = np.cos(turn)[:, None] * first + np.sin(turn)[:, None] * np.cross(way, first)
    for lobes in (0, 1, 2):
        phase = random.uniform(0, 7, 2)
        radius = radius * (
            1 + wobble * np.cos(lobes * turn + phase[0]) * np.sin(1.7 * along + phase[1])
        )
    uvs = np.dstack(np.broadcast_arrays(turn * radius.max(), along / 2)) + random.random(2)
    return sheet(start + along[..., None] * way + radius[..., None] * spokes, uvs)


def block(middle, *sides):
    """A box with three edges. The grain follows the longest."""
    sides = np.array(sorted(sides, key=np.linalg.norm))
    square = np.array([(-0.5, -0.5), (0.5, -0.5), (-0.5, 0.5), (0.5, 0.5)])
    vertices, normals, uvs = [], [], []
    for axis, sign in itertools.product(range(3), (-0.5, 0.5)):
        others = np.delete(sides, axis, 0)
        vertices += [middle + sign * sides[axis] + square @ others]
        normals += [unit(sign * sides[axis])] * 4
        uvs += [square * np.linalg.norm(others, axis=1) * (1, 0.5) + random.random(2)]
    faces = np.arange(0, 24, 4)[:, None, None] + [(0, 1, 2), (2, 1, 3)]
    return np.concatenate(vertices), faces.reshape(-1, 3), np.array(normals), np.concatenate(uvs)


def box(middle, size):
    return block(np.array(middle), *np.diag(size))


def lump(middle, size, rough=0.07):
    """A rounded box, for a stone or a cushion."""
    tilt, turn = np.mgrid[0.01 : np.pi - 0.01 : 9j, 0 : 2 * np.pi : 17j]
    ball = np.dstack([np.sin(tilt) * np.cos(turn), np.cos(tilt), np.sin(tilt) * np.sin(turn)])
    points = ball / ((ball**6).sum(axis=-1, keepdims=True)) ** (1 / 6)
    points += rough * np.sin(ball @ random.normal(0, 1.8, (3, 3)) + random.uniform(0, 7, 3))
    return sheet(middle + points * size / 2, np.dstack([turn, tilt]) / 8 + random.random(2))


@functools.cache
def skin(distance, low, high, step):
    """The surface where `distance(x, y, z)` is 0, by Gibson's surface nets."""
    grid = np.ix_(*(np.arange(a, b, step, dtype="f4") for a, b in zip(low, high, strict=True)))
    inside, quads = distance(*grid) < 0, []
    for axis in range(3):
        edges = np.argwhere(np.diff(inside, axis=axis))
        u, v = np.delete(np.eye(3, dtype=int), axis, 0)
        quads.append(edges[:, None] - [0 * u, u, v, u + v])
    numbers = np.ravel_multi_index(np.concatenate(quads).T, inside.shape, mode="clip").T
    cells, corners = np.unique(numbers, return_inverse=True)
    points = low + (np.column_stack(np.unravel_index(cells, inside.shape)) + 0.5) * step
    for _ in range(4):
        slopes = [distance(*(points + h).T) - distance(*(points - h).T) for h in 0.002 * np.eye(3)]
        normals = unit(np.column_stack(slopes))
        points -= normals * np.clip(distance(*points.T), -step / 2, step / 2)[:, None]
    faces = corners.reshape(-1, 4)[:, [0, 1, 2, 2, 1, 3]].reshape(-1, 3)
    return points, faces, normals, points[:, :2]


def rounded(radius, *excesses):
    """The distance to a rounded box, from how far a point is past each pair of its sides."""
    past = [each + radius for each in excesses]
    deepest = np.maximum.reduce(np.broadcast_arrays(*past))
    return np.sqrt(sum(np.maximum(each, 0) ** 2 for each in past)) + np.minimum(deepest, 0) - radius


def blend(a, b, width):
    """The union of two solids, with a fillet."""
    return np.minimum(a, b) - np.maximum(width - abs(a - b), 0) ** 2 / (4 * width)


def carve(solid, hole, width):
    return -blend(-solid, hole, width)


class Model:
    """Gathers shapes into one mesh for each material."""

    def __init__(self, name):
        self.name, self.parts = name, {}

    def add(self, material, shape, color=(1, 1, 1), variety=0.0):
        tint = np.multiply(color, np.exp2(variety * (random.normal() + random.normal(0, 0.12, 3))))
        colors = np.broadcast_to(tint, shape[0].shape)
        self.parts.setdefault(id(material), (material, []))[1].append((*shape, colors))

    def meshes(self, transform):
        for material, shapes in self.parts.values():
            vertices, faces, *more = zip(*shapes, strict=True)
            firsts = np.cumsum([0, *map(len, vertices[:-1])])
            faces = np.concatenate([own + first for own, first in zip(faces, firsts, strict=True)])
            arrays = map(np.concatenate, more)
            yield sv.Mesh(
                np.concatenate(vertices), faces, material, *arrays, transform, name=self.name
            )


WOOD, GRIT = wood(), grit()
GLASS = sv.Material((0.95, 0.98, 0.97), roughness=0.0, transmission=1.0)
CHROME = sv.Material((0.85, 0.85, 0.85), roughness=0.06, metallic=1.0)
MATTE = sv.Material((1, 1, 1), roughness=0.65, specular=0.5)
LOG, SAWN, BOARD = (0.13, 0.066, 0.032), (0.27, 0.18, 0.1), (0.135, 0.1, 0.072)
WHITE, GREEN, BLACK = (0.62, 0.6, 0.54), (0.03, 0.085, 0.06), (0.015, 0.015, 0.015)
STONE = 0.15, 0.14, 0.12


# The cabin. Its floor is at y = 0, and its porch faces +Z.

WIDE, LONG, EAVES, PITCH, PORCH = 2.6, 2.8, 2.3, 0.66, 2.0  # The first two are halves.
COURSE = 0.23
# Each wall's middle, the way along it, and its openings: left, right, bottom and top.
WALLS = [
    (LONG * Z, X, [(-1.55, -0.6, -0.2, 1.95), (0.45, 1.65, 0.8, 1.84)]),
    (-LONG * Z, -X, [(-0.6, 0.6, 0.8, 1.84)]),
    (WIDE * X, -Z, [(-1.9, -0.8, 0.92, 1.84), (0.6, 1.7, 0.92, 1.84)]),
    (-WIDE * X, Z, [(-1.7, -0.6, 0.92, 1.84), (0.8, 1.9, 0.92, 1.84)]),
]


def roof_height(x):
    return EAVES + (WIDE - abs(x)) * PITCH


def log(model, start, end, radius, color=LOG):
    length, way = np.linalg.norm(end - start), end - start
    profile = [(along, radius) for along in np.linspace(0, length, 2 + int(3 * length))]
    model.add(WOOD, lathe(start, way, profile, 12, 0.045), color, 0.38)
    rings = np.linspace(0, 1.04, 6)
    for along, out in (0, -0.012), (length, 0.012):
        cap = lathe(start, way, [(along + out * (1 - r**4), r * radius) for r in rings], 12)
        model.add(WOOD, cap, np.repeat([0.5, 1, 0.75, 1, 0.85, 0.5], 13)[:, None] * SAWN, 0.3)


def wall(model, middle, way, openings):
    is_gable = bool(way[0])
    top = roof_height(0) - 0.05 if is_gable else EAVES
    for y in np.arange(COURSE / 2 * is_gable, top, COURSE):
        half = (WIDE if is_gable else LONG) + random.uniform(0.3, 0.42)
        half = min(half, WIDE + (EAVES - y + 0.06) / PITCH) if is_gable else half
        cuts = [x for left, right, low, high in openings if low < y < high for x in (left, right)]
        for a, b in np.reshape([-half, *cuts, half], (-1, 2)):
            log(model, middle + a * way + y * Y, middle + b * way + y * Y, 0.135)
    if is_gable:  # Boards close the steps between the logs' ends and the roof.
        for x in np.arange(-WIDE + 0.05, WIDE, 0.1):
            model.add(WOOD, box((x, roof_height(x) - 0.05, middle[2]), (0.1, 0.42, 0.06)), LOG)
    for left, right, low, high in openings:
        place = middle + (left + right) / 2 * way + (max(low, 0) + high) / 2 * Y
        opening(model, place, way, right - left, high - max(low, 0), is_door=low < 0)


def opening(model, middle, way, width, height, is_door):
    def piece(x, y, z, across, up, deep, color, material=WOOD):
        place = middle + x * way + y * Y + z * out
        model.add(material, block(place, across * way, up * Y, deep * out), color, 0.1)

    out = np.cross(way, Y)
    for side in (-1, 1):
        piece(side * width / 2, 0, 0, 0.11, height, 0.31, SAWN)
        piece(0, side * height / 2, 0.01, width + 0.2, 0.11, 0.35, SAWN)
    if is_door:
        for x in np.linspace(-0.4, 0.4, 5) * width:
            piece(x, 0, 0.05, 0.19 * width, height, 0.04, GREEN)
        piece(0.3, 0, 0.1, 0.025, 0.16, 0.04, BLACK, MATTE)
        return
    pane = middle + 0.07 * out + np.array([-0.5, 0.5])[:, None, None] * height * Y
    pane = pane + np.array([-0.5, 0.5])[:, None] * width * way
    model.add(GLASS, sheet(pane, pane[..., :2]))
    for x, thick in (-0.43, 0.06), (0, 0.07), (0.43, 0.06):
        piece(x * width, 0, 0.08, thick, height, 0.05, WHITE, MATTE)
    for y, thick in (-0.42, 0.06), (-0.14, 0.025), (0.14, 0.025), (0.42, 0.06):
        piece(0, y * height, 0.08, width, thick, 0.04, WHITE, MATTE)
    for side in (-1, 1):  # Shutters.
        for x in 0.13, 0.25, 0.37:
            piece(side * (width / 2 + x), 0, 0.165, 0.113, height, 0.025, GREEN)
        for y in -0.3, 0.3:
            piece(side * (width / 2 + 0.25), y * height, 0.185, 0.34, 0.07, 0.02, GREEN)


def roof(model):
    back, front, reach = -LONG - 0.6, LONG + PORCH + 0.25, WIDE + 0.7
    ridge, span = (roof_height(0) + 0.17) * Y, reach * np.hypot(1, PITCH)
    for side in (-1, 1):
        down = unit(side * X - PITCH * Y)
        up = side * np.cross(Z, down)
        for z in np.arange(back + 0.11, front, 0.2):
            board = block(ridge + span / 2 * down + z * Z, span * down, 0.04 * up, 0.2 * Z)
            model.add(WOOD, board, LOG, 0.2)
        for z in back, front:
            board = block(
                ridge + span / 2 * down - 0.02 * up + z * Z, (span + 0.1) * down, 0.2 * up, 0.04 * Z
            )
            model.add(WOOD, board, BOARD)
        for row in np.arange(0.2, span, 0.22):
            joints = np.cumsum(random.uniform(0.11, 0.24, 48))
            joints = np.interp(joints, joints[[0, -1]], (back - 0.05, front + 0.05))
            for a, b in itertools.pairwise(joints):
                lie = unit(down + random.uniform(0.09, 0.14) * up)
                place = (
                    ridge
                    + (row + random.uniform(-0.025, 0.025)) * down
                    + 0.06 * up
                    + (a + b) / 2 * Z
                )
                shingle = block(place, 0.4 * lie, 0.02 * up, (b - a - 0.008) * Z)
                moss = max(
                    np.sin(1.3 * a + side) * np.sin(0.9 * row + a) + random.normal(-0.3, 0.25), 0
                )
                model.add(
                    WOOD,
                    shingle,
                    np.multiply((0.15, 0.125, 0.1), 1 - moss * np.array([0.4, 0.1, 0.6])),
                    0.33,
                )
        model.add(
            WOOD,
            block(
                ridge + 0.1 * down + 0.11 * up + (back + front) / 2 * Z,
                0.3 * down,
                0.03 * up,
                (front - back) * Z,
            ),
            BOARD,
        )
    for x in np.linspace(-WIDE, WIDE, 5):  # Purlins.
        level = x * X + (roof_height(x) - 0.02) * Y
        log(model, level + (back + 0.1) * Z, level + (front - 0.1) * Z, 0.125)


def masonry(model, middle, size):
    """A box that is faced with stones."""
    model.add(GRIT, box(middle, np.subtract(size, (0.08, 0, 0.08))), (0.1, 0.095, 0.085))
    rows = np.linspace(-size[1] / 2, size[1] / 2, round(size[1] / 0.2) + 1)
    for (low, high), (way, out), side in itertools.product(
        itertools.pairwise(rows), ((X, Z), (Z, X)), (-1, 1)
    ):
        joints = np.cumsum(random.uniform(0.5, 1.5, round(size @ way / 0.33) + 1))
        joints = np.interp(joints, joints[[0, -1]], (-0.5, 0.5)) * (size @ way)
        for a, b in itertools.pairwise(joints):
            place = (
                middle
                + (a + b) / 2 * way
                + (low + high) / 2 * Y
                + side * (size @ out / 2 - 0.07) * out
            )
            model.add(GRIT, lump(place, (b - a) * way + (high - low) * Y + 0.18 * out), STONE, 0.4)


def porch(model):
    edge = LONG + PORCH
    for z in np.arange(-LONG + 0.1, edge, 0.15):
        model.add(WOOD, box((0, -0.025, z), (2 * WIDE + 0.3 * (z > LONG), 0.04, 0.14)), BOARD, 0.25)
    log(
        model,
        np.array([-WIDE - 0.3, -0.16, edge - 0.15]),
        np.array([WIDE + 0.3, -0.16, edge - 0.15]),
        0.11,
    )
    corner = (edge - 0.15) * Z
    log(
        model,
        corner + (EAVES - 0.2) * Y - (WIDE + 0.3) * X,
        corner + (EAVES - 0.2) * Y + (WIDE + 0.3) * X,
        0.11,
    )
    for x in -WIDE / 2, 0, WIDE / 2:
        log(model, corner + (EAVES - 0.2) * Y, corner + x * X + (roof_height(x) - 0.1) * Y, 0.08)
    for x in -WIDE, WIDE:
        log(model, corner + x * X - 1.3 * Y, corner + x * X + (EAVES - 0.2) * Y, 0.1)
    log(model, corner - 0.3 * X - 1.3 * Y, corner - 0.3 * X + 1.05 * Y, 0.07)
    rails = [
        (corner - 0.3 * X, corner + WIDE * X),
        *((corner + x * X, LONG * Z + x * X) for x in (-WIDE, WIDE)),
    ]
    for a, b in rails:
        for y in 0.15, 0.9:
            log(model, a + y * Y, b + y * Y, 0.045)
        for foot in np.linspace(a, b, round(np.linalg.norm(b - a) / 0.28))[1:-1]:
            log(model, foot + 0.15 * Y, foot + 0.9 * Y, 0.024, BOARD)
    for step in 1, 2, 3, 4:
        model.add(
            WOOD,
            box((-1.4, -0.18 * step, edge + 0.29 * step - 0.15), (1.9, 0.07, 0.32)),
            BOARD,
            0.2,
        )
    for x in -2.2, -0.6:
        model.add(
            WOOD,
            block(np.array([x, -0.58, edge + 0.55]), (0, -0.9, 1.45), 0.06 * X, (0, 0.16, 0.1)),
            LOG,
        )
    model.add(WOOD, box((1.1, 0.43, LONG + 0.4), (1.7, 0.06, 0.4)), SAWN)  # A bench.
    for x in 0.45, 1.75:
        log(model, np.array([x, 0, LONG + 0.4]), np.array([x, 0.4, LONG + 0.4]), 0.13)


def lantern(model, place, energy):
    """The light of one that hangs from the roof. Its cage is within the light's radius."""
    flame = sv.Material((0.5, 0.45, 0.35), emission=WARM * energy * 25, roughness=0.3)
    model.add(
        flame, lathe(place, Y, [(-0.09, 0.04), (-0.04, 0.065), (0.03, 0.065), (0.09, 0.035)], 12)
    )
    model.add(MATTE, lathe(place, Y, [(-0.12, 0), (-0.119, 0.06), (-0.09, 0.055)], 12), BLACK)
    model.add(
        MATTE, lathe(place, Y, [(0.08, 0.1), (0.13, 0.02), (0.14, 0.005), (0.5, 0.005)], 12), BLACK
    )
    return sv.PointLight(place, energy, WARM, radius=0.13)


def drift(model):
    """Snow lies on any roof by itself, but has no depth there. This gives it some."""
    ends = np.sin(np.linspace(-np.pi / 2, np.pi / 2, 120))
    z, x = np.meshgrid(PORCH / 2 - 0.17 + ends * (LONG + PORCH / 2 + 0.55), ends * (WIDE + 0.86))
    rim = ((1 - abs(ends) ** 28)[:, None] * (1 - abs(ends) ** 34)) ** 0.5
    y = roof_height(np.hypot(x, 0.25)) + 0.28 + rim * (0.3 + 0.014 * noise(9, 9, 120))
    model.add(MATTE, sheet(np.dstack([x, y, z]), np.dstack([x, z])), (0.88, 0.88, 0.9))


def cabin(transform, energy, is_snowy):
    model = Model("cabin")
    for each in WALLS:
        wall(model, *each)
    roof(model)
    porch(model)
    if is_snowy:
        drift(model)
    masonry(model, -0.7 * Y, np.array([2 * WIDE + 0.2, 1.2, 2 * LONG + 0.2]))
    masonry(model, np.array([0.8, 4.1, -0.8]), np.array([0.75, 1.9, 0.75]))
    model.add(GRIT, box((0.8, 5.08, -0.8), (0.9, 0.07, 0.9)), STONE)
    model.add(WOOD, box((0.9, 0.75, 1.2), (1.5, 0.05, 0.9)), SAWN)  # A table.
    for x, z in itertools.product((0.3, 1.5), (0.9, 1.5)):
        model.add(WOOD, box((x, 0.37, z), (0.07, 0.74, 0.07)), SAWN)
    for row, column in itertools.product(range(9), range(17)):  # Firewood.
        if row < 9 - abs(column - 8) ** 2 / 12:
            end = np.array([WIDE + 0.15, 0.135 * row - 0.6, 0.16 * (column + row % 2 / 2) - 2.2])
            log(model, end, end + random.uniform(0.4, 0.5) * X, random.uniform(0.06, 0.085))
    lamps = [
        lantern(model, np.array([-0.3, 1.72, LONG + PORCH - 0.15]), energy),
        lantern(model, np.array([0.3, 1.9, 0.4]), 9 * energy),
    ]
    meshes = list(model.meshes(transform))
    meshes[0].lights = lamps
    return meshes


# The car. It stands on y = 0, and faces +Z.

AXLES, TRACK, TYRE = (-1.13, 1.2), 0.66, 0.32


def canopy(x, y, z):
    rise = y - 0.85
    roof = y + 0.13 * x**2 + 0.06 * (z + 0.3) ** 2 - 1.47
    ends = abs(z + 0.27) + 0.55 * rise + 0.22 * x**2 - 1.17
    return rounded(0.19, abs(x) + 0.2 * rise - 0.71, np.maximum(roof, 0.4 - y), 0.87 * ends)


def windows(x, y, z):
    """Below 0 where the canopy is glazed."""
    band, along = abs(y - 1.12) - 0.17, abs(z + 0.27) + 0.55 * (y - 0.85)
    sides = rounded(0.07, band, np.maximum(along - 0.89, 0.035 - abs(z + 0.36)))
    return np.minimum(sides, rounded(0.09, band, abs(x) + 0.2 * (y - 0.85) - 0.58))


def coachwork(x, y, z):
    top = y + 0.1 * x**2 + 0.012 * z**4 - 0.95
    flank = abs(x) + 0.012 * z**2 + 0.35 * (y - 0.6) ** 2 - 0.79
    body = rounded(0.16, flank, np.maximum(top, 0.22 - y), abs(z) + 0.2 * x**2 - 1.93)
    wings = rounded(
        0.15, abs(abs(x) - 0.57) - 0.16, abs(y - 0.72 + 0.012 * z**2) - 0.16, abs(z - 0.03) - 1.9
    )
    return blend(blend(body, wings, 0.07), canopy(x, y, z), 0.05)


def shell(x, y, z):
    wheel = np.minimum(*(np.hypot(y - TYRE, z - axle) for axle in AXLES)) - TYRE - 0.06
    body = carve(
        coachwork(x, y, z) - 0.022 * np.exp(-((wheel / 0.06) ** 2)),
        np.maximum(wheel, 0.45 - abs(x)),
        0.02,
    )
    return carve(body, np.minimum(canopy(x, y, z) + 0.045, windows(x, y, z)), 0.015)


def glazing(x, y, z):
    return canopy(x, y, z) + 0.012


def brightwork(x, y, z):
    frames = np.hypot(canopy(x, y, z), windows(x, y, z)) - 0.016
    body = coachwork(x, y, z)
    strips = np.maximum(np.hypot(body, y - 0.78 + 0.012 * z**2) - 0.013, abs(z) - 1.65)
    bumpers = rounded(0.025, abs(body - 0.06) - 0.03, abs(y - 0.38) - 0.045, 1.62 - abs(z))
    bars = rounded(0.01, abs(body - 0.005) - 0.018, abs((y + 0.025) % 0.05 - 0.025) - 0.012)
    grille = np.maximum(bars, rounded(0.08, abs(x) - 0.38, abs(y - 0.6) - 0.125, -z))
    return np.minimum(np.minimum(frames, strips), np.minimum(bumpers, grille))


def car(transform, energy):
    model, bounds = Model("car"), ((-0.95, 0.15, -2.1), (0.95, 1.55, 2.1))
    paint = sv.Material((1, 1, 1), roughness=0.32, metallic=0.45, specular=0.2, clearcoat=1.0)
    body = skin(shell, *bounds, 0.016)
    x, y, z = body[0].T
    door = np.hypot(
        np.minimum(abs(x) - 0.6, 0), rounded(0.08, abs(z - 0.17) - 0.55, abs(y - 0.9) - 0.58)
    )
    mouth = rounded(0.08, abs(x) - 0.38, abs(y - 0.6) - 0.125, -z)
    is_outside = np.clip(1.5 + coachwork(x, y, z) / 0.02, 0.04, 1) * np.clip(mouth / 0.01, 0.02, 1)
    ivory = np.clip((y - 1.29) / 0.015, 0, 1)[:, None]
    color = (1 - ivory) * (0.26, 0.008, 0.01) + ivory * (0.72, 0.68, 0.56)
    model.add(paint, body, color * (is_outside * np.clip(door / 0.008, 0.1, 1))[:, None])
    model.add(CHROME, skin(brightwork, *bounds, 0.012))
    points, faces, *more = skin(glazing, *bounds, 0.03)
    model.add(GLASS, (points, faces[(windows(*points.T) < 0.012)[faces].any(axis=1)], *more))

    arc = np.linspace(0, np.pi / 2, 8)
    dome, ring = np.column_stack([np.sin(arc), np.cos(arc)]), np.linspace(0, 2 * np.pi, 17)
    lens = sv.Material((0.7, 0.7, 0.7), emission=HALOGEN * energy / 4, roughness=0.2, metallic=0.8)
    tail = sv.Material((0.3, 0.005, 0.005), emission=(energy / 150, 0, 0), roughness=0.15)
    amber, lamps = sv.Material((0.6, 0.2, 0.01), roughness=0.15), []
    for side in (-1, 1):
        for axle in AXLES:
            hub, out = np.array([side * TRACK, TYRE, axle]), side * X
            bulge = (
                np.sign([np.sin(ring), np.cos(ring)]) * np.abs([np.sin(ring), np.cos(ring)]) ** 0.6
            )
            model.add(MATTE, lathe(hub, out, bulge.T * (0.09, 0.07) + (0, TYRE - 0.07)), BLACK)
            model.add(
                paint,
                lathe(hub, out, [(0.093, 0.235), (0.095, 0.2), (0.06, 0.175), (0.06, 0.1)]),
                WHITE,
            )
            model.add(CHROME, lathe(hub, out, dome * (0.055, 0.135) + (0.06, 0)))
        eye = np.array([side * 0.57, 0.69, 1.87])
        model.add(
            CHROME, lathe(eye, Z, [(-0.05, 0.115), (0.05, 0.118), (0.075, 0.108), (0.07, 0.09)])
        )
        model.add(lens, lathe(eye, Z, dome * (0.03, 0.095) + (0.065, 0)))
        model.add(amber, lathe(eye - (0, 0.2, -0.02), Z, dome * (0.035, 0.04)))
        model.add(tail, lathe(eye * (1, 1, -0.97), -Z, dome * (0.1, 0.06)))
        model.add(CHROME, lump(np.array([side * 0.785, 0.72, -0.22]), (0.05, 0.025, 0.16), 0))
        model.add(
            CHROME, lathe(np.array([side * 0.8, 0.98, 0.6]), Z, [(0, 0), *dome * (0.04, 0.06)])
        )
        model.add(
            CHROME,
            lathe(
                np.array([side * 0.7, 0.85, 0.62]), (side, 1.2, 0), [(0, 0.01), (0.15, 0.007)], 8
            ),
        )
        for z in -0.2, -0.95:
            model.add(MATTE, lump(np.array([side * 0.29, 0.75, z]), (0.54, 0.6, 0.16), 0), SAWN)
        lamps += [
            sv.SpotLight(
                eye + 0.11 * Z,
                energy,
                HALOGEN,
                0.04,
                direction=(0, -0.05, 1),
                angle=27,
                inner_angle=4,
            )
        ]
    wheel = np.column_stack([0.012 * np.sin(ring), 0.18 + 0.012 * np.cos(ring)])
    model.add(MATTE, lathe(np.array([0.3, 0.92, 0.35]), (0, 0.5, -1), wheel), WHITE)
    meshes = list(model.meshes(transform))
    meshes[0].lights = lamps
    return meshes


# The place


def standing(scene, x, z, heading, lift=0.0, leans=False):
    """A matrix that puts a model on the ground, turned by so many degrees."""
    ahead = np.array([np.sin(np.radians(heading)), 0, np.cos(np.radians(heading))])
    up = Y
    if leans:
        slope = [
            scene.ground_at(x + a, z + b) - scene.ground_at(x - a, z - b) for a, b in np.eye(2)
        ]
        up = unit(np.array([-slope[0], 2, -slope[1]]))
    right, matrix = unit(np.cross(up, ahead)), np.eye(4)
    matrix[:3] = np.column_stack(
        [right, up, np.cross(right, up), (x, scene.ground_at(x, z) + lift, z)]
    )
    return matrix


def track(scene, line):
    """Two ruts of gravel along a line, laid just over the ground."""
    aside, model = unit(np.gradient(line, axis=0))[:, ::-1] * (1, -1), Model("track")
    taper = np.minimum(np.linspace(12, 0.1, len(line)), 1)[:, None]
    for side in (-1, 1):
        width = taper * (0.25 + 0.04 * noise(2, 2, len(line))[:, :1])
        across = side * TRACK + np.linspace(-1, 1, 5) * width
        x, z = np.moveaxis(line[:, None] + across[..., None] * aside[:, None], -1, 0)
        points = np.dstack([x, scene.ground_at(x, z) + 0.015, z])
        model.add(GRIT, sheet(points, points[..., ::2] / 3), (0.15, 0.11, 0.07))
    return list(model.meshes(np.eye(4)))


def homestead(eye, target, fov, lamps=0.0, **day):
    """The valley with the cabin and the car. Heights are over the ground."""
    scene, t = sv.valley(0, **day), np.linspace(0, 1, 200)[:, None]
    line = np.hstack([(1 - t) ** 2, 2 * t * (1 - t), t**2]) @ TRACK_CURVE
    heading = np.degrees(np.arctan2(*(line[PARKED + 1] - line[PARKED])))
    scene.meshes += cabin(standing(scene, *CABIN, lift=0.85), 0.12 * lamps, "date" in day)
    scene.meshes += car(standing(scene, *line[PARKED], heading, 0.01, leans=True), 1.2 * lamps)
    scene.meshes += track(scene, line)
    position, target = ((x, y + scene.ground_at(x, z), z) for x, y, z in (eye, target))
    scene.camera = sv.Camera(position, target, fov)
    return scene


def at_night():
    scene = homestead((-9, 2.0, 3.5), (-8.4, 3.6, -12), 40, lamps=0.8, hour=19.7)
    scene.environment.haze = scene.environment.haze.replace(mist_distance=500, mist_height=30)
    scene.environment.exposure = 1.35
    return scene


CABIN = -5, -13.5, -42  # Its x and z, and its heading.
TRACK_CURVE, PARKED = np.array([(-24, -40), (-19, -12), (-10, -6.5)]), 170
VIEWS = {
    "cabin-by-day": lambda: homestead((-9, 2.0, 3.5), (-8.2, 3.7, -12), 40, hour=15.6),
    "cabin-at-night": at_night,
    "cabin-under-snow": lambda: homestead(
        (-9, 2.1, 3.5), (-8.2, 3.7, -12), 40, date="2025-02-20", hour=15.0
    ),
    "cabin-in-fog": lambda: homestead(
        (-19, 2, 0), (-8.6, 1.9, -10), 35, lamps=0.5, hour=19.9, weather=sv.Weather(visibility=160)
    ),
    "car": lambda: homestead((-10.9, 1.4, -2.3), (-12.1, 1.5, -9), 37, hour=16.8),
}


def save(image, path):
    """At the best quality that keeps the file under 150 kB."""
    for quality in range(94, 40, -2):
        image.save(path, quality=quality, optimize=True, progressive=True)
        if path.stat().st_size < 150_000:
            break


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", help="some of: " + ", ".join(VIEWS))
    parser.add_argument("--size", default="1200x675")
    options = parser.parse_args()
    size = tuple(map(int, options.size.split("x")))
    options.folder.mkdir(parents=True, exist_ok=True)
    renderer = sv.Renderer(size, antialiasing="none", quality="high", supersample=8)
    for name in options.names or VIEWS:
        save(Image.fromarray(renderer.render(VIEWS[name]()).rgb), options.folder / f"{name}.jpg")
        print(f"wrote {name}.jpg", flush=True)


if __name__ == "__main__":
    main()
