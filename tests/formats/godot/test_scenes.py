import math

import pytest

import skyvale as sv

QUARTER_TURN = "transform = Transform3D(0, 0, 1, 0, 1, 0, -1, 0, 0, 0, 0, 0)"  # +Z to +X.
PHYSICAL = "[rendering]\nlights_and_shadows/use_physical_light_units=true"


def node(name, kind="", properties="", parent=".", extra=""):
    kind = kind and f'type="{kind}"'
    parent = parent and f'parent="{parent}"'
    return f'[node name="{name}" {kind} {parent} {extra}]\n{properties}\n'


def sun(name, properties="", parent=".", extra=""):
    return node(name, "DirectionalLight3D", properties, parent, extra)


def environment(identifier, energy):
    header = f'[sub_resource type="Environment" id="{identifier}"]'
    return f"{header}\nbackground_energy_multiplier = {energy}\n"


def instance(name, file, parent=".", properties=""):
    declaration = f'[ext_resource type="PackedScene" path="{file}" id="{name}"]\n'
    return declaration + node(name, "", properties, parent, f'instance=ExtResource("{name}")')


@pytest.fixture
def tscn(write):
    def tscn(*parts, name="main.tscn", root=True):
        first = node("Root", "Node3D", parent="") if root else ""
        return write(name, "[gd_scene format=3]\n" + first + "".join(parts))

    return tscn


def test_which_suns_count(tscn):
    scene = sv.load_scene(
        tscn(
            node("Hidden", "Node3D", "visible = false"),
            sun("Under", parent="Hidden"),
            node("Plain", "Node", parent="Hidden"),
            sun("Freed", "light_energy = 2", "Hidden/Plain"),
            sun("Editor", "editor_only = true"),
            sun("Masked", "layers = 2"),
            sun("Dark", "light_negative = true\nsky_mode = 2"),
            node("Camera", "Camera3D", "cull_mask = 1"),
        )
    )
    found = [(light.energy, light.sky_mode) for light in scene.lights]
    assert found == [(2, "light_and_sky"), (-1, "sky_only")]


def test_transforms_pass_through_3d_parents_only(tscn):
    scene = sv.load_scene(
        tscn(
            node("Turn", "Node3D", QUARTER_TURN),
            sun("Child", parent="Turn"),
            sun("Top", "top_level = true", "Turn"),
            node("Plain", "Node", parent="Turn"),
            sun("Cut", parent="Turn/Plain"),
            sun("Euler", "scale = Vector3(2, 2, 2)\nrotation_degrees = Vector3(-90, 0, 0)"),
            sun("Quaternion", "quaternion = Quaternion(0, 1, 0, 1)", "Turn"),
        )
    )
    found = [tuple(map(round, light.unit_direction)) for light in scene.lights]
    assert found == [(1, 0, 0), (0, 0, 1), (0, 0, 1), (0, 0, -1), (0, 1, 0)]


def test_instances_are_changed_apart(tscn):
    tscn(node("Arm", "Node3D"), sun("Sun", "light_energy = 2", "Arm"), name="part.tscn")
    path = tscn(
        instance("A", "part.tscn", properties=QUARTER_TURN),
        instance("B", "part.tscn"),
        node("Sun", "", "light_energy = 3", "B/Arm"),
    )
    found = [(light.energy, light.direction) for light in sv.load_scene(path).lights]
    assert found == [(2, (1, 0, 0)), (3, (0, 0, 1))]


def test_an_inherited_scene_resolves_each_files_own_ids(tscn):
    world = node("World", "WorldEnvironment", 'environment = SubResource("e")')
    tscn(environment("e", 2), world, sun("Sun"), name="base.tscn")
    inherited = instance("Root", "base.tscn", parent=""), environment("e", 3)
    first = sun("First", "light_energy = 5", extra='index="0"')
    scene = sv.load_scene(tscn(*inherited, first, root=False))
    assert scene.environment.background_energy == 2
    assert [light.energy for light in scene.lights] == [5, 1]
    changed = node("World", "", 'environment = SubResource("e")')
    assert sv.load_scene(tscn(*inherited, changed, root=False)).environment.background_energy == 3


