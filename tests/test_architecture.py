"""Data flows one way: file, scene, frame, array or file."""

import ast
import re
import subprocess
import sys
from collections import Counter
from graphlib import CycleError, TopologicalSorter
from importlib.util import find_spec
from pathlib import Path

import pytest

import skyvale
from skyvale.gpu.wgsl import declarations_of

PACKAGE = Path(skyvale.__file__).parent
# From the bottom up. A part imports only itself and the rows before its own. A module belongs to
# the longest name that it lies under.
LAYERS = [
    ("core",),
    ("gpu", "sky/language", "formats/images", "formats/elevation", "formats/video"),
    ("scene", "formats/project", "formats/points"),
    ("sky",),
    ("world",),
    ("render", "formats/godot", "formats/gltf", "formats/robotics"),
    ("formats/assignments",),
    ("formats/toml",),
    ("formats",),
    ("tools/workers",),
    ("tools/film", "tools/dataset", "tools/viewer", "tools/checking", "tools/export"),
    ("tools",),
    ("api",),
    ("__init__", "__main__"),
]
ROW_OF = {part: row for row, parts in enumerate(LAYERS) for part in parts}
FEATURES = sorted(path.parent.name for path in PACKAGE.glob("render/*/__init__.py"))


class Imports:
    """Those of a package's Python and WGSL. A file is named by its path within the package."""

    def __init__(self, package):
        paths = sorted([*package.rglob("*.py"), *package.rglob("*.wgsl")])
        self.texts = {p.relative_to(package).as_posix(): p.read_text("utf-8") for p in paths}
        self.libraries = {file: set() for file in self.texts}
        self.named = {file: set() for file in self.texts}  # Annotations count.
        self.run = {file: set() for file in self.texts}
        for file, text in self.texts.items():
            if file.endswith(".wgsl"):
                self.run[file] = set(re.findall(r'^\s*#import\s+"(.*)"', text, re.M))
                self.named[file] = set(self.run[file])
            else:
                self._visit(file, ast.parse(text), runs=True)
        for graph in (self.run, self.named):
            for file, others in graph.items():
                others |= {init for other in others for init in self._opened(file, other)}

    def _visit(self, file, node, runs):
        names = []
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            package = ["skyvale", *file.split("/")][: -node.level] if node.level else []
            names = [".".join(filter(None, [*package, node.module, a.name])) for a in node.names]
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            if re.fullmatch(r"skyvale(\.\w+)+", node.value):  # As `import_module` takes it.
                names = [node.value]
            elif wgsl := re.fullmatch(r"([\w/]+\.wgsl)(:\w+)?", node.value):
                self.named[file] |= {wgsl[1]} & self.texts.keys()
        for top, *inner in (name.split(".") for name in names):
            if top != "skyvale":
                self.libraries[file].add(top)
            elif (other := self._file_of(inner)) != file:
                self.named[file].add(other)
                self.run[file] |= {other} if runs else set()
        is_guard = isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
        for child in ast.iter_child_nodes(node):
            self._visit(file, child, runs and not (is_guard and child in node.body))

    def _file_of(self, parts):
        files = "/".join(parts) + ".py", "/".join([*parts, "__init__.py"])
        return next((file for file in files if file in self.texts), None) or self._file_of(
            parts[:-1]
        )

    def _opened(self, file, other):
        """The packages that importing `other` runs too, unless they hold only a docstring."""
        for folder in set(Path(other).parents) - set(Path(file).parents):
            init = (folder / "__init__.py").as_posix()
            if other.endswith(".py") and "import " in self.texts.get(init, ""):
                yield init

    def against_the_order(self):
        pairs = ((file, other) for file, others in self.named.items() for other in others)
        return sorted(
            (file, other)
            for file, other in pairs
            if part_of(file) != part_of(other) and ROW_OF[part_of(other)] >= ROW_OF[part_of(file)]
        )

    def cycle(self):
        """Among the imports that run, at the top of a file or inside a function."""
        try:
            TopologicalSorter(self.run).prepare()
        except CycleError as error:
            return set(error.args[1])
        return None


def part_of(file):
    module = Path(file).with_suffix("")
    return next(name.as_posix() for name in (module, *module.parents) if name.as_posix() in ROW_OF)


@pytest.fixture(scope="module")
def imports():
    return Imports(PACKAGE)


