"""An entry of `frame.objects`."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from skyvale.core.settings import Array, Vector3
from skyvale.scene.objects import corners_of

Box2 = tuple[int, int, int, int]


@dataclass(frozen=True, eq=False)
class SeenObject:
    """A model, a copy of one, or a mesh, that shows in at least one pixel of a frame.

    Attributes:
        id: Its number in `frame.instances`.
        name: That of its meshes, or None.
        label: The class of its first mesh, as in `frame.label_names`.
        box: Round its pixels, as (left, top, width, height), which is COCO's order.
        pixels: How many it has.
        unhidden_box: The box that it would have in this picture if nothing hid it.
        unhidden_pixels: The pixels that it would have then.
        pose: The 4 × 4 matrix from the model's axes to the world's, without its scale.
        centre: The middle of its 3D box, in the world. The box fits it as it is posed.
        size: Metres of that box along the model's x, y and z.
    """

    id: int
    name: str | None
    label: str
    box: Box2
    pixels: int
    unhidden_box: Box2
    unhidden_pixels: int
    pose: Array
    centre: Vector3
    size: Vector3

    @property
    def visible(self) -> float:
        """The share of `unhidden_pixels` that shows."""
        return self.pixels / self.unhidden_pixels

    @property
    def corners(self) -> Array:
        """8 × 3: its 3D box in the world. Corner 4x + 2y + z is high where a digit is 1."""
        half = np.array(self.size) / 2
        return np.asarray(corners_of(-half, half) @ self.pose[:3, :3].T + self.centre)
