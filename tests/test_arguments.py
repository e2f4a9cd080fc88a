"""Every argument of the public API refuses a value of the wrong type with a `SkyvaleError`."""

import contextlib
import inspect
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pytest
from formats.gltf.gltf_files import square, write_glb

import skyvale as sv

TOP = Path(__file__).parents[1]
ODD = [object(), "a\0", [1, "a"], {"a": 1}, sv.CameraKey(0), float("nan"), 1j]
SHADER = "shader_type sky; uniform float gain;"
PIXELS = np.zeros((2, 2, 3), "u1")


def sky():
    return sv.Scene(environment=sv.Environment(sky=sv.Sky(material())))


def material():
    return sv.ShaderMaterial(sv.Shader(SHADER))


def renderer():
    return sv.Renderer((2, 2), outputs="flow")


def terrain():
    return sv.Terrain(np.zeros((2, 2)))


def flow_from(camera, time):
    renderer().render(sv.Scene(), 0, sv.Moment(camera, time))


# Each gives something to call, and arguments that it takes. Those not named here need none.
CALLS = {
    "Baker.cube": lambda: (sv.Baker().cube, sky(), 2),
    "Baker.panorama": lambda: (sv.Baker().panorama, sky(), (2, 2)),
    "Baker.prefiltered": lambda: (sv.Baker().prefiltered, sky(), 32),
    "Calibration": lambda: (sv.Calibration, (2, 2), (1, 1), (0, 0)),
    "Camera.from_opencv": lambda: (sv.Camera.from_opencv, np.eye(3), np.eye(4), (2, 2)),
    "CameraKey": lambda: (sv.CameraKey, 0),
    "CameraPath": lambda: (sv.CameraPath, [sv.CameraKey(0)]),
    "Color": lambda: (sv.Color, 0, 0, 0),
    "Community": lambda: (sv.Community, "wood", ["pine"]),
    "Footpath": lambda: (sv.Footpath, [(0, 0), (1, 1)]),
    "GroundLayer": lambda: (sv.GroundLayer, "sand", sv.Habitat(), (0.3, 0.2, 0.1)),
    "Herb": lambda: (sv.Herb, "daisy"),
    "Member": lambda: (sv.Member, "pine"),
    "Mount": lambda: (sv.Mount, "left", sv.Camera()),
    "Rig": lambda: (sv.Rig, [sv.Mount("left", sv.Camera())]),
    "Rig.stereo": lambda: (sv.Rig.stereo, 0.1),
    "Trajectory": lambda: (sv.Trajectory, [0], [(0, 0, 0)], [(0, 0, 0, 1)]),
    "load_poses": lambda: (sv.load_poses, TOP / "examples/poses.txt"),
    "load_rig": lambda: (sv.load_rig, TOP / "examples/stereo.yaml"),
    "place_poses": lambda: (sv.place_poses, sky(), sv.trajectory_of(sky(), [0])),
    "roam": lambda: (sv.roam, sky(), "walk", 1),
    "save_poses": lambda: (sv.save_poses, "out.txt", sv.trajectory_of(sky(), [0])),
    "trajectory_of": lambda: (sv.trajectory_of, sky(), [0]),
    "Species": lambda: (sv.Species, "oak", sv.Growth()),
    "Bed": lambda: (sv.Bed, 100),
    "Stones": lambda: (sv.Stones, "flints"),
    "Undergrowth": lambda: (sv.Undergrowth, "fern"),
    "biome": lambda: (sv.biome, "alpine"),
    "weather": lambda: (sv.weather, "rain"),
    "set_weather": lambda: (sv.set_weather, sky(), "rain"),
    "season_on": lambda: (sv.season_on, sky(), "2025-01-15"),
    "set_date": lambda: (sv.set_date, sky(), "2025-01-15"),
    "lightning_strikes": lambda: (sv.lightning_strikes, sky(), 0, 1),
    "water": lambda: (sv.water, "clear"),
    "landscape": lambda: (sv.landscape, terrain()),
    "set_clock": lambda: (sv.set_clock, sky(), datetime.now(UTC), 0, 0),
    "species": lambda: (sv.species, "pine"),
    "Dataset.shot": lambda: (sv.Dataset().shot, 0),
    "Frame": lambda: (renderer().render(sv.Scene()).save, "out.png"),
    "Georeference": lambda: (sv.Georeference, (0, 0), (1, 0), (0, -1)),
    "Hours": lambda: (sv.Hours, 9),
    "Hours.at": lambda: (sv.Hours(9).at, 0),
    "LoadedSky": lambda: (sv.load_sky("a.gdshader").apply_to, sky()),
    "Mesh": lambda: (sv.Mesh, [], []),
    "Moment": lambda: (flow_from, sv.Camera(), 0),
    "Moment.of": lambda: (sv.Moment.of, sky(), 0),
    "Renderer.bake_panorama": lambda: (renderer().bake_panorama, sky(), (2, 2)),
    "Renderer.cast_rays": lambda: (renderer().cast_rays, sky(), (0, 0, 0), [(0, 1, 0)]),
    "Renderer.collision_shapes": lambda: (renderer().collision_shapes, sky(), (0, 0), 1),
    "Renderer.render_views": lambda: (renderer().render_views, sky(), [sv.Camera()]),
    "Renderer.scan": lambda: (renderer().scan, sky(), sv.Lidar(columns=1)),
    "Lidar.preset": lambda: (sv.Lidar.preset, "VLP-16"),
    "Renderer.frames": lambda: (renderer().frames, sky(), 1),
    "Renderer.frames_at": lambda: (renderer().frames_at, sky(), [0]),
    "Renderer.render": lambda: (renderer().render, sky()),
    "Renderer.resize": lambda: (renderer().resize, (2, 2)),
    "Renderer.sample_wind": lambda: (renderer().sample_wind, sky(), [(0, 0)]),
    "Renderer.posed_vertices": lambda: (renderer().posed_vertices, sky()),
    "Route": lambda: (sv.Route, [(0, 0), (1, 1)]),
    "Scene.ground_at": lambda: (sky().ground_at, 0, 0),
    "Shader": lambda: (sv.Shader, SHADER),
    "ShaderMaterial": lambda: (sv.ShaderMaterial, sv.Shader(SHADER)),
    "ShaderMaterial.set": lambda: (material().set_shader_parameter, "gain", 1),
    "ShaderTexture": lambda: (sv.ShaderTexture, material()),
    "Terrain": lambda: (sv.Terrain, PIXELS[..., 0]),
    "Terrain.cover_at": lambda: (terrain().cover_at, "scree", 0, 0),
    "Terrain.from_file": lambda: (sv.Terrain.from_file, "a.png", 9, (0, 1)),
    "Terrain.height_at": lambda: (terrain().height_at, 0, 0),
    "Texture": lambda: (sv.Texture, PIXELS),
    "Trees": lambda: (sv.Trees, []),
    "Viewer": lambda: (sv.Viewer, sky()),
    "direction_from_angles": lambda: (sv.direction_from_angles, 0, 0),
    "load_model": lambda: (sv.load_model, "a.glb"),
    "load_sample": lambda: (sv.load_sample, TOP / "tests/tools/dataset/format1", 0),
    "load_scene": lambda: (sv.load_scene, "a.gdshader"),
    "load_shader": lambda: (sv.load_shader, "a.gdshader"),
    "load_sky": lambda: (sv.load_sky, "a.gdshader"),
    "load_texture": lambda: (sv.load_texture, "a.png"),
    "opencv_matrices": lambda: (sv.opencv_matrices, sv.Camera(), (2, 2)),
    "place": lambda: (sv.place, sky(), "a.glb"),
    "save_dataset": lambda: (sv.save_dataset, "data", 1, sv.Dataset((2, 2), quality="low")),
    "save_film": lambda: (sv.save_film, sky(), "out.png", 1),
    "save_image": lambda: (sv.save_image, "out.png", PIXELS),
    "save_material": lambda: (sv.save_material, material(), "out.tres"),
    "save_recording": lambda: (sv.save_recording, sky(), "recording", 1),
    "save_scene": lambda: (sv.save_scene, sky(), "out.toml"),
    "scene_at": lambda: (sv.scene_at, sky(), 0),
    "set_time_of_day": lambda: (sv.set_time_of_day, sky(), 9),
    "stock_material": lambda: (sv.stock_material, "physical"),
    "sun_direction": lambda: (sv.sun_direction, 9),
}
NOT_CALLED = {"FileError", "Prefiltered", "ShaderError", "SkyvaleError", "SkyvaleWarning", "view"}
NOT_CALLED |= {"CollisionShapes", "Hits", "Scan", "SeenObject", "ViewBatch"}
# A truth value; and an id, which only a file of several resources looks at.
TAKES_ANYTHING = {
    ("save_material", "update"),
    ("load_shader", "resource"),
    ("load_texture", "resource"),
}


