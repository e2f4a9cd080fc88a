"""Compare where the snow of a date lies with a map of it, such as a satellite's.

    python benchmarks/snow_map.py dem.asc snow.tif 2020-05-21 --crs EPSG:32632

The map has 0 for bare ground and 100 for snow, in the elevation file's coordinate system. Other
values, such as clouds, are left out. The land is drawn from far above, and its labels are compared.
"""

import argparse
import math

import numpy as np
import rasterio

import skyvale as sv

BARE, SNOW = 0, 100
ALTITUDE_M = 100_000.0


def seen_from_above(scene, terrain, side):
    """For each pixel, whether it is labelled snow, its height, and its x and y on the map."""
    (x, z), width = terrain.centre, max(terrain.size)
    fov = 2 * math.degrees(math.atan(width / 2 / ALTITUDE_M))
    camera = sv.Camera((x, ALTITUDE_M, z), (x, 0, z), up=(0, 0, -1), fov=fov)
    renderer = sv.Renderer((side, side), outputs=("labels", "depth"))
    frame = renderer.render(scene.replace(camera=camera, trees=None, grass=None))
    tangents = ((np.arange(side) + 0.5) / side - 0.5) * width / ALTITUDE_M
    u, v = np.meshgrid(tangents / terrain.size[0], tangents / terrain.size[1])
    place = terrain.georeference
    shares = np.stack([u, v], axis=-1) * frame.depth[..., None]
    on_map = place.middle + shares @ [place.along_x, place.along_z]
    on_map[(abs(shares) > 0.5).any(-1)] = np.nan
    return frame.labels == sv.label_names().index("snow"), ALTITUDE_M - frame.depth, on_map


def map_values(path, on_map):
    with rasterio.open(path) as file:
        grid, (column, row) = file.read(1), ~file.transform * (on_map[..., 0], on_map[..., 1])
    inside = (column >= 0) & (column < grid.shape[1]) & (row >= 0) & (row < grid.shape[0])
    values = np.full(inside.shape, -1)
    values[inside] = grid[row[inside].astype(int), column[inside].astype(int)]
    return values


def report(name, guess, truth):
    agrees, chance = guess == truth, guess.mean() * truth.mean()
    chance += (1 - guess.mean()) * (1 - truth.mean())
    kappa = (agrees.mean() - chance) / (1 - chance)
    print(f"{name:42} snow {guess.mean():6.1%}  agrees {agrees.mean():6.1%}  kappa {kappa:5.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("elevation", "map", "date"):
        parser.add_argument(name)
    parser.add_argument("--crs", help="That of an elevation file which names none.")
    parser.add_argument("--side", type=int, default=640, help="Pixels across.")
    given = parser.parse_args()
    terrain = sv.Terrain.from_file(given.elevation)
    if given.crs:
        terrain.georeference = terrain.georeference.replace(crs=given.crs)
    scene = sv.landscape(terrain, date=given.date)
    drawn, heights, on_map = seen_from_above(scene, terrain, given.side)
    in_summer = seen_from_above(scene.replace(season=None), terrain, given.side)[0]
    values = map_values(given.map, on_map)
    known = np.isin(values, (BARE, SNOW))
    truth, heights = values[known] == SNOW, heights[known]

    print(f"{known.sum():,} pixels, of which the map has {truth.mean():.1%} under snow")
    report("skyvale on that date", drawn[known], truth)
    report("skyvale without a date", in_summer[known], truth)
    report("snow everywhere", np.ones_like(truth), truth)
    level = scene.season.snow_level
    report(f"snow above the season's level, {level:.0f} m", heights > level, truth)
    levels = np.arange(heights.min(), heights.max(), 10)
    best = max(levels, key=lambda each: np.mean((heights > each) == truth))
    report(f"snow above the best level, {best:.0f} m", heights > best, truth)
    scene.season.snow_level = best
    report("skyvale, told that level", seen_from_above(scene, terrain, given.side)[0][known], truth)


if __name__ == "__main__":
    main()
