"""A model's lamps (KHR_lights_punctual)."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from skyvale.core.settings import Array
from skyvale.formats.gltf.container import Container
from skyvale.formats.gltf.nodes import Nodes
from skyvale.scene.light import PointLight, SpotLight
from skyvale.scene.objects import moved_lamp

LIGHTS = "KHR_lights_punctual"


def lamps_of(
    container: Container, nodes: Nodes, carrier: Array, undrawn: dict[str, None]
) -> Iterator[PointLight]:
    """In the space of a mesh that the matrix `carrier` places in the model.

    As in Khronos's viewer, π candelas make a white surface 1.0 from a metre away, and lamps cast no
    shadows: most sit inside a bulb or a shade.
    """
    for index, node in nodes.shown.items():
        if (own := node.get("extensions", {}).get(LIGHTS)) is None:
            continue
        given = container.tree["extensions"][LIGHTS]["lights"][own["light"]]
        if given["type"] == "directional":
            undrawn["directional lights (the scene has its own)"] = None
            continue
        lamp = SpotLight() if given["type"] == "spot" else PointLight()
        lamp.energy, lamp.color = given.get("intensity", 1) / math.pi, given.get("color", (1, 1, 1))
        lamp.range, lamp.shadows = given.get("range") or None, False
        if isinstance(lamp, SpotLight):
            cone, lamp.direction = given.get("spot", {}), (0.0, 0.0, -1.0)
            lamp.angle = min(math.degrees(cone.get("outerConeAngle", math.pi / 4)), 90.0)
            lamp.inner_angle = min(math.degrees(cone.get("innerConeAngle", 0.0)), lamp.angle)
        yield moved_lamp(lamp, np.linalg.pinv(carrier) @ nodes.matrices[index])
