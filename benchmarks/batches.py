"""Views and rays a second, in wood and meadow: `python benchmarks/batches.py`.

The cameras stand 1.7 m over the square kilometre of the hills that is nearest to half wooded, and
walk on between batches. Colour and depth are read back. On a software driver use `--small`.
"""

import argparse
import re
from time import perf_counter, process_time

import numpy as np

import skyvale as sv
from skyvale.gpu.timers import timers_for

SIDE_M, PLOT_M, TALL_M = 1000, 25, 8
BATCHES = {(64, 64): 1024, (128, 128): 1024, (256, 256): 256, (640, 480): 64}


def wooded_plots(scene):
    """The edges of square plots, and whether each holds a tall tree."""
    x, _, z = scene.trees.positions[scene.trees.heights > TALL_M].T
    edges = np.arange(-3000, 3001, PLOT_M)
    return edges, np.histogram2d(x, z, (edges, edges))[0] > 0


def places(scene, count, in_wood=False):
    edges, wooded = wooded_plots(scene)
    across = SIDE_M // PLOT_M
    squares = wooded.reshape(-1, across, len(wooded) // across, across).swapaxes(1, 2)
    square = np.unravel_index(abs(squares.mean((2, 3)) - 0.5).argmin(), squares.shape[:2])
    rng = np.random.default_rng(0)
    plots = rng.choice(np.argwhere(squares[square] | (not in_wood)), count)
    return edges[0] + SIDE_M * np.array(square) + PLOT_M * (plots + rng.random((count, 2)))


def walkers(scene, count, time, in_wood=False):
    angles = np.random.default_rng(1).uniform(0, 2 * np.pi, count) + 0.2 * time
    ways = np.stack([np.cos(angles), np.full(count, -0.1), np.sin(angles)], axis=1)
    x, z = (places(scene, count, in_wood) + 1.5 * time * ways[:, ::2]).T
    eyes = np.stack([x, scene.terrain.height_at(x, z) + 1.7, z], axis=1)
    return [sv.Camera(eye, eye + way, 90.0) for eye, way in zip(eyes, ways, strict=True)]


def seconds(work, steps, clock=perf_counter):
    """The median, after two steps that warm up."""
    times = []
    for step in range(steps + 2):
        began = clock()
        work(step)
        times.append(clock() - began)
    return float(np.median(times[2:]))


def batch_seconds(scene, size, count, steps, clock=perf_counter, **options):
    cameras = [walkers(scene, count, step / 30) for step in range(steps + 2)]
    with sv.Renderer(size, outputs=["depth"], **options) as renderer:

        def draw(step):
            views = renderer.render_views(scene, cameras[step], step / 30)
            return views.rgb, views.depth

        return seconds(draw, steps, clock)


def single_seconds(scene, size, count, clock=perf_counter, **options):
    """For one view, in the mean over `count` cameras, each of which has been drawn just before."""
    with sv.Renderer(size, outputs=["depth"], **options) as renderer:
        times = []
        for camera in walkers(scene, count, 0.0):
            seen = scene.replace(camera=camera)
            times.append(seconds(lambda step, s=seen: renderer.render(s, step / 30).rgb, 2, clock))
    return np.mean(times)


def scan_rays(scene, count):
    """Those of `count` OS1-128 units among trees, with an origin for each ray."""
    directions = sv.Lidar.preset("OS1-128").directions().reshape(-1, 3)[:, [1, 2, 0]]
    eyes = np.array([camera.position for camera in walkers(scene, count, 0.0, True)], np.float32)
    return np.repeat(eyes, len(directions), axis=0), np.tile(directions, (count, 1))


def ray_seconds(scene, origins, directions, steps, reach):
    with sv.Renderer((64, 64)) as renderer:
        return seconds(
            lambda step: renderer.cast_rays(
                scene, origins, directions, step / 30, max_distance=reach
            ),
            steps,
        )


def visibility_milliseconds(scene, size, count):
    """To find what each pixel shows, without light or grass: rasterised in stacks, and by rays."""
    scene, cameras = scene.replace(grass=None), walkers(scene, count, 0.0)
    with sv.Renderer(size, outputs=["depth"]) as renderer:
        rays = np.array([renderer.pixel_rays(camera) for camera in cameras], np.float32)
        origins, directions = (rays[:, k].reshape(-1, 3) for k in (0, 1))
        totals = []
        for work in (
            lambda: renderer.render_views(scene, cameras),
            lambda: renderer.cast_rays(scene, origins, directions),
        ):
            work(), work()
            commands = renderer._keeper.pipeline.commands
            commands.timers = timers_for(commands)
            work()
            steps, commands.timers = commands.timers.collect(), None
            finding = re.compile(r"(?!shadow).*(trace|met|raster|culling|undergrowth|visibility)")
            totals.append(sum(time for name, time in steps.items() if finding.fullmatch(name)))
    return totals


def small(scene, quality):
    batch = batch_seconds(scene, (64, 64), 16, 5, process_time, quality=quality)
    single = single_seconds(scene, (256, 256), 16, process_time, quality=quality)
    print(f"16 views of 64²: {batch:.3f} CPU s; one of 256²: {single:.3f}; {batch / single:.2f}×")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="16 views of 64² against one of 256²")
    parser.add_argument("--quality", default="medium")
    options = parser.parse_args()
    scene = sv.landscape("hills", seed=0)
    if options.small:
        small(scene, options.quality)
        return
    for size, count in BATCHES.items():
        batch = count / batch_seconds(scene, size, count, 8, quality=options.quality)
        single = 1 / single_seconds(scene, size, 16, quality=options.quality)
        print(f"{count} views of {size}: {batch:,.0f} a second; singly {single:,.0f}")
    origins, directions = scan_rays(scene, 32)
    rate = len(origins) / ray_seconds(scene, origins, directions, 5, 120.0)
    print(f"{len(origins):,} rays of 120 m: {rate / 1e6:.1f} million a second")
    rasterised, cast = visibility_milliseconds(scene, (128, 128), 128)
    print(f"visibility of 128 views of 128²: rasterised {rasterised:.1f} ms, cast {cast:.1f} ms")


if __name__ == "__main__":
    main()
