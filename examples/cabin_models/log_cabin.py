"""A log cabin. Its floor is at y = 0, and its porch faces +Z."""

import itertools

import numpy as np
from cabin_models.modelling import (
    BLACK,
    BOARD,
    GLASS,
    GREEN,
    GRIT,
    LOG,
    MATTE,
    SAWN,
    STONE,
    WARM,
    WHITE,
    WOOD,
    Model,
    X,
    Y,
    Z,
    block,
    box,
    lathe,
    lump,
    noise,
    random,
    sheet,
    unit,
)

import skyvale as sv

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