@pytest.mark.parametrize("name", sorted({*CALLS, *sv.__all__} - NOT_CALLED))
def test_a_wrong_type_is_refused(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.gdshader").write_text(SHADER)
    sv.save_image("a.png", PIXELS)
    write_glb(Path("a.glb"), *square())
    call, *good = CALLS[name]() if name in CALLS else [getattr(sv, name)]
    signature = inspect.signature(call)
    if name not in (
        "Dataset.shot",
        "save_dataset",
        "save_recording",
        "valley",
    ):  # These take seconds.
        call(*good)  # So each refusal below is for the one odd value.
    for key, parameter in signature.parameters.items():
        if parameter.kind == parameter.VAR_KEYWORD or (name, key) in TAKES_ANYTHING:
            continue
        for value in ODD:
            with contextlib.suppress(sv.SkyvaleError):
                result = call(**signature.bind(*good).arguments | {key: value})
                if inspect.isgenerator(result):
                    next(result)
                pytest.fail(f"{name} took {key}={value!r}")


@pytest.mark.parametrize(
    ("call", "start"),
    [
        (lambda: sv.Renderer(size=720), "size must be"),
        (lambda: sv.Baker(supersample=0), "supersample must be"),
        (lambda: sv.load_model("a.glb", scale="big"), "scale must be"),
        (lambda: sv.save_film(sky(), "a.png", 1, qualty="low"), "there is no setting 'qualty'"),
    ],
)
def test_a_refusal_has_the_name_that_was_typed(call, start):
    with pytest.raises(sv.SkyvaleError, match=f"^{start}"):
        call()
