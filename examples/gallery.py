"""Render the gallery into a folder: `python examples/gallery.py docs/gallery`."""

import argparse
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

import skyvale as sv


def stand(scene, x, z, above, bearing, pitch, fov=40.0, lens=None):
    """Put the camera over the ground or the lake, looking `bearing` degrees east of north."""
    eye = np.array([x, max(float(scene.terrain.height_at(x, z)), scene.lake.level) + above, z])
    scene.camera = sv.Camera(eye, eye + sv.direction_from_angles(pitch, bearing), fov, lens=lens)
    return scene


def shore(scene):
    """How far north of the default camera the water begins, as a z."""
    z = np.arange(0.0, -900.0, -1.0)
    return z[np.argmax(scene.terrain.height_at(0 * z, z) < scene.lake.level)]


def other_clouds(scene, cover, cirrus, seed):
    """Another part of the cloud field, with the same gap for the light."""
    gap = scene.environment.sky.material.get_shader_parameter("cloud_gap")
    scene.environment.sky = sv.physical_sky(cover, seed=seed)
    scene.environment.sky.material.set_shader_parameter("cloud_gap", gap)
    scene.environment.sky.material.set_shader_parameter("cirrus", cirrus)
    return scene


def noon_meadow(seed):
    return other_clouds(sv.valley(seed, hour=13.5), 0.27, 0.4, seed=4)


def golden_hour(seed):
    return stand(other_clouds(sv.valley(seed, hour=18.15), 0.2, 0.8, seed=3), 0, 0, 1.7, 0, 4, 44)


def lake_at_dawn(seed):
    scene = other_clouds(sv.valley(seed), 0.1, 1.2, seed=5)
    sv.set_time_of_day(scene, 7.67, "2024-11-15")  # A late sun, from the south-east, on the peaks.
    scene.wind.speed, scene.environment.haze.mist_distance = 0.7, 2600
    scene.environment.haze.mist_height = 16
    return stand(scene, 0, shore(scene) - 6, 1.2, 2, 1, 50)


def inside_the_forest(seed):
    """In the widest gap of a tall stand on level ground, looking almost at the sun."""
    scene = sv.valley(seed, hour=15.0, cloud_cover=0.0)
    trees = scene.trees
    near = (np.hypot(*trees.positions[:, ::2].T) < 900) & (trees.heights > 1.5)
    places, tall = trees.positions[near][:, ::2], trees.heights[near] > 20
    spots = np.mgrid[-800:800:23.0, -800:800:23.0].reshape(2, -1).T
    spots = spots[scene.terrain.cover_at("canopy", *spots.T) > 0.95][::2]
    offsets = places - spots[:, None]
    gaps = np.linalg.norm(offsets, axis=2)
    ahead = np.linalg.norm(offsets - np.array([-9.0, 1.0]), axis=2)
    closed = np.minimum((gaps[:, tall] < 40).sum(axis=1), 110) / 110
    room = np.minimum(gaps.min(axis=1), 5) + np.minimum(ahead[:, ~tall].min(axis=1), 12) / 2
    x, z = spots.T
    slope = abs(scene.terrain.height_at(x - 30, z) - scene.terrain.height_at(x, z)) / 30
    return stand(scene, *spots[np.argmax(room * closed**2 - 20 * slope)], 1.7, -95, 9, 55)


def knee_height(seed):
    return stand(sv.valley(seed), 0, -6, 0.75, 6, 2, 45, sv.Lens(5.6, 5.0))


def from_a_ridge(seed):
    """From over a wooded spur to the south-east, looking past the lake."""
    scene = sv.valley(seed, hour=15.2, cloud_cover=0.14)
    x, z = np.mgrid[1050:1350:8.0, 150:450:8.0].reshape(2, -1)
    top = np.argmax(scene.terrain.height_at(x, z))
    east, south = np.array(scene.lake.centre) - (x[top], z[top])
    return stand(scene, x[top], z[top], 40, np.degrees(np.arctan2(east, -south)) + 9, -7, 46)


