"""glTF 2.0 models as meshes."""

from skyvale.gltf.container import MODEL_SUFFIXES
from skyvale.gltf.models import Model, load_model, origin_of
from skyvale.gltf.placement import Placement

__all__ = ["MODEL_SUFFIXES", "Model", "Placement", "load_model", "origin_of"]
