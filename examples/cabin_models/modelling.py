"""The textures, shapes and materials that the cabin and the car are made of."""

import functools
import itertools

import numpy as np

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
