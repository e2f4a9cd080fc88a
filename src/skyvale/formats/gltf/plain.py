"""OBJ, PLY and STL files, which trimesh reads."""

from __future__ import annotations

import codecs
import io
from pathlib import Path
from typing import Any

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.core.files import refuse_lfs_pointer, suffix_of
from skyvale.formats.gltf.materials import MAX_TEXELS, texture_of
from skyvale.formats.images.reading import image_bytes, open_image
from skyvale.formats.project import IMAGE_SUFFIXES, Project
from skyvale.scene.mesh import Material, Mesh
from skyvale.scene.textures import Texture

PLAIN_SUFFIXES = (".obj", ".ply", ".stl")
MAX_PLAIN_BYTES = 256 << 20  # With the files that it names. Parsing takes many times as much.
_USUAL_ROUGHNESS = 0.6


class PlainFile:
    """Its `meshes`, and the `files` and `texels` that they came from."""

    def __init__(self, path: Path, project: Project, undrawn: dict[str, None]) -> None:
        from trimesh.exchange.load import mesh_loaders

        self._path, self._project, self._undrawn = path, project, undrawn
        self.files: dict[Path, None] = {}
        self.texels, self._bytes = 0, 0
        self._refusal: Exception | None = None
        self._textures: dict[int, Texture] = {}
        data, kind = self._read(path), suffix_of(path)[1:]
        refuse_lfs_pointer(data[:24])
        load: Any = mesh_loaders[kind]
        found = load(io.BytesIO(data), file_type=kind, resolver=self)
        if self._refusal:  # trimesh goes on without a file that it cannot have.
            raise self._refusal
        given = found["geometry"].values() if "geometry" in found else [found]
        self.meshes = [self._mesh(each) for each in given if len(each.get("faces", ()))]

    def __getitem__(self, name: str) -> bytes:
        """What trimesh calls for a file that the model names."""
        try:
            path = self._project.find(name.strip(), self._path)
        except SkyvaleError as error:
            self._undrawn[f"materials or textures, as {error}"] = None
            raise
        try:
            if suffix_of(path) not in (".mtl", *IMAGE_SUFFIXES):
                raise ValueError(f"'{name}' is neither a .mtl file nor an image")
            data = self._read(path)
            if suffix_of(path) != ".mtl":
                self.texels += int(np.prod(open_image(io.BytesIO(data)).size))
            if self.texels > MAX_TEXELS:
                raise ValueError(f"it has more than the limit of {MAX_TEXELS:,} texels")
        except Exception as error:
            self._refusal = error
            raise
        return data

    get = __getitem__

    def _read(self, path: Path) -> bytes:
        self.files[path], self._bytes = None, self._bytes + path.stat().st_size
        if self._bytes > MAX_PLAIN_BYTES:
            raise ValueError(f"its files are larger than the limit of {MAX_PLAIN_BYTES >> 20} MiB")
        data = path.read_bytes()
        if suffix_of(path) in (".obj", ".mtl"):  # Names in them need only match each other.
            return data.removeprefix(codecs.BOM_UTF8).decode(errors="replace").encode()
        return data

    def _mesh(self, given: dict[str, Any]) -> Mesh:
        from trimesh import Trimesh

        given["process"] = False
        read: Any = Trimesh(**given)
        normals, visual = given.get("vertex_normals"), read.visual
        if visual.kind == "face":
            read.unmerge_vertices()
        mesh = Mesh(read.vertices, read.faces, Material(roughness=_USUAL_ROUGHNESS))
        if normals is not None and len(normals) == len(mesh.vertices):
            mesh.normals = normals
        if visual.kind in ("vertex", "face"):
            mesh.colors = np.asarray(visual.vertex_colors)[:, :3]
            mesh.material.albedo = 1.0, 1.0, 1.0
        elif visual.kind == "texture":
            if visual.uv is not None:  # Their v runs up the image.
                mesh.uvs = np.asarray(visual.uv)[:, :2] * (1, -1) + (0, 1)
            self._paint(mesh, visual.material)
        return mesh

    def _paint(self, mesh: Mesh, given: Any) -> None:
        """An MTL's numbers are linear, as Blender writes them, and a texture replaces `Kd`."""
        material, keys = mesh.material, given.kwargs
        if "kd" in keys:
            material.albedo = tuple(np.broadcast_to(np.asarray(keys["kd"], float).clip(0, 1), 3))
        if "ke" in keys:
            material.emission = tuple(np.broadcast_to(np.asarray(keys["ke"], float).clip(0), 3))
        if "ns" in keys:  # Blinn's exponent as GGX's alpha (Walter et al. 2007).
            material.roughness = (2 / (max(float(np.ravel(keys["ns"])[0]), 0.0) + 2)) ** 0.25
        if "d" in keys:
            material.alpha = np.asarray(keys["d"], float).clip(0, 1).ravel()[-1]
            material.blend = material.alpha < 1
        # Where a file has coordinates and no image, trimesh makes up a grey one, of no format.
        if mesh.uvs is not None and given.image is not None and given.image.format:
            if id(given.image) not in self._textures:
                self._textures[id(given.image)] = texture_of(image_bytes(given.image))
            texture = material.albedo_texture = self._textures[id(given.image)]
            material.albedo = 1.0, 1.0, 1.0
            if texture.pixels.shape[2] == 4 and texture.pixels[..., 3].min() < 255:
                material.blend = True
