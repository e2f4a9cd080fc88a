"""Data flows one way: file, scene, frame, array or file."""

import ast
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

import skyvale

PACKAGE = Path(skyvale.__file__).parent
EVERYWHERE = {"__version__", "core"}
MAY_IMPORT = {
    "gpu": set(),
    "scene": {"formats", "sky"},
    "sky": {"scene"},
    "world": {"gpu", "scene", "sky"},
    "formats": {"gpu", "render", "scene", "sky", "world"},
    "render": {"formats", "gpu", "scene", "sky", "world"},
}
FRAME = {
    "common",
    "feature",
    "horizon",
    "job",
    "moment",
    "options",
    "plan",
    "pose",
    "rasterizer",
    "view",
    "visibility",
}
FEATURES = sorted(path.parent.name for path in PACKAGE.glob("render/*/__init__.py"))


def imports(folder):
    """The dotted names that a folder's Python and WGSL import."""
    for path in (PACKAGE / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from (f"{node.module}.{alias.name}" for alias in node.names)
    for path in (PACKAGE / folder).rglob("*.wgsl"):
        for name in re.findall(r'#import "(.*)\.wgsl"', path.read_text(encoding="utf-8")):
            yield "skyvale." + name.replace("/", ".")


def parts_after(prefix, folder):
    names = (name.removeprefix(prefix) for name in imports(folder) if name.startswith(prefix))
    return {name.partition(".")[0] for name in names}


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_each_layer_imports_only_those_under_it(folder):
    assert parts_after("skyvale.", folder) <= {folder} | EVERYWHERE | MAY_IMPORT[folder]


@pytest.mark.parametrize("feature", FEATURES)
def test_features_do_not_import_each_other(feature):
    assert parts_after("skyvale.render.", f"render/{feature}") <= {feature} | FRAME


@pytest.mark.parametrize("folder", sorted(set(MAY_IMPORT) - {"gpu"}))
def test_only_the_gpu_layer_imports_wgpu(folder):
    assert "wgpu" not in {name.partition(".")[0] for name in imports(folder)}


def files_that_say(pattern):
    sources = ((path, path.read_text(encoding="utf-8")) for path in PACKAGE.rglob("*.py"))
    return {p.relative_to(PACKAGE).as_posix() for p, text in sources if re.search(pattern, text)}


def test_only_the_profile_asks_what_kind_an_adapter_is():
    assert files_that_say(r"\bis_software\b") == {"gpu/adapters.py", "gpu/profile.py"}


def test_one_file_uses_the_c_interface_of_wgpu():
    assert files_that_say(r"\bwgpu\.backends|\bwgpu[A-Z]|\bimport c?ffi\b") == {"gpu/native.py"}


def test_one_file_uses_the_private_names_of_wgpu():
    library = Path(find_spec("wgpu").origin).parent
    source = "".join(path.read_text(encoding="utf-8") for path in library.rglob("*.py"))
    private = "|".join(set(re.findall(r"\bself\.(_[a-z]\w*[a-z])\b", source)))
    assert files_that_say(rf"(?<!\bself)\.(?:{private})\b") == {"gpu/native.py"}


def test_building_a_scene_loads_no_driver():
    code = "import sys, skyvale as sv; sv.Scene(); sv.physical_sky(); print('wgpu' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
