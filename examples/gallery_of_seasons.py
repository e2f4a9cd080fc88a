"""Render one view in four seasons: `python examples/gallery_of_seasons.py docs/gallery`."""

from functools import partial

from galleries import draw_gallery

import skyvale as sv

# Each is a date and an hour. Snow shows its drifts best under a low sun.
DAYS = {
    "spring": ("2025-05-26", None),
    "summer": ("2025-08-01", None),
    "autumn": ("2025-10-14", None),
    "winter": ("2025-02-10", 15.2),
}
VIEWS = {name: partial(sv.valley, 2, date=date, hour=hour) for name, (date, hour) in DAYS.items()}

if __name__ == "__main__":
    draw_gallery(__doc__, VIEWS)
