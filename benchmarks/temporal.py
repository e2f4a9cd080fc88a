"""Temporal anti-aliasing beside FXAA, in a slow pan over the valley: its PSNR, and its time."""

import argparse
import time

import numpy as np

import skyvale as sv

DEGREES_A_SECOND = 3.0
FPS = 60.0


def pan(scene: sv.Scene, seconds: float) -> None:
    ahead = sv.direction_from_angles(5.0, DEGREES_A_SECOND * seconds)
    scene.camera.target = np.add(scene.camera.position, ahead)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, nargs=2, default=(960, 540))
    parser.add_argument("--frames", type=int, default=36)
    parser.add_argument("--winds", type=float, nargs="+", default=(0.0, 6.0), help="m/s")
    arguments = parser.parse_args()
    size, count, scene = arguments.size, arguments.frames, sv.valley(0)
    for scene.wind.speed in arguments.winds:
        pan(scene, end := (count - 1) / FPS)
        truth = sv.Renderer(size, antialiasing="none", supersample=32).render(scene, end).rgb
        for mode in ("fxaa", "temporal"):
            for scale in (1.0, 0.5):
                renderer, times = sv.Renderer(size, antialiasing=mode, render_scale=scale), []
                for frame in renderer.frames(scene, count, FPS, pan):
                    times.append(time.perf_counter())
                    picture = frame.rgb
                psnr = 10 * np.log10(255**2 / np.mean((picture.astype(float) - truth) ** 2))
                each = 1000 * np.median(np.diff(times))
                print(f"wind {scene.wind.speed:g}, {mode} at {scale}: {psnr:.1f} dB, {each:.1f} ms")


if __name__ == "__main__":
    main()
