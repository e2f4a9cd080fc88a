"""What lamps and meshes add to a frame of the valley: `python benchmarks/lamps.py [NAME ...]`.

Each case prints the median milliseconds of a frame, read back while the next is drawn, and those of
the passes that lamps and meshes add or change.
"""

import argparse
from itertools import pairwise
from statistics import median
from time import perf_counter

import numpy as np

import skyvale as sv

CHROME = sv.Material(roughness=0.0, metallic=1.0)


def places(scene, count, lift):
    """Before the camera, and the first few near it."""
    ahead = np.linspace(6, 6 + 0.2 * count, count) + 2 * np.minimum(np.arange(count), 4)
    x = ahead * np.random.default_rng(0).uniform(-0.5, 0.5, count)
    return np.column_stack([x, scene.ground_at(x, -ahead) + lift, -ahead])


def night(count=0, kind=sv.PointLight, weather=None, **lamp):
    scene = sv.valley(hour=23, weather=weather)
    scene.lights += [kind(place, 0.5, **lamp) for place in places(scene, count, 2.0)]
    return scene


def day(count=0, material=None, moving=False):
    """With balls of 5,000 triangles."""
    scene = sv.valley()
    tilt, turn = np.mgrid[0 : np.pi : 51j, 0 : 2 * np.pi : 51j].reshape(2, -1)
    normals = np.stack([np.sin(tilt) * np.cos(turn), np.cos(tilt), np.sin(tilt) * np.sin(turn)], 1)
    index = np.arange(51 * 51).reshape(51, 51)
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, :-1], index[1:, 1:]
    faces = np.stack([a, b, c, c, b, d], axis=-1).reshape(-1, 3)
    if count:
        instances = np.tile(np.eye(4), (count, 1, 1))
        instances[:, :3, 3] = places(scene, count, 0.5)
        balls = sv.Mesh(normals / 2, faces, material or sv.Material(), normals, instances=instances)
        scene.meshes.append(balls)
    if moving:
        still = scene.meshes[0].transform
        return lambda time: setattr(balls, "transform", still + np.eye(4, k=3) * time) or scene
    return scene


CASES = {
    "night": night,
    "a spot with shadows": lambda: night(1, sv.SpotLight),
    "4 points with shadows": lambda: night(4),
    "500 points": lambda: night(500, shadows=False),
    "500 points of range 8 m": lambda: night(500, shadows=False, range=8.0),
    "fog": lambda: night(weather="fog"),
    "fog and 4 points with shadows": lambda: night(4, weather="fog"),
    "fog and 500 points of range 8 m": lambda: night(500, weather="fog", shadows=False, range=8.0),
    "day": day,
    "200 balls": lambda: day(200),
    "200 moving balls": lambda: day(200, moving=True),
    "a chrome ball": lambda: day(1, CHROME),
    "2 chrome balls": lambda: day(2, CHROME),
}


def measure(renderer, case, frames):
    """The milliseconds of a frame, and those of its passes."""
    scene_at = case if callable(case) else lambda _: case
    ends, waiting = [], None
    for index in range(2 * frames):
        frame, waiting = waiting, renderer.submit(scene_at(index / 60), index / 60)
        if frame:
            frame.wait()
        ends.append(perf_counter())
    passes = renderer.time_passes(scene_at(0.0))
    return 1000 * median(b - a for a, b in pairwise(ends[frames - 1 :])), passes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="some of: " + ", ".join(CASES))
    parser.add_argument("--size", default="1920x1080")
    parser.add_argument("--quality", default="medium")
    parser.add_argument("--frames", type=int, default=90)
    options = parser.parse_args()
    renderer = sv.Renderer(tuple(map(int, options.size.split("x"))), quality=options.quality)
    print(f"{renderer.adapter}, {options.size}, {options.quality}")
    for name in options.names or CASES:
        total, passes = measure(renderer, CASES[name](), options.frames)
        groups = dict.fromkeys(
            ("lighting", "lamp glow", "lamp", "footprint", "contact", "probe"), 0
        )
        for step, milliseconds in passes.items():
            if group := next((each for each in groups if step.startswith(each)), None):
                groups[group] += milliseconds
        listed = ", ".join(f"{group} {spent:.2f}" for group, spent in groups.items() if spent)
        print(
            f"{name}: {total:.2f} ms; all passes {sum(passes.values()):.2f}, {listed}", flush=True
        )


if __name__ == "__main__":
    main()
