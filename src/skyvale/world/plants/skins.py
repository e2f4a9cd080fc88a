"""A species from a user's meshes: textured triangles, which the wind bends like any plant."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from PIL import Image

from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import Array
from skyvale.core.srgb import srgb_to_linear
from skyvale.gpu.wgsl import count_of
from skyvale.scene.mesh import Material, Mesh, TextureMapping, unit
from skyvale.scene.objects import matrices_of
from skyvale.scene.species import placed
from skyvale.scene.textures import as_rgba
from skyvale.world.plants.crown_light import crown_light
from skyvale.world.plants.mips import cut_out_mips
from skyvale.world.plants.parts import KINDS, MODEL, new_parts, packed_bytes

SKIN_SIDE = 1024
MOST_SKINS = 64
_NO_SKIN = count_of(MODEL, "NO_SKIN")
_LEAF_TRANSMISSION = 0.8
_CROWN_SHARE = 0.55  # Of a leaf's normal, that is the direction out of the crown.


class Skinned(NamedTuple):
    """`parts` are in metres. `corners` has each one's uvs, and `skins` each layer's mips."""

    parts: Array
    corners: Array
    skins: list[list[Array]]


def skinned(meshes: tuple[Mesh, ...]) -> Skinned:
    layers: dict[tuple[int, float, float], int] = {}
    skins, columns = list[list[Array]](), []
    for mesh in meshes:
        material, layer, covered = mesh.material, _NO_SKIN, 1.0
        if material.albedo_texture is not None:
            key = id(material.albedo_texture.pixels), material.mask_cutoff, material.alpha
            if key not in layers:
                if len(skins) == MOST_SKINS:
                    raise SkyvaleError(f"a species' model may have up to {MOST_SKINS} textures")
                layers[key] = len(skins)
                skins.append(_skin(material))
            layer = layers[key]
            covered = float((skins[layer][0][..., 3] > 127).mean())
        if len(mesh.faces) and material.alpha >= material.mask_cutoff:  # Or it is a hidden hull.
            columns.append(_triangles(mesh, layer, covered))
    if not columns:
        raise SkyvaleError("a species' model has nothing that shows")
    points, normals, uvs, tints, kinds, leafiness = map(np.concatenate, zip(*columns, strict=True))

    points -= _foot(points.reshape(-1, 3))
    along, across = (points[:, k] - points[:, 0] for k in (1, 2))
    areas = 0.5 * np.linalg.norm(np.cross(along, across), axis=1) * leafiness
    light = crown_light(points.mean(1), areas, points.reshape(-1, 3)).reshape(-1, 3, 4)
    is_leaf = leafiness > 0
    outward = light[..., :3]
    turned = normals * np.where((normals * outward).sum(-1, keepdims=True) < 0, -1, 1)
    of_leaves = unit(turned + (outward - turned) * _CROWN_SHARE)
    light[..., :3] = np.where(is_leaf[:, None, None], of_leaves, normals)

    parts = new_parts(kinds, points[:, 0], along, across, tints)
    parts["light"] = packed_bytes(light.reshape(-1, 4), 127).reshape(-1, 3)
    parts["flex"], parts["phase"] = np.arange(len(parts)), _LEAF_TRANSMISSION * is_leaf
    return Skinned(parts, _corners(uvs), skins)


def _triangles(mesh: Mesh, layer: int, covered: float) -> list[Array]:
    """Of each triangle of each copy: corners, normals, uvs, tint, kind, and share that is leaf."""
    faces, matrices, material = mesh.faces, matrices_of(mesh)[:, :3, :3], mesh.material
    points = placed(mesh, mesh.vertices)[:, faces].reshape(-1, 3, 3)
    if mesh.normals is None:
        flat = np.cross(points[:, 1] - points[:, 0], points[:, 2] - points[:, 0])
        normals = np.repeat(flat[:, None], 3, axis=1)
    else:
        normals = (mesh.normals @ np.linalg.pinv(matrices))[:, faces].reshape(-1, 3, 3)
    uvs = np.zeros((len(faces), 3, 2)) if layer == _NO_SKIN else _uvs(mesh)[faces]
    colors = np.ones((len(faces), 3)) if mesh.colors is None else mesh.colors[faces, :3].mean(1)
    tints = np.clip(colors * material.albedo, 0, 1)
    kinds = np.full(len(points), KINDS["skin"] | layer << 16)
    leafiness = np.full(len(points), covered * (material.mask_cutoff > 0))
    repeated = (np.concatenate([each] * len(matrices)) for each in (uvs, tints))
    return [points, unit(normals), *repeated, kinds, leafiness]


def _uvs(mesh: Mesh) -> Array:
    mapping = mesh.material.albedo_mapping or TextureMapping()
    uvs, matrix = mesh.second_uvs if mapping.uv_set else mesh.uvs, mapping.matrix()
    if uvs is None:
        raise SkyvaleError("a mesh whose material has a texture needs uvs")
    return np.asarray(uvs @ matrix[:, :2].T + matrix[:, 2])


def _foot(points: Array) -> Array:
    """The middle of what touches the ground, a little sunk so that it stands on slopes."""
    low, height = points[:, 1].min(), np.ptp(points[:, 1])
    lowest = points[points[:, 1] <= low + 0.02 * height]
    x, _, z = (lowest.min(0) + lowest.max(0)) / 2
    return np.array([x, low + 0.01 * height, z])


def _corners(uvs: Array) -> Array:
    """The first corner's uv as two floats, and the steps to the other two as halves."""
    steps = (uvs[:, 1:] - uvs[:, :1]).astype(np.float16).reshape(-1, 4)
    return np.hstack([uvs[:, 0].astype(np.float32).view(np.uint32), steps.view(np.uint32)])


def _skin(material: Material) -> list[Array]:
    """Mips of the root of the albedo, with a mask in alpha that is cut at a half."""
    assert material.albedo_texture is not None
    pixels = as_rgba(material.albedo_texture.layers()[0])
    planes = np.moveaxis(pixels, 2, 0).astype(np.float32)
    if pixels.dtype == np.uint8:
        planes /= 255
        planes[:3] = srgb_to_linear(planes[:3])
    mask = (planes[3] * material.alpha >= material.mask_cutoff).astype(np.float32)
    coverage, *colors = (
        np.asarray(Image.fromarray(plane).resize((SKIN_SIDE,) * 2, Image.Resampling.BILINEAR))
        for plane in (mask, *(np.sqrt(planes[:3].clip(0, 1)) * mask))
    )
    mips = cut_out_mips(coverage[None], np.stack(colors)[:, None], count_of(MODEL, "SKIN_MIPS"))
    return [np.moveaxis(mip[[1, 2, 3, 0], 0], 0, -1).copy() for mip in mips]
