"""glTF 2.0 models as meshes."""

from skyvale.formats.gltf.container import MODEL_SUFFIXES
from skyvale.formats.gltf.models import Model, load_model, origin_of
from skyvale.formats.gltf.placement import Placement

__all__ = ["MODEL_SUFFIXES", "Model", "Placement", "load_model", "origin_of"]
