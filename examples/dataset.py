"""Write a small data set, and turn its first sample into a coloured point cloud.

python dataset.py FOLDER [WIDTH HEIGHT COUNT]
"""

import sys
from pathlib import Path

import numpy as np

import skyvale as sv

folder = Path(sys.argv[1])
width, height, count = map(int, sys.argv[2:] or (640, 480, 20))
sv.save_dataset(
    folder,
    count,
    sv.Dataset((width, height), land="valley", date="summer", weather="fair", pitch=-10),
)

sample = sv.load_sample(folder, 0)
solid = np.isfinite(sample["depth"])
rows, columns = np.nonzero(solid)
rays = np.linalg.inv(sample["intrinsics"]) @ [columns, rows, np.ones_like(rows)]
camera_to_world = np.linalg.inv(sample["world_to_camera"])
points = (camera_to_world[:3, :3] @ (rays * sample["depth"][solid])).T + camera_to_world[:3, 3]
np.savetxt(folder / "points.xyz", np.column_stack([points, sample["rgb"][solid]]), "%g")