def test_a_viewports_own_world_is_shown_only_if_no_other_has_an_environment(tscn):
    inner = (
        environment("inner", 2) + environment("outer", 3),
        node("View", "SubViewport", "own_world_3d = true"),
        node("World", "WorldEnvironment", 'environment = SubResource("inner")', "View"),
        sun("Sun", parent="View"),
    )
    alone = sv.load_scene(tscn(*inner))
    assert (alone.environment.background_energy, len(alone.lights)) == (2, 1)
    outer = node("World", "WorldEnvironment", 'environment = SubResource("outer")')
    both = sv.load_scene(tscn(*inner, outer))
    assert (both.environment.background_energy, len(both.lights)) == (3, 0)


def test_the_projects_default_environment_comes_last(write, tres, tscn):
    tres("Environment", "background_energy_multiplier = 4")
    write("project.godot", '[rendering]\nenvironment/defaults/default_environment="res://it.tres"')
    assert sv.load_scene(tscn()).environment.background_energy == 4
    with pytest.raises(sv.FileError, match="has no sky"):
        sv.load_sky(tscn())


@pytest.mark.parametrize(
    ("properties", "extents", "shift"),
    [
        ("fov = 90.0", (2, 1), (0, 0)),
        ("fov = 90.0\nkeep_aspect = 0", (1, 0.5), (0, 0)),
        ("projection = 1\nsize = 3.0", (3, 1.5), (0, 0)),
        ("projection = 2\nnear = 0.5\nfrustum_offset = Vector2(1, 0)", (2, 1), (2, 0)),
    ],
)
def test_projections(tscn, properties, extents, shift):
    cameras = node("First", "Camera3D"), node("Shown", "Camera3D", f"current = true\n{properties}")
    camera = sv.load_scene(tscn(*cameras)).camera
    assert camera.half_extents(aspect=2) == pytest.approx(extents)
    assert camera.shift == shift


def test_a_cameras_scale_is_dropped_before_its_offset(tscn):
    properties = "transform = Transform3D(0, 0, 3, 0, 3, 0, -3, 0, 0, 1, 2, 3)\nh_offset = 1.0"
    camera = sv.load_scene(tscn(node("Camera", "Camera3D", properties))).camera
    assert (*camera.position, *camera.target) == pytest.approx((1, 2, 2, 0, 2, 2))


def test_physical_light_units(write, tscn):
    write("project.godot", PHYSICAL)
    scene = sv.load_scene(
        tscn(
            environment("e", 1) + '[sub_resource type="CameraAttributesPhysical" id="a"]\n',
            node("W", "WorldEnvironment", 'environment = SubResource("e")'),
            node("X", "WorldEnvironment", 'camera_attributes = SubResource("a")'),
            sun("Sun", "light_temperature = 2000.0"),
        )
    )
    assert scene.environment.background_scale == pytest.approx(30000 / (1.2 * 16**2 * 100))
    assert scene.lights[0].energy == 100000
    assert scene.lights[0].color == pytest.approx((1, 0.26, 0.01), abs=0.01)


def test_a_bare_shader_has_its_projects_physical_units_too(write):
    write("project.godot", PHYSICAL)
    path = write("bare.gdshader", "shader_type sky;")
    alone, other = sv.load_scene(path), sv.Scene()
    assert (alone.environment.background_scale, alone.lights[0].energy) == (30000, 100000)
    sv.load_sky(path).apply_to(other)
    assert other.environment.background_scale == pytest.approx(30000 / (1.2 * 16**2 * 100))


