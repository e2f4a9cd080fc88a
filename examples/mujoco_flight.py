"""Flies a MuJoCo body through a wood, and writes what it sees to flight.png. It needs `mujoco`.

MuJoCo has the stems and boulders, so the body can hit them. It steers by a fan of rays.
"""

import mujoco
import numpy as np

import skyvale as sv

SECONDS, RATE = 16, 10  # The pilot looks ten times a second.
SPEED, HEIGHT, SIGHT = 2.5, 2.0, 6.0  # Metres a second, and metres.
MASS, GRAVITY = 1.0, 9.81


def physics(shapes, start):
    """MuJoCo is given skyvale's axes, in which y is up."""
    spec = mujoco.MjSpec()
    spec.option.gravity = 0, -GRAVITY, 0
    kinds, world = mujoco.mjtGeom, spec.worldbody
    for ends, radius in zip(shapes.capsule_ends, shapes.capsule_radii, strict=True):
        world.add_geom(type=kinds.mjGEOM_CAPSULE, fromto=ends.ravel(), size=(radius, 0, 0))
    boulders = shapes.ellipsoid_centres, shapes.ellipsoid_axes, shapes.ellipsoid_radii
    for centre, axes, radii in zip(*boulders, strict=True):
        turn = np.zeros(4)
        mujoco.mju_mat2Quat(turn, axes.ravel())
        world.add_geom(type=kinds.mjGEOM_ELLIPSOID, pos=centre, quat=turn, size=radii)
    body = world.add_body(pos=start)
    body.add_freejoint()
    body.add_geom(size=(0.25, 0, 0), mass=MASS)
    model = spec.compile()
    return model, mujoco.MjData(model)


def clearest_way(renderer, scene, place, time):
    """Of the level ways within 70° of north, the freest for the width of the body."""
    angles = np.radians(np.linspace(-70, 70, 57))
    ways = np.c_[np.sin(angles), 0 * angles, -np.cos(angles)]
    free = np.minimum(renderer.cast_rays(scene, place, ways, time).distance, SIGHT)
    narrowest = np.lib.stride_tricks.sliding_window_view(np.pad(free, 5), 11).min(axis=1)
    return ways[np.argmax(narrowest + 2 * np.cos(angles))]


def main():
    x, z = np.random.default_rng(3).uniform((-30, -70), (30, -3), (150, 2)).T
    scene = sv.landscape(sv.Terrain(np.zeros((65, 65)), size=400))
    scene.trees = sv.Trees(np.c_[x, 0 * x, z], ["pine", "birch", "boulder"] * 50, undergrowth=1.0)
    renderer = sv.Renderer((320, 200))
    model, data = physics(renderer.collision_shapes(scene, (0, -35), 50), (0, HEIGHT, 0))

    cameras, touches = [], 0
    for look in range(SECONDS * RATE):
        place = data.qpos[:3].copy()
        way = clearest_way(renderer, scene, place, data.time)
        wanted = SPEED * way + (0, scene.ground_at(*place[::2]) + HEIGHT - place[1], 0)
        for _ in range(round(1 / RATE / model.opt.timestep)):
            data.xfrc_applied[1, :3] = MASS * (4 * (wanted - data.qvel[:3]) + (0, GRAVITY, 0))
            mujoco.mj_step(model, data)
            touches += data.ncon > 0
        if look % (2 * RATE) == 0:
            cameras.append(sv.Camera(place, place + way, 70))

    views = renderer.render_views(scene, cameras, data.time)
    sv.save_image("flight.png", np.vstack([np.hstack(row) for row in np.split(views.rgb, 2)]))
    print(f"It flew {-data.qpos[2]:.0f} m north, and touched something in {touches} steps.")


if __name__ == "__main__":
    main()
