"""Render the gallery's lands into a folder: `python examples/gallery_of_lands.py docs/gallery`."""

import argparse
from pathlib import Path

from PIL import Image

import skyvale as sv

# Each is the default view of `sv.landscape(land, seed, biome=biome)`.
VIEWS = {
    "mountains-0": ("mountains", 0, None),
    "mountains-5": ("mountains", 5, None),
    "hills-4": ("hills", 4, None),
    "hills-5": ("hills", 5, None),
    "plains-1": ("plains", 1, None),
    "plains-10": ("plains", 10, None),
    "coast-1": ("coast", 1, None),
    "coast-7": ("coast", 7, None),
    "dunes-7": ("dunes", 7, None),
    "dunes-8": ("dunes", 8, None),
    "canyon-0": ("canyon", 0, None),
    "canyon-10": ("canyon", 10, None),
    "boreal": ("hills", 1, "boreal"),
    "tropical": ("coast", 4, "tropical"),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", help="some of: " + ", ".join(VIEWS))
    parser.add_argument("--size", default="1600x900")
    options = parser.parse_args()
    size = tuple(map(int, options.size.split("x")))
    options.folder.mkdir(parents=True, exist_ok=True)
    renderer = sv.Renderer(size, antialiasing="none", quality="high", supersample=8)
    for name in options.names or VIEWS:
        land, seed, biome = VIEWS[name]
        image = Image.fromarray(renderer.render(sv.landscape(land, seed, biome=biome)).rgb)
        image.save(options.folder / f"{name}.jpg", quality=85, optimize=True)
        print(f"wrote {name}.jpg", flush=True)


if __name__ == "__main__":
    main()
