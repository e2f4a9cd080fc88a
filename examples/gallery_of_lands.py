"""Render the gallery's lands into a folder: `python examples/gallery_of_lands.py docs/gallery`."""

from functools import partial

from galleries import draw_gallery

import skyvale as sv

# Each is the default view of `sv.landscape(land, seed, biome=biome)`.
LANDS = {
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
VIEWS = {
    name: partial(sv.landscape, land, seed, biome=biome)
    for name, (land, seed, biome) in LANDS.items()
}

if __name__ == "__main__":
    draw_gallery(__doc__, VIEWS)
