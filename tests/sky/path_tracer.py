"""A brute-force reference for the clear sky: photons traced backwards through a round atmosphere.

It shares the built-in sky's description of the air and nothing of its method. Lengths are in km.
"""

import numpy as np
from render.sky.helpers import unit

RADIUS, TOP, GROUND_ALBEDO = 6372.0, 6462.0, 0.12
RAYLEIGH = np.array([5.0e-3, 10.7e-3, 23.8e-3])
OZONE = np.array([2.25e-3, 1.68e-3, 0.1e-3])
AEROSOL = np.array([0.8, 1.0, 1.33])
AEROSOL_ALBEDO = 0.94
LOBES, NARROW_SHARE = (0.6, 0.9), 0.2
BOUNCES = 10
EDGES = np.linspace(0.0, 1.0, 41) ** 2.5


def dot(a, b):
    return np.sum(a * b, axis=-1)


def henyey_greenstein(cosine, g):
    return (1 - g * g) / (4 * np.pi * (1 + g * g - 2 * g * cosine) ** 1.5)


def turned(direction, cosine, random):
    """Directions at the angle of `cosine` from the given ones, any way round."""
    side = unit(np.cross(direction, random.normal(size=direction.shape)))
    return direction * cosine[:, None] + side * np.sqrt(np.maximum(1 - cosine**2, 0))[:, None]


class Atmosphere:
    """Each photon has one of the three colour channels."""

    def __init__(self, aerosol_depth, photons=1500):
        self.channel = np.repeat(np.arange(3), photons)
        self.aerosol_depth = aerosol_depth

    def media(self, height):
        """Rayleigh scattering, aerosol extinction and all extinction. Photons run across."""
        rayleigh = RAYLEIGH[self.channel] * np.exp(-height / 8.0)
        aerosol = AEROSOL[self.channel] * self.aerosol_depth / 1.2 * np.exp(-height / 1.2)
        ozone = OZONE[self.channel] * np.maximum(1 - np.abs(height - 23.6) / 15, 0)
        return rayleigh, aerosol, rayleigh + aerosol + ozone

    def march(self, point, direction):
        """Distances along each ray, the optical depths to them, and whether it lands."""
        along, squared = dot(point, direction), dot(point, point)
        miss = along**2 - squared + RADIUS**2
        lands = (along < 0) & (miss > 0)
        to_space = np.sqrt(np.maximum(along**2 - squared + TOP**2, 0))
        reach = np.where(lands, -np.sqrt(np.abs(miss)), to_space) - along
        edges = np.where(lands, 1 - EDGES[::-1, None], EDGES[:, None]) * np.maximum(reach, 0)
        middles = (edges[1:] + edges[:-1]) / 2
        height = np.sqrt(squared + middles * (middles + 2 * along)) - RADIUS
        depths = np.cumsum(self.media(height)[2] * np.diff(edges, axis=0), axis=0)
        return edges, np.vstack([0 * reach, depths]), lands

    def sunlight(self, point, sun):
        _, depths, lands = self.march(point, np.asarray(sun))
        return np.exp(-depths[-1]) * ~lands

    def by_channel(self, values):
        return values.reshape(3, -1).mean(axis=1)

    def start(self, height=0.0):
        return np.tile([0.0, RADIUS + height + 1e-6, 0.0], (len(self.channel), 1))

    def transmittance(self, sun, height=0.0):
        return self.by_channel(self.sunlight(self.start(height), sun))

    def radiance(self, view, sun):
        """What is seen from the ground, under a sun whose irradiance in space is 1."""
        random, point = np.random.default_rng(1), self.start()
        count = len(point)
        each, direction = np.arange(count), np.tile(view, (count, 1))
        weight, light = np.ones(count), np.zeros(count)
        for bounce in range(BOUNCES):
            edges, depths, lands = self.march(point, direction)
            # A ray bound for space is made to scatter, and weighted by the chance that it would.
            chance = np.where(lands, 1.0, -np.expm1(-depths[-1]))
            spread = random.random(count) if bounce else (each % (count // 3) + 0.5) / (count // 3)
            depth = -np.log1p(-chance * spread)
            grounded = lands & (depth >= depths[-1])
            step = np.clip(np.sum(depths < depth, axis=0), 1, len(depths) - 1)
            low, high = depths[step - 1, each], depths[step, each]
            share = np.minimum((depth - low) / np.maximum(high - low, 1e-30), 1)
            travel = edges[step - 1, each] * (1 - share) + edges[step, each] * share
            point = point + direction * travel[:, None]
            up, height = unit(point), np.maximum(np.linalg.norm(point, axis=1) - RADIUS, 1e-6)
            point = up * (RADIUS + height)[:, None]

            rayleigh, aerosol, extinction = self.media(height)
            scattering = rayleigh + AEROSOL_ALBEDO * aerosol
            weight = weight * chance * np.where(grounded, GROUND_ALBEDO, scattering / extinction)
            molecular, cosine = rayleigh / scattering, dot(direction, sun)
            wide, narrow = (henyey_greenstein(cosine, g) for g in LOBES)
            phase = molecular * 3 / (16 * np.pi) * (1 + cosine**2)
            phase += (1 - molecular) * (wide + NARROW_SHARE * (narrow - wide))
            phase = np.where(grounded, np.maximum(dot(up, sun), 0) / np.pi, phase)
            light += weight * phase * self.sunlight(point, sun)

            kind, lobe, u = random.random((3, count))
            g = np.where(lobe < NARROW_SHARE, LOBES[1], LOBES[0])
            off_dust = (1 + g * g - ((1 - g * g) / (1 - g + 2 * g * u)) ** 2) / (2 * g)
            off_air = 2 * np.sinh(np.arcsinh(4 * u - 2) / 3)
            cosine = np.where(grounded, np.sqrt(u), np.where(kind < molecular, off_air, off_dust))
            direction = turned(np.where(grounded[:, None], up, direction), cosine, random)
        return self.by_channel(light)
