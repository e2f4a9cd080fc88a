"""What rays have met, and the points that a LiDAR makes of that."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from skyvale.core.files import FileName
from skyvale.core.settings import Array
from skyvale.formats.points import save_points
from skyvale.scene.lidar import Lidar


@dataclass(frozen=True, eq=False, repr=False)
class Hits:
    """What each of N rays met first.

    Attributes:
        distance: N float32: metres from the ray's origin, and infinite for a miss.
        normal: N × 3 float32: shading normals in the world, and zero for a miss.
        labels: N uint8: indices into `label_names`. A miss is "sky".
        instances: N uint32: the numbers of `Frame.instances`.
        label_names: As `Frame.label_names`.
    """

    distance: Array
    normal: Array
    labels: Array
    instances: Array
    label_names: tuple[str, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Scan:
    """One turn of a `Lidar`: the N beams that came back, in the order that they were fired.

    Attributes:
        points: N × 3 float32: metres from the unit, with x ahead, y to the left and z up.
        range: N float32: metres along each beam.
        intensity: N float32: the share that came back, where a white wall that faces it gives 1.
        labels: N uint8: indices into `label_names`.
        instances: N uint32: the numbers of `Frame.instances`.
        ring: N uint16: which of the unit's `elevations` each beam has.
        column: N uint16: at which step of the turn it was fired.
        label_names: As `Frame.label_names`.
        lidar: A copy of the unit.
        time: The seconds that it was scanned at.
    """

    points: Array
    range: Array
    intensity: Array
    labels: Array
    instances: Array
    ring: Array
    column: Array
    label_names: tuple[str, ...]
    lidar: Lidar
    time: float

    def __len__(self) -> int:
        return len(self.points)

    @property
    def world_points(self) -> Array:
        """N × 3 float64: the points in the world."""
        return np.asarray(self.points @ self.lidar.axes() + self.lidar.position)

    def save(self, path: FileName) -> None:
        """Write .ply with every column, or KITTI's .bin, which has the points and intensities."""
        more = {"label": self.labels, "instance": self.instances, "ring": self.ring}
        save_points(path, self.points, self.intensity, {"range": self.range, **more})


def scan_of(lidar: Lidar, hits: Hits, reflectance: Array, time: float) -> Scan:
    """`hits` and `reflectance` are those of `lidar.directions()`, in its order."""
    distance = hits.distance
    if lidar.noise:
        random = np.random.default_rng([lidar.seed, np.float64(time).view(np.uint64).item()])
        distance = distance + lidar.noise * random.standard_normal(len(distance), np.float32)
    # The echo of a wide surface falls with the square of its distance.
    is_heard = reflectance >= lidar.faintest * (hits.distance / lidar.max_range) ** 2
    kept = np.flatnonzero(is_heard & (distance >= lidar.min_range) & (distance <= lidar.max_range))
    column, ring = np.array(np.divmod(kept, len(lidar.elevations)), np.uint16)
    points = lidar.directions().reshape(-1, 3).take(kept, axis=0) * distance[kept, None]
    found = distance[kept], reflectance[kept], hits.labels[kept], hits.instances[kept]
    return Scan(points, *found, ring, column, hits.label_names, lidar.replace(), time)
