"""Render one view in four seasons: `python examples/gallery_of_seasons.py docs/gallery`."""

import argparse
from pathlib import Path

from PIL import Image

import skyvale as sv

# Each is a date and an hour. Snow shows its drifts best under a low sun.
DAYS = {
    "spring": ("2025-05-26", None),
    "summer": ("2025-08-01", None),
    "autumn": ("2025-10-14", None),
    "winter": ("2025-02-10", 15.2),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--size", default="1120x630")
    options = parser.parse_args()
    size = tuple(map(int, options.size.split("x")))
    options.folder.mkdir(parents=True, exist_ok=True)
    renderer = sv.Renderer(size, antialiasing="none", quality="high", supersample=8)
    for name, (date, hour) in DAYS.items():
        image = Image.fromarray(renderer.render(sv.valley(2, date=date, hour=hour)).rgb)
        image.save(options.folder / f"{name}.jpg", quality=69, optimize=True)
        print(f"wrote {name}.jpg", flush=True)


if __name__ == "__main__":
    main()