def test_the_layers_name_what_is_there(imports):
    assert {part_of(file) for file in imports.texts} == ROW_OF.keys()
    assert {f for f in imports.texts if "/" not in f} == {"__init__.py", "__main__.py", "api.py"}


def test_each_module_imports_only_from_the_layers_under_it(imports):
    assert imports.against_the_order() == []


def test_no_modules_import_each_other(imports):
    assert imports.cycle() is None


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("scene/a.py", "def late():\n    from skyvale.render.b import thing"),
        ("scene/a.py", "from skyvale.render import b"),
        ("scene/a.py", "import skyvale.render.b"),
        ("scene/a.py", "from ..render.b import thing"),
        ("scene/a.py", "import_module('skyvale.render.b')"),
        ("scene/a.py", "if TYPE_CHECKING:\n    from skyvale.render.b import Thing"),
        ("formats/gltf/a.py", "import skyvale.render.b"),
        ("world/a.py", "gpu.kernel('render/b.wgsl', 'main')"),
        ("world/a.wgsl", '#import "render/b.wgsl"'),
    ],
)
def test_a_wrong_import_is_found(tmp_path, file, text):
    write_package(tmp_path, {file: text, "render/b.py": "", "render/b.wgsl": ""})
    assert [importer for importer, _ in Imports(tmp_path).against_the_order()] == [file]


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": "import skyvale.b", "b.py": "def late():\n    import skyvale.a"},
        {"a.py": "import skyvale.b.c", "b/__init__.py": "import skyvale.a", "b/c.py": ""},
        {"a.wgsl": '#import "b.wgsl"', "b.wgsl": '#import "a.wgsl"'},
    ],
)
def test_a_cycle_is_found(tmp_path, files):
    write_package(tmp_path, files)
    assert Imports(tmp_path).cycle() == {file for file, text in files.items() if text}


def write_package(folder, files):
    for file, text in files.items():
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_text(text)


def imported_by(graph, folder):
    return {other for file in graph if file.startswith(f"{folder}/") for other in graph[file]}


@pytest.mark.parametrize("feature", FEATURES)
def test_features_do_not_import_each_other(imports, feature):
    files = map(Path, imported_by(imports.named, f"render/{feature}"))
    used = {Path(file.parts[1]).stem for file in files if file.parts[0] == "render"}
    assert used <= {feature, "frame"}


@pytest.mark.parametrize("folder", ["scene", "sky", "formats/godot", "formats/gltf"])
def test_scenes_are_built_and_read_without_the_gpu(imports, folder):
    assert not {part_of(file) for file in imported_by(imports.named, folder)} & {"gpu", "world"}


@pytest.mark.parametrize("folder", ["core", "scene", "sky", "formats", "world", "render"])
def test_only_the_gpu_layer_imports_wgpu(imports, folder):
    assert "wgpu" not in imported_by(imports.libraries, folder)


def files_that_say(pattern):
    sources = ((path, path.read_text(encoding="utf-8")) for path in PACKAGE.rglob("*.py"))
    return {p.relative_to(PACKAGE).as_posix() for p, text in sources if re.search(pattern, text)}


def test_only_the_renderer_and_the_baker_take_a_camera_from_a_scene():
    files = {f for f in files_that_say(r"(?<!skyvale\.)scene\.camera\b") if f.startswith("render/")}
    assert files == {
        "render/renderer.py",
        "render/frame/moment.py",
        "render/sky/bake.py",
        "render/scene_bake.py",
    }


def test_only_the_gpu_layer_looks_into_a_scope():
    assert {file.partition("/")[0] for file in files_that_say(r"\bvalues_of\b")} == {"gpu"}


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


def test_every_wgsl_file_imports_the_defaults_of_its_hooks():
    paths = [path.relative_to(PACKAGE).as_posix() for path in PACKAGE.rglob("*.wgsl")]
    marks = {each.mark for path in paths for each in declarations_of(path).values()}  # It raises.
    assert "hook" in marks


def test_every_wgsl_function_is_used():
    """An override that is both misspelt and unmarked is a function that nothing calls."""
    paths = [*PACKAGE.rglob("*.wgsl"), *PACKAGE.rglob("*.py")]
    text = "".join(path.read_text(encoding="utf-8") for path in paths)
    mentions = Counter(re.findall(r"\w+", text))
    functions = re.findall(r"^(?:@compute.*\nfn|fn (\w+))", text, re.M)  # Kernels give "".
    assert not [name for name in functions if mentions[name] == 1]
