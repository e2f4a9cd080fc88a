"""What a season adds to a frame: `python benchmarks/seasons.py`."""

import argparse
from time import perf_counter

import skyvale as sv

SCENES = {
    "valley": ("valley", None, ("2025-10-12", "2025-02-10")),
    "temperate hills": ("hills", "temperate", ("2025-10-22", "2025-01-15")),
}


def milliseconds(renderer, scene, count, move=None):
    for _ in renderer.frames(scene, count // 3 + 1, 30, move):
        pass
    began = perf_counter()
    for _ in renderer.frames(scene, count, 30, move):
        pass
    return 1000 * (perf_counter() - began) / count


def a_day_a_frame(scene, time):
    scene.season = sv.season_on(scene, 270 + 30 * time % 240)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", default="1920x1080")
    parser.add_argument("--frames", type=int, default=270)
    given = parser.parse_args()
    renderer = sv.Renderer(tuple(map(int, given.size.split("x"))))
    for name, (land, biome, dates) in SCENES.items():
        scene = sv.landscape(land, biome=biome)
        print(f"{name}, summer: {milliseconds(renderer, scene, given.frames):.2f} ms")
        for date in dates:  # Under the same sun.
            scene.season = sv.season_on(scene, date)
            print(f"{name}, {date}: {milliseconds(renderer, scene, given.frames):.2f} ms")
        passing = milliseconds(renderer, scene, given.frames, a_day_a_frame)
        print(f"{name}, a new day in each frame: {passing:.2f} ms")


if __name__ == "__main__":
    main()
