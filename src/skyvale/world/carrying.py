"""Where the ground, a route and a model put what they carry."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np

from skyvale.core.settings import Array, with_arrays
from skyvale.scene.light import PointLight
from skyvale.scene.mesh import Mesh, unit
from skyvale.scene.objects import instances_of, moved_lamp
from skyvale.scene.scene import Scene, refuse_strangers

# Where a footprint of 1 × 1 feels the ground: across and ahead.
_FEET = np.array([(x, z) for x in (-0.5, 0.0, 0.5) for z in (-0.5, 0.0, 0.5)])
_LEAST_FOOTPRINT_M = 0.01


def standing(
    scene: Scene, places: Array, headings: Array, footprints: Array, upright: bool | Array
) -> Array:
    """N matrices that stand models on the ground at N × 2 `places`, with no foot in the air.

    `headings` are radians about Y, and `footprints` their widths and lengths. One that is not
    `upright` leans as the plane that best fits the ground under it.
    """
    level = np.zeros_like(headings)
    ahead = np.column_stack([np.sin(headings), level, np.cos(headings)])
    across = np.column_stack([np.cos(headings), level, -np.sin(headings)])
    sizes = np.broadcast_to(np.maximum(footprints, _LEAST_FOOTPRINT_M), places.shape)
    feet = _FEET * sizes[:, None]
    spots = places[:, None] + feet @ np.stack([across[:, ::2], ahead[:, ::2]], axis=1)
    heights = scene.ground_at(spots[..., 0], spots[..., 1])
    slopes = (heights @ _FEET) / (_FEET**2).sum(axis=0) / sizes * np.logical_not(upright)
    across[:, 1], ahead[:, 1] = slopes.T
    ahead, up = unit(ahead), unit(np.cross(ahead, across))
    lowest = (heights - np.einsum("nij,nj->ni", feet, slopes)).min(axis=1)
    matrices = np.tile(np.eye(4), (len(places), 1, 1))
    origins = np.column_stack([places[:, 0], lowest, places[:, 1]])
    matrices[:, :3] = np.stack([np.cross(up, ahead), up, ahead, origins], axis=2)
    return matrices


def carriages(scene: Scene, time: float, meshes: Iterable[Mesh]) -> dict[int, Array]:
    """The matrix of each of these meshes' routes at `time`, by the route's id."""
    routes = {id(mesh.route): mesh.route for mesh in meshes if mesh.route}
    if not routes:
        return {}
    footprints = np.array([route.footprint for route in routes.values()])
    axles = np.outer(footprints[:, 1].clip(_LEAST_FOOTPRINT_M), (-0.5, 0.0, 0.5))
    places = [route.places(time, own) for route, own in zip(routes.values(), axles, strict=True)]
    rear, middle, front = np.swapaxes(places, 0, 1)
    upright = np.array([[route.upright] for route in routes.values()])
    matrices = standing(scene, middle, np.arctan2(*(front - rear).T), footprints, upright)
    return dict(zip(routes, matrices, strict=True))


def carried(scene: Scene, time: float) -> Scene:
    """The scene with its meshes where their routes have them, and their lamps among its lights."""
    try:
        carriers = [n for n, mesh in enumerate(scene.meshes) if mesh.route or mesh.lights]
    except AttributeError:
        refuse_strangers("meshes", scene.meshes, Mesh)
        raise
    if not carriers:
        return scene
    still, carry = scene.replace(), carriages(scene, time, scene.meshes)
    meshes, lights = list(scene.meshes), list(scene.lights)
    for index in carriers:
        mesh = meshes[index]
        transform = carry[id(mesh.route)] @ mesh.transform if mesh.route else mesh.transform
        lights += _lamps(mesh, transform)
        moved = meshes[index] = with_arrays(mesh, transform=transform)
        moved.assign_checked("route", None)
        moved.assign_checked("lights", ())
        moved._uncarried = mesh, transform
    still.assign_checked("meshes", meshes)
    still.assign_checked("lights", lights)
    return still


def uncarried(mesh: Mesh) -> Mesh:
    """The mesh that `carried` made this one of, or else itself."""
    original, transform = vars(mesh).get("_uncarried", (mesh, None))
    return original if transform is mesh.transform else mesh


def _lamps(mesh: Mesh, transform: Array) -> Iterator[PointLight]:
    copies = instances_of(mesh)[:: mesh.repeats]
    for matrix in transform @ copies if mesh.lights else ():
        for lamp in mesh.lights:
            yield moved_lamp(lamp, matrix)