def test_environment_settings(tres):
    def load(properties):
        return sv.load_scene(tres("Environment", properties)).environment

    assert load("").flat_background() == pytest.approx(sv.Color(0.3, 0.3, 0.3).linear)
    assert load("fog_enabled = true\nfog_mode = 1").fog.density == 1
    assert load("fog_enabled = true\nfog_mode = 1\nfog_density = 0.5").fog.density == 0.5
    assert load("tonemap_mode = 4\ntonemap_agx_white = 8").agx_white == 8
    assert load("tonemap_mode = 99").tonemap == "linear"
    glow = load("glow_enabled = true\nglow_levels/1 = 0.7\nglow_normalized = true").glow
    assert glow.levels == pytest.approx((0.35, 0.4, 0.2, 0.05, 0, 0, 0))
    turned = load("background_sky_orientation = Basis(0, 0, 1, 0, 1, 0, -1, 0, 0)")
    assert turned.sky_rotation == pytest.approx((0, math.pi / 2, 0))


def test_all_that_is_not_drawn_is_named_in_one_line(tscn):
    path = tscn(
        '[ext_resource type="Script" path="gone.gd" id="s"]\n',
        environment("e", 1) + "volumetric_fog_enabled = true\n",
        node(
            "World", "WorldEnvironment", 'environment = SubResource("e")\nscript = ExtResource("s")'
        ),
        node("Box", "MeshInstance3D"),
        instance("Model", "ship.glb"),
        sun("Sun", parent="Model/Hull"),
    )
    with pytest.warns(sv.SkyvaleWarning) as caught:
        assert len(sv.load_scene(path).lights) == 1
    (message,) = (str(warning.message) for warning in caught)
    assert "\n" not in message
    assert all(word in message for word in ("scripts", "meshes", "volumetric fog", "instanced"))


def test_a_cycle_of_scenes_is_named(tscn):
    tscn(instance("A", "main.tscn"), name="part.tscn")
    with pytest.raises(sv.FileError, match=r"main\.tscn → part\.tscn → main\.tscn"):
        sv.load_scene(tscn(instance("B", "part.tscn")))


@pytest.mark.parametrize(("copies", "words"), [(1, "64 deep"), (10, "500,000 nodes")])
def test_limits_on_instancing(tscn, copies, words):
    path = tscn(name="0.tscn")
    for level in range(1, 100 // copies):
        path = tscn(*(instance(f"N{n}", path.name) for n in range(copies)), name=f"{level}.tscn")
    with pytest.raises(sv.FileError, match=words):
        sv.load_scene(path)


@pytest.mark.parametrize(
    ("part", "words"),
    [
        (node("Leaf", "Node", parent="Missing/" * 500), "500,000 nodes"),
        ("".join(f"p{n} = 1\n" for n in range(5000)), "500,000 nodes"),
        (node("Leaf", "Node", parent="Missing/" * 600), "4096 characters"),
    ],
    ids=["implied nodes", "inherited properties", "a long path"],
)
def test_what_instances_multiply_is_counted(tscn, part, words):
    tscn(part, name="part.tscn")
    with pytest.raises(sv.FileError, match=words):
        sv.load_scene(tscn(*(instance(f"N{n}", "part.tscn") for n in range(1100))))


def test_a_sky_goes_over_another_scene(write, tscn):
    write("project.godot", PHYSICAL)
    path = tscn(
        '[sub_resource type="Sky" id="s"]\n',
        '[sub_resource type="CameraAttributesPractical" id="a"]\n',
        environment("e", 2) + 'sky = SubResource("s")\nfog_enabled = true\ntonemap_mode = 3\n',
        node("W", "WorldEnvironment", 'environment = SubResource("e")'),
        node("X", "WorldEnvironment", 'camera_attributes = SubResource("a")'),
        sun("Sun"),
    )
    scene = sv.Scene(environment=sv.Environment(tonemap="agx"))
    sv.load_sky(path).apply_to(scene)
    assert scene.environment.shows_sky
    assert (scene.environment.tonemap, scene.environment.fog.density) == ("agx", 0)
    assert scene.environment.background_scale == pytest.approx(1.953, abs=0.001)
    assert scene.lights[0].energy == pytest.approx(3.255, abs=0.001)
    suns = list(scene.lights)
    sv.load_sky(write("bare.gdshader", "shader_type sky;")).apply_to(scene)
    assert list(scene.lights) == suns
