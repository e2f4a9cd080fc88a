"""A car. It stands on y = 0, and faces +Z."""

import numpy as np
from cabin_models.modelling import (
    BLACK,
    CHROME,
    GLASS,
    HALOGEN,
    MATTE,
    SAWN,
    WHITE,
    Model,
    X,
    Z,
    blend,
    carve,
    lathe,
    lump,
    rounded,
    skin,
)

import skyvale as sv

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
