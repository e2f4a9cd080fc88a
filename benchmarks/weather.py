"""What each weather adds to a frame: `python benchmarks/weather.py [LAND ...]`.

It prints the milliseconds of a frame from `Renderer.frames`, those of the adapter's passes alone
and how many more they are than with no weather, and the passes that gained the most.
"""

import argparse
from collections import Counter
from statistics import median
from time import perf_counter

import skyvale as sv
from skyvale.scene.weather import WEATHER_NAMES

WORST = sv.Weather(rain=200, snow=20, lightning=60)


def measure(renderer, scene, frames):
    for _ in range(2):  # The first run compiles, and warms the adapter up.
        began = perf_counter()
        for _ in renderer.frames(scene, frames):
            pass
    whole = 1000 * (perf_counter() - began) / frames
    timed = [renderer.time_passes(scene, 0.37 * each) for each in range(1 + frames // 6)]
    names = {name for each in timed for name in each}
    return whole, Counter({name: median(each.get(name, 0) for each in timed) for name in names})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lands", nargs="*", default=["valley", "coast"])
    parser.add_argument("--size", default="1920x1080")
    parser.add_argument("--frames", type=int, default=90)
    options = parser.parse_args()
    with sv.Renderer(tuple(map(int, options.size.split("x")))) as renderer:
        for land in options.lands:
            fair = None
            for weather in None, *WEATHER_NAMES, WORST:
                scene = sv.landscape(land, weather=weather)
                whole, passes = measure(renderer, scene, options.frames)
                fair = fair or passes
                most = ", ".join(f"{name} {ms:.2f}" for name, ms in (passes - fair).most_common(7))
                title = "worst" if weather is WORST else weather or "none"
                print(
                    f"{land:8} {title:9} {whole:.2f} ms; "
                    f"passes {passes.total():.2f} ms, {passes.total() - fair.total():+.2f}: {most}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
