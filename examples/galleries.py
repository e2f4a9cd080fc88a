"""The command line that the gallery's scripts share."""

import argparse
from pathlib import Path

from PIL import Image

import skyvale as sv


def save_jpeg(image, path):
    image.save(path, quality=80, optimize=True)


def draw_gallery(description, views, times=None, save=save_jpeg):
    """`views` gives each picture's name the function that makes its scene."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", help="some of: " + ", ".join(views))
    parser.add_argument("--size", default="1200x675")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    pixels = tuple(map(int, options.size.split("x")))
    renderer = sv.Renderer(pixels, antialiasing="none", quality="high", supersample=8)
    for name in options.names or views:
        frame = renderer.render(views[name](), (times or {}).get(name, 0.0))
        save(Image.fromarray(frame.rgb), options.folder / f"{name}.jpg")
        print(f"wrote {name}.jpg", flush=True)
