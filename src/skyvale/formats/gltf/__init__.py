"""Models as meshes: glTF 2.0, and in plain.py OBJ, PLY and STL."""

from skyvale.formats.gltf.models import MODEL_SUFFIXES, Model, load_model, origin_of
from skyvale.formats.gltf.placement import Placement

__all__ = ["MODEL_SUFFIXES", "Model", "Placement", "load_model", "origin_of"]
