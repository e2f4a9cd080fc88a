"""Cameras of every kind, and where OpenCV says that they show a point."""

import cv2
import numpy as np

import skyvale as sv

SIZE = 120, 90
POSE = np.eye(4)
POSE[:3, :3], POSE[:3, 3] = cv2.Rodrigues(np.array([2.9, 0.5, -0.4]))[0], (0.4, 1.5, -0.3)
K = np.array([[84.0, 0, 62.3], [0, 78.0, 41.9], [0, 0, 1]])
WIDE_K = np.array([[30.0, 0, 58.7], [0, 29.0, 45.4], [0, 0, 1]])
RATIONAL = 0.5, 0.03, 0.002, -0.001, 0.01, 0.7, -0.05, 0.02, 0.002, -0.001, 0.001, 0.0005
LENSES = {
    "ideal": (K * [[78 / 84], [1], [1]], None, "pinhole"),
    "oblong pixels": (K, None, "pinhole"),
    "barrel": (K, (-0.28, 0.07, 0.002, -0.003, 0.001), "pinhole"),
    "rational": (K, RATIONAL, "pinhole"),
    "fisheye": (WIDE_K, (0.02, -0.006, 0.001, -0.0001), "fisheye"),
}
CAMERAS = {name: sv.Camera.from_opencv(k, POSE, SIZE, *rest) for name, (k, *rest) in LENSES.items()}
for projection in ("equirectangular", "orthographic"):
    CAMERAS[projection] = CAMERAS["ideal"].replace(projection=projection, extent=4.0)


def projected(name, points, pose=POSE):
    """The pixels of points in the world, with (0, 0) in the middle of the first."""
    x, y, z = (seen := points @ pose[:3, :3].T + pose[:3, 3]).T
    middle, nothing = (np.array(SIZE) - 1) / 2, np.zeros(3)
    if name == "orthographic":
        return middle + seen[:, :2] * SIZE[1] / 4.0
    if name == "equirectangular":
        turns = np.arctan2(x, z) / (2 * np.pi), np.arctan2(y, np.hypot(x, z)) / np.pi
        return middle + np.transpose(turns) * SIZE
    k, distortion, model = LENSES[name]
    distortion = np.array(distortion or (0.0,) * 4)
    if model == "pinhole":
        return cv2.projectPoints(seen, nothing, nothing, k, distortion)[0][:, 0]
    ahead = cv2.fisheye.projectPoints(seen[:, None], nothing, nothing, k, distortion)[0][:, 0]
    # OpenCV's code folds back at 90° from the axis. Its formula goes on.
    angle = np.arctan2(np.hypot(x, y), z)
    radius = angle * np.polyval([*distortion[::-1], 1], angle**2)
    behind = k[:2, 2] + np.diag(k)[:2] * seen[:, :2] * (radius / np.hypot(x, y))[:, None]
    return np.where(z[:, None] > 0.01, ahead, behind)


def pixel_centres():
    return np.indices(SIZE).T.astype(float)
