"""Pictures of many lands with their ground truth. docs/data-sets.md describes the files."""

from skyvale.tools.dataset.formats import load_sample
from skyvale.tools.dataset.run import save_dataset
from skyvale.tools.dataset.settings import Dataset

__all__ = ["Dataset", "load_sample", "save_dataset"]
