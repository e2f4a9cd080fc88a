"""OBJ, PLY and STL files, which trimesh reads once they are checked and tidied."""

from __future__ import annotations

import io
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.core.files import refuse_lfs_pointer, suffix_of
from skyvale.formats.gltf.container import refuse_past
from skyvale.formats.gltf.materials import MAX_TEXELS, texture_of
from skyvale.formats.gltf.plain.obj import Picture, read_mtl, read_obj
from skyvale.formats.gltf.plain.parts import Part
from skyvale.formats.gltf.plain.ply import read_ply
from skyvale.formats.gltf.plain.stl import read_stl
from skyvale.formats.images.reading import image_bytes, open_image
from skyvale.formats.project import Project
from skyvale.scene.mesh import Material, Mesh
from skyvale.scene.textures import Texture

PLAIN_SUFFIXES = (".obj", ".ply", ".stl")
MAX_PLAIN_BYTES = 256 << 20  # With the files that it names. Parsing takes many times as much.
_USUAL_ROUGHNESS = 0.6
_IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".tga", ".bmp")
_MOST_NAMES = 16  # On one `mtllib` line.


class PlainFile:
    """Its `meshes`, and the `files` and `texels` that they came from."""

    def __init__(self, path: Path, project: Project, undrawn: dict[str, None]) -> None:
        self._path, self._project, self._undrawn = path, project, undrawn
        self.files: dict[Path, None] = {}
        self.texels, self._bytes = 0, 0
        self._textures: dict[Path, tuple[Texture, bool]] = {}
        self._materials: dict[str | None, tuple[dict[str, Any], Path]] = {}
        data = self._read(path)
        if suffix_of(path) == ".obj":
            parts, libraries = read_obj(data, path)
            self._read_libraries(libraries, {part.material for part in parts})
        else:
            parts = read_ply(data, path) if suffix_of(path) == ".ply" else read_stl(data, path)
            for name in filter(None, (part.material for part in parts)):
                self._materials[name] = {"map_kd": Picture(name)}, path
        self.meshes = [self._mesh(part) for part in parts]

    def _read(self, path: Path) -> bytes:
        self.files[path], self._bytes = None, self._bytes + path.stat().st_size
        if self._bytes > MAX_PLAIN_BYTES:
            raise ValueError(f"its files are larger than the limit of {MAX_PLAIN_BYTES >> 20} MiB")
        data = path.read_bytes()
        refuse_lfs_pointer(data[:24])
        return data

    def _find(self, name: str, source: Path, suffixes: tuple[str, ...]) -> Path | None:
        """Programs write paths of their author's disk, so the bare name is tried too."""
        name, faults = name.strip('"'), []
        for each in name, PureWindowsPath(name).name:
            try:
                path = self._project.find(each, source)
                if suffix_of(path) in suffixes:
                    return path
                faults.append(f"'{name}' is not one of {' '.join(suffixes)}")
            except SkyvaleError as error:
                faults.append(str(error))
        self._undrawn[f"materials or textures, as {faults[0]}"] = None
        return None

    def _read_libraries(self, lines: list[str], wanted: set[str | None]) -> None:
        """A line names several files, or one whose name has spaces."""
        for line in lines:
            words = line.split()
            is_list = len(words) <= _MOST_NAMES and all(x.lower().endswith(".mtl") for x in words)
            for name in words if is_list else [line]:
                if (path := self._find(name, self._path, (".mtl",))) and path not in self.files:
                    for material, keys in read_mtl(self._read(path), path, wanted).items():
                        self._materials.setdefault(material, (keys, path))

    def _mesh(self, part: Part) -> Mesh:
        mesh = Mesh(part.vertices, part.faces, Material(roughness=_USUAL_ROUGHNESS))
        if part.normals is not None:
            mesh.normals = np.nan_to_num(part.normals)
        keys, source = self._materials.get(part.material, ({}, self._path))
        _paint(mesh.material, keys)
        if part.uvs is not None:
            picture: Picture = keys.get("map_kd", Picture(""))
            uvs = np.nan_to_num(part.uvs) * picture.scale + picture.offset
            mesh.uvs = uvs * (1, -1) + (0, 1)
            if picture.name and (path := self._find(picture.name, source, _IMAGE_SUFFIXES)):
                mesh.material.albedo_texture, has_holes = self._texture(path)
                mesh.material.albedo = 1.0, 1.0, 1.0
                mesh.material.blend |= has_holes
        # MeshLab gives a textured model grey vertices, which it does not show.
        if part.colors is not None and mesh.material.albedo_texture is None:
            mesh.colors, mesh.material.albedo = part.colors, (1.0, 1.0, 1.0)
        return mesh

    def _texture(self, path: Path) -> tuple[Texture, bool]:
        """With whether any of it is see-through."""
        if path not in self._textures:
            image = open_image(io.BytesIO(self._read(path)))
            self.texels += image.width * image.height
            refuse_past(MAX_TEXELS, self.texels, "texels")
            texture = texture_of(image_bytes(image))
            self._textures[path] = texture, bool((texture.pixels[..., 3:] < 255).any())
        return self._textures[path]


def _paint(material: Material, keys: dict[str, Any]) -> None:
    """An MTL's numbers are linear, as Blender writes them."""
    if "kd" in keys:
        material.albedo = tuple(np.broadcast_to(keys["kd"].clip(0, 1), 3))
    if "ke" in keys:
        material.emission = tuple(np.broadcast_to(keys["ke"].clip(0), 3))
    if "ns" in keys:  # Blinn's exponent as GGX's alpha (Walter et al. 2007).
        material.roughness = (2 / (max(float(keys["ns"][0]), 0.0) + 2)) ** 0.25
    if "d" in keys:
        material.alpha = float(keys["d"][0].clip(0, 1))
        material.blend = material.alpha < 1