def overcast(seed):
    return sv.valley(seed, hour=13.0, cloud_cover=1.0)


def moonlight(seed):
    scene = other_clouds(sv.valley(seed), 0.04, 0.3, seed=5)
    sv.set_time_of_day(scene, 3.0, "2024-08-25")  # Under a waning moon, which hides fewer stars.
    scene.wind.speed = 2.5
    return scene


def flowers(seed):
    return stand(sv.valley(seed), 0, -6, 0.6, 0, -4.5, 22, sv.Lens(2.8, 1.2))


VIEWS = {
    "valley": sv.valley,
    "noon-meadow": noon_meadow,
    "golden-hour": golden_hour,
    "lake-at-dawn": lake_at_dawn,
    "inside-the-forest": inside_the_forest,
    "knee-height": knee_height,
    "from-a-ridge": from_a_ridge,
    "overcast": overcast,
    "moonlight": moonlight,
    "flowers": flowers,
}


def sheet(tiles, columns):
    """Pictures in rows, each with its caption."""
    height, width, _ = next(iter(tiles.values())).shape
    image = Image.new("RGB", (columns * width, -(-len(tiles) // columns) * height))
    for index, (caption, tile) in enumerate(tiles.items()):
        x, y = index % columns * width, index // columns * height
        image.paste(Image.fromarray(tile), (x, y))
        ImageDraw.Draw(image).text((x + 6, y + 4), caption, stroke_width=1, stroke_fill="black")
    return image


def hours_sheet(seed, size):
    renderer = sv.Renderer((max(size[0] // 6, 8), max(size[1] // 6, 8)), supersample=4)
    hours = (2, 4.5, 5.2, 6, 8, 12, 15, 17, 18.2, 18.9, 19.5, 22)
    scenes = {cover: sv.valley(seed, cloud_cover=cover) for cover in (0.0, 0.45, 1.0)}
    tiles = {}
    for half in (hours[:6], hours[6:]):
        for cover, scene in scenes.items():
            for hour in half:
                sv.set_time_of_day(scene, hour)
                tiles[f"hour {hour}, cover {cover}"] = renderer.render(scene).rgb
    return sheet(tiles, 6)


def edges_sheet(seed, size):
    """The nearest tree top and the ridge behind it, enlarged four times."""
    scene, (width, height) = sv.valley(seed), size
    modes = {name: {"antialiasing": name} for name in ("none", "fxaa", "msaa4")}
    modes["supersample=16"] = {"antialiasing": "none", "supersample": 16}
    tiles = {}
    for name, options in modes.items():
        picture = sv.Renderer(size, **options).render(scene).rgb
        crop = picture[height // 7 :][: height // 8, : width // 16]
        tiles[name] = crop.repeat(4, axis=0).repeat(4, axis=1)
    return sheet(tiles, 4)


SHEETS = {"hours": hours_sheet, "edges": edges_sheet}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", help="some of: " + ", ".join([*VIEWS, *SHEETS]))
    parser.add_argument("--size", default="1280x720")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--quality", default="high")
    parser.add_argument("--supersample", type=int, default=8)
    options = parser.parse_args()
    size = tuple(map(int, options.size.split("x")))
    options.folder.mkdir(parents=True, exist_ok=True)
    smoothing = "fxaa" if options.supersample == 1 else "none"
    renderer = sv.Renderer(
        size, antialiasing=smoothing, quality=options.quality, supersample=options.supersample
    )
    for name in options.names or [*VIEWS, *SHEETS]:
        if name in SHEETS:
            image = SHEETS[name](options.seed, size)
        else:
            image = Image.fromarray(renderer.render(VIEWS[name](options.seed)).rgb)
        image.save(options.folder / f"{name}.jpg", quality=82, optimize=True)
        print(f"wrote {name}.jpg", flush=True)


if __name__ == "__main__":
    main()
