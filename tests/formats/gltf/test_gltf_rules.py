"""What the glTF 2.0 specification says of a still picture."""

import numpy as np
import pytest
import trimesh
from formats.gltf.gltf_files import QUADRANTS, Sheet
from shapes import RAW, floor, grid_faces, matte

import skyvale as sv
from skyvale.formats.gltf.tangents import smooth_tangents

UNLIT = {"extensions": {"KHR_materials_unlit": {}}}
NEAREST = {"magFilter": 9728}
FORWARDS = (0, 0, 1)
LEANING = [[[173, 189, 230]]]  # A normal map of (0.36, 0.48, 0.8).


@pytest.fixture
def load(tmp_path):
    return lambda sheet, **place: sv.load_model(sheet.write(tmp_path / "a.glb"), **place)


@pytest.fixture
def draw(backend, load):
    """From `z`, a sheet just fills the 16 × 16 pixels."""
    renderer = sv.Renderer((16, 16), backend, outputs=("instances", "normal", "depth"), **RAW)

    def draw(sheet, z=1, sky=0, lights=(), **place):
        camera = sv.Camera((0, 0, z), (0, 0, 0), 90)
        scene = sv.Scene(camera, meshes=load(sheet, **place), lights=list(lights))
        scene.environment.background_color = (sky,) * 3
        return renderer.render(scene)

    return draw


def test_base_colour_is_factor_times_texture_times_vertices(draw):
    for material, sky in (
        (UNLIT, 7),
        ({"extensions": {"KHR_materials_specular": {"specularFactor": 0}}}, 1),
    ):
        sheet = Sheet(material, COLOR_0=np.uint8([[255, 51, 255, 0]] * 4))
        sheet.surface["baseColorFactor"] = [0.2, 1, 0.7, 0]
        sheet.surface["baseColorTexture"] = sheet.texture([[[64, 124, 231, 0]]])
        expected = 0.0103, 0.202 * 0.2, 0.559  # The specification's example, and the vertices.
        assert draw(sheet, sky=sky).linear[8, 8, :3] == pytest.approx(expected, abs=0.003)


def test_an_unlit_material_heeds_nothing_but_its_base_colour(draw):
    sheet = Sheet(UNLIT | {"emissiveFactor": [1, 1, 1]}, COLOR_0=(0.5, 3, -1))
    sheet.material["occlusionTexture"] = sheet.material["emissiveTexture"] = sheet.texture([[9]])
    frame = draw(sheet, sky=1, lights=[sv.DirectionalLight(FORWARDS)])
    assert frame.linear[8, 8, :3].tolist() == [0.5, 1, 0]


@pytest.mark.parametrize(
    ("material", "factor", "texel", "columns"),
    [
        ({"alphaMode": "OPAQUE", "alphaCutoff": 0.9}, 0, 0, 16),
        ({"alphaMode": "MASK"}, 1, 255, 8),
        ({"alphaMode": "MASK", "alphaCutoff": 0.1}, 0.5, 102, 8),
        ({"alphaMode": "MASK", "alphaCutoff": 0.25}, 1, None, 12),
        ({"alphaMode": "MASK", "alphaCutoff": 0}, 0, 0, 16),
        ({"alphaMode": "MASK", "alphaCutoff": 1.1}, 1, 255, 0),
        ({"alphaMode": "MASK", **UNLIT}, 1, None, 8),
    ],
)
def test_alpha_is_factor_times_texture_times_vertices(draw, material, factor, texel, columns):
    sheet = Sheet(material, COLOR_0=[[1, 1, 1, alpha] for alpha in (1, 0, 1, 0)])
    sheet.surface["baseColorFactor"] = [1, 1, 1, factor]
    if texel is not None:
        sheet.surface["baseColorTexture"] = sheet.texture([[[255, 255, 255, texel]]])
    assert (draw(sheet).instances == (np.arange(16) < columns)).all()


@pytest.mark.parametrize(("alpha", "shown"), [(0, 0), (0.29, 0), (0.3, 1)])
def test_an_alpha_that_equals_the_cutoff_is_drawn(draw, alpha, shown):
    mask = {"alphaMode": "MASK", "alphaCutoff": 0.3}
    by_factor, by_vertices = Sheet(mask), Sheet(mask, COLOR_0=(1, 1, 1, alpha))
    by_factor.surface["baseColorFactor"] = [1, 1, 1, alpha]
    assert (draw(by_factor).instances == shown).all()
    assert (draw(by_vertices).instances == shown).all()


def test_blending_ignores_the_cutoff(draw):
    sheet = Sheet({"alphaMode": "BLEND", "alphaCutoff": 0.9}, COLOR_0=(1, 1, 1, 0.8))
    sheet.material |= UNLIT
    frame = draw(sheet, sky=0.5)
    assert frame.instances.all()
    assert frame.linear[..., :3] == pytest.approx(0.8 + 0.2 * 0.5, abs=0.002)


def shown_by_two_nodes(sheet):
    """So that its nodes become instances. The second is out of sight."""
    sheet.tree["nodes"].append({"mesh": 0, "translation": [99, 0, 0]})
    sheet.tree["scenes"][0]["nodes"].append(1)
    return sheet


@pytest.mark.parametrize("mirror", [None, "node", "instance", "placement"])
@pytest.mark.parametrize(
    ("attributes", "front"),
    [
        ({}, (0.36, 0.48, 0.8)),
        ({"NORMAL": FORWARDS}, (0.36, 0.48, 0.8)),
        ({"NORMAL": FORWARDS, "TEXCOORD_0": 1 - Sheet.UVS[:, ::-1]}, (0.48, 0.36, 0.8)),
        ({"NORMAL": FORWARDS, "TEXCOORD_0": Sheet.UVS * (1, -1)}, (0.36, -0.48, 0.8)),
        ({"NORMAL": FORWARDS, "TANGENT": (0, 1, 0, 1)}, (-0.48, 0.36, 0.8)),
        ({"NORMAL": FORWARDS, "TANGENT": (0, 1, 0, -1)}, (0.48, 0.36, 0.8)),
        ({"TANGENT": (0, 1, 0, 1)}, (0.36, 0.48, 0.8)),  # Without normals, tangents are ignored.
    ],
)
def test_a_normal_map_follows_the_tangents_and_is_reversed_behind(draw, attributes, front, mirror):
    flip = [-1, 1, 1] if mirror else [1, 1, 1]
    node, place = ({}, {"scale": flip}) if mirror == "placement" else ({"scale": flip}, {})
    sheet = Sheet({"doubleSided": True}, node, **attributes)
    sheet.material["normalTexture"] = sheet.texture(LEANING)
    sheet = shown_by_two_nodes(sheet) if mirror == "instance" else sheet
    for z in (1, -1):
        normal = draw(sheet, z, **place).normal[8, 4]
        assert normal == pytest.approx(z * np.multiply(front, flip), abs=0.01)


@pytest.mark.parametrize("scale", [0, 2, -1])
def test_a_normal_map_s_scale_multiplies_x_and_y(draw, scale):
    sheet = Sheet()
    sheet.material["normalTexture"] = sheet.texture(LEANING, scale=scale)
    expected = np.array([0.36 * scale, 0.48 * scale, 0.8])
    assert draw(sheet).normal[8, 8] == pytest.approx(expected / np.linalg.norm(expected), abs=0.01)


def test_missing_tangents_are_smooth_and_yield_where_the_image_is_mirrored():
    turn, height = (each.ravel() for each in np.meshgrid(np.linspace(-1, 1, 5), [1, 0, -1]))
    normals = np.column_stack([np.sin(turn), 0 * turn, np.cos(turn)])
    vertices, uvs = normals + np.outer(height, (0, 1, 0)), np.column_stack([abs(turn), -height])
    tangents = smooth_tangents(vertices, grid_faces(3, 5), normals, uvs)
    side = np.sign(turn)[:, None]
    expected = side * np.column_stack([np.cos(turn), 0 * turn, -np.sin(turn), 1 + 0 * turn])
    assert tangents[turn != 0] == pytest.approx(expected[turn != 0])
    assert not tangents[turn == 0, 3].any()


@pytest.mark.parametrize("metallic", [0, 1])
def test_occlusion_dims_the_sky_s_light_and_not_the_sun_s(draw, metallic):
    sheet, sun = Sheet(), [sv.DirectionalLight(FORWARDS)]
    sheet.surface["metallicFactor"] = metallic
    sunlit = draw(sheet, lights=sun).linear[8, 8, 1]
    sheet.material["occlusionTexture"] = sheet.texture([[[51, 255, 0]]], strength=0.75)
    assert draw(sheet, sky=1).linear[8, 8, :3] == pytest.approx(1 + 0.75 * (0.2 - 1), abs=0.005)
    assert draw(sheet, lights=sun).linear[8, 8, 1] == sunlit > 0.5


WRAPS = {10497: [0, 1, 0, 1, 0, 1, 0, 1], 33071: [0, 0, 0, 0, 0, 1, 1, 1], 33648: [0, 1, 1, 0] * 2}


@pytest.mark.parametrize(("across", "down"), [(10497, 33071), (33071, 33648), (33648, 10497)])
def test_each_direction_wraps_in_its_own_way_and_so_do_holes(draw, across, down):
    sheet = Sheet(UNLIT | {"alphaMode": "MASK"}, TEXCOORD_0=4 * Sheet.UVS - 2)
    pixels = np.dstack([QUADRANTS, [[255, 255], [255, 0]]])
    sampler = NEAREST | {"wrapS": across, "wrapT": down}
    sheet.surface["baseColorTexture"] = sheet.texture(pixels, sampler)
    expected = (pixels / 255)[WRAPS[down]][:, WRAPS[across]].repeat(2, 0).repeat(2, 1)
    frame = draw(sheet)
    assert (frame.instances == expected[..., 3]).all()
    assert frame.linear[..., :3] == pytest.approx(expected[..., :3] * expected[..., 3:], abs=0.001)


def test_texels_are_decoded_before_they_are_blended(draw):
    sheet = Sheet(UNLIT)
    sheet.surface["baseColorTexture"] = sheet.texture([[0, 255]], {"wrapS": 33071})
    expected = np.clip((np.arange(16) - 3.5) / 8, 0, 1)
    assert draw(sheet).linear[8, :, 1] == pytest.approx(expected, abs=0.002)


# Texels 0 to 7 hold 1 0 0 0 0 0 0 0. All lengths are in those texels: a pixel is 2^1.25 wide, and
# the one that is read has its centre at 1.25.
@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (9728, 0),
        (9729, 0.25),
        (9984, 0.5),
        (9985, 0.875 * 0.5),
        (9986, 0.75 * 0.5 + 0.25 * 0.25),
        (9987, 0.75 * 0.875 * 0.5 + 0.25 * 0.8125 * 0.25),
    ],
)
def test_each_filter_for_a_minified_texture(draw, code, expected):
    sheet = Sheet(UNLIT, TEXCOORD_0=(Sheet.UVS * 16 - 0.5) * 2**1.25 / 8 + 1.25 / 8)
    sheet.surface["baseColorTexture"] = sheet.texture([[255] + [0] * 7] * 8, {"minFilter": code})
    assert draw(sheet).linear[8, 0, 1] == pytest.approx(expected, abs=0.004)


def test_each_texture_has_its_own_coordinates_and_transform(draw, tmp_path):
    sheet = Sheet({"emissiveFactor": [1, 1, 1]}, TEXCOORD_1=Sheet.UVS[:, ::-1])
    # The extension's own example, which turns the image clockwise, but of the whole image.
    turned = {"KHR_texture_transform": {"offset": [0, 1], "rotation": np.pi / 2, "texCoord": 0}}
    halved = {"KHR_texture_transform": {"scale": [0.5, 1]}}
    sheet.material["extensions"] = {"KHR_materials_specular": {"specularFactor": 0}}
    sheet.material["emissiveTexture"] = sheet.texture(
        QUADRANTS, NEAREST, texCoord=1, extensions=turned
    )
    sheet.material["occlusionTexture"] = sheet.texture(QUADRANTS, NEAREST, extensions=halved)
    sheet.surface["baseColorTexture"] = sheet.texture(QUADRANTS, NEAREST, texCoord=1)
    image = QUADRANTS / 255
    expected = np.rot90(image, -1) + 2 * image.swapaxes(0, 1) * image[:, :1, :1]
    assert draw(sheet, sky=2).linear[4::8, 4::8, :3] == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize("double_sided", [False, True])
@pytest.mark.parametrize("scale", [(1, 1, 1), (-1, 1, 1), (1, 1, -1), (-1, -1, -1), (-1, 1, -1)])
def test_only_a_double_sided_sheet_shows_from_behind_however_it_is_mirrored(
    draw, double_sided, scale
):
    def sheet(**node):
        return Sheet({"doubleSided": double_sided}, node, NORMAL=FORWARDS)

    ways = (sheet(scale=scale), {}), (shown_by_two_nodes(sheet(scale=scale)), {})
    for each, place in (*ways, (sheet(), {"scale": scale})):
        for z in (1, -1):
            shows = double_sided or z == scale[2]
            assert draw(each, z, **place).normal[8, 8] == pytest.approx((0, 0, z * shows), abs=1e-3)


def test_a_single_sided_roof_shades_the_floor_from_either_side(backend, load):
    scene = sv.Scene(sv.Camera((0, 1, 0), (0, 0, 0)), lights=[sv.DirectionalLight((0, 1, 0))])
    renderer = sv.Renderer((8, 8), backend)
    for tilt, aside, light in (90, 0, 0), (-90, 0, 0), (90, 3, 1):
        roof = load(Sheet(), position=(aside, 2, 0), rotation=(tilt, 0, 0))
        scene.meshes = [floor(2, matte()), *roof]
        assert renderer.render(scene).linear[4, 4, 1] == pytest.approx(light, abs=0.01)


@pytest.mark.parametrize(
    ("tilt", "above", "in_lake"), [(0, True, True), (180, False, False), (90, False, True)]
)
def test_the_lake_mirrors_the_side_that_faces_it(backend, load, tilt, above, in_lake):
    lake, camera = sv.Lake(color=(0, 0, 0), radius=1e3), sv.Camera((0, 4, 0), (0, 4, -1))
    meshes = load(Sheet(UNLIT), position=(0, 2.5, -10), rotation=(tilt, 0, 0))
    scene = sv.Scene(camera, meshes=meshes, lake=lake, wind=sv.Wind(speed=0))
    frame = sv.Renderer((96, 96), backend, outputs="instances", **RAW).render(scene)
    assert (frame.instances.any(), frame.linear[72:, :, 1].max() > 0.01) == (above, in_lake)


def test_an_accessor_without_a_view_starts_as_zeros(load):
    sheet = Sheet(COLOR_0=(1, 1, 1))
    positions, _, colors, _ = sheet.tree["accessors"]
    places = {"bufferView": sheet.view(bytes([1, 3])), "componentType": 5121}
    values = {"bufferView": positions.pop("bufferView")}
    positions["sparse"] = {"count": 2, "indices": places, "values": values}
    del colors["bufferView"]
    (mesh,) = load(sheet)
    assert mesh.vertices.tolist() == [[0, 0, 0], [-1, -1, 0], [0, 0, 0], [1, -1, 0]]
    assert not mesh.colors.any()


def test_a_texture_without_an_image_or_coordinates_still_draws(draw):
    sheet = Sheet(UNLIT)
    sheet.surface["baseColorTexture"] = sheet.texture(QUADRANTS, NEAREST, texCoord=1)
    assert draw(sheet).linear[8, 8, :3] == pytest.approx((1, 0, 0), abs=0.001)
    del sheet.tree["textures"][0]["source"]
    with pytest.warns(sv.SkyvaleWarning, match="textures without an image"):
        assert draw(sheet).linear[8, 8, :3].tolist() == [1, 1, 1]


def test_a_third_set_of_coordinates_is_named(load):
    sheet = Sheet(TEXCOORD_1=(1, 1), TEXCOORD_2=(2, 2))
    for key, uv_set in {"normalTexture": 2, "occlusionTexture": 1, "emissiveTexture": 0}.items():
        sheet.material[key] = sheet.texture(LEANING, texCoord=uv_set)
    with pytest.warns(sv.SkyvaleWarning, match="third set"):
        (mesh,) = load(sheet)
    assert (mesh.uvs[0, 0], mesh.second_uvs[0, 0], mesh.material.normal_mapping.uv_set) == (1, 2, 1)


def test_a_node_s_morph_weights_outrank_its_mesh_s(load):
    sheet = Sheet(node={"scale": [2, 2, 2]}, COLOR_0=(0.5, 0.5, 0.5))
    tint = {"COLOR_0": sheet.accessor((0.5, 4, 0))}
    sheet.primitive["targets"] = [{"POSITION": sheet.accessor((0, 0, 1))}, tint]
    assert not load(sheet)[0].vertices[:, 2].any()
    sheet.tree["meshes"][0]["weights"] = [0.25, 0.5]
    sheet.tree["meshes"].append({"primitives": [{"attributes": {"POSITION": 0}, "mode": 5}]})
    sheet.tree["nodes"] += [{"mesh": 0, "weights": [3, 0]}, {"mesh": 1}]
    sheet.tree["scenes"][0]["nodes"] = [0, 1, 2]
    usual, other_mesh, own = load(sheet)
    assert [mesh.vertices[0, 2] for mesh in (usual, other_mesh, own)] == [0.5, 0, 3]
    assert (usual.colors[0].tolist(), own.colors[0].tolist()) == ([0.75, 1, 0.5], [0.5] * 3)


@pytest.mark.parametrize("instanced", [False, True])
def test_a_node_in_map_coordinates_comes_back_whole(draw, instanced):
    place, tilt = np.array([500_000.3, 100, -5_200_000.2]), [0.1, 0.3, 0, 0.9]
    sheet = Sheet(node={"translation": place.tolist(), "rotation": tilt})
    far = draw(shown_by_two_nodes(sheet) if instanced else sheet, position=-place)
    np.testing.assert_allclose(far.depth, draw(Sheet(node={"rotation": tilt})).depth, atol=1e-5)


def test_all_that_a_model_brings_survives_a_scene_file(tmp_path):
    more = {"NORMAL": FORWARDS, "TANGENT": (0, 1, 0, -1), "COLOR_0": (1, 1, 1, 0.3)}
    node = {"translation": [500_000.3, 0, 0]}
    sheet = Sheet({"alphaMode": "MASK", "alphaCutoff": 0.1}, node, TEXCOORD_1=(0, 1), **more)
    sheet.material["normalTexture"] = sheet.texture(LEANING, {"wrapT": 33648}, scale=2)
    sheet.material["occlusionTexture"] = sheet.texture([[9]], NEAREST, texCoord=1, strength=0.5)
    (tmp_path / "apart").mkdir()
    scene = sv.Scene(meshes=sv.load_model(sheet.write(tmp_path / "a.glb")))
    material = scene.meshes[0].material
    material.alpha, material.unlit, material.albedo_mapping = 0.5, True, sv.TextureMapping()
    material.normal_mapping.rotation, material.occlusion_mapping = 30, None
    for path, names_file in (tmp_path / "a.toml", True), (tmp_path / "apart/a.toml", False):
        sv.save_scene(scene, path)
        assert sv.load_scene(path) == scene and ("a.glb" in path.read_text()) == names_file


def test_trimesh_finds_the_same_triangles_facing_the_same_way(tmp_path):
    random, made = np.random.default_rng(0), trimesh.Scene()
    parent = made.graph.base_frame
    for number in range(6):
        matrix = trimesh.transformations.random_rotation_matrix(random.random(3))
        matrix[:3] *= (*random.uniform(0.5, 2, 3), 1) * np.array([(-1) ** number, 1, 1, 1])
        matrix[:3, 3] = random.uniform(-3, 3, 3)
        shape = trimesh.creation.cone(1 + number, 2, sections=5 + number)
        parent = made.add_geometry(shape, f"{number}", parent_node_name=parent, transform=matrix)
    made.export(tmp_path / "a.glb")
    theirs = sorted(trimesh.load(tmp_path / "a.glb").dump(), key=lambda mesh: len(mesh.faces))
    for ours, other in zip(sv.load_model(tmp_path / "a.glb"), theirs, strict=True):
        own = trimesh.Trimesh(ours.vertices, ours.faces, process=False)
        assert own.triangles_center == pytest.approx(other.triangles_center, abs=1e-4)
        assert own.face_normals == pytest.approx(other.face_normals, abs=1e-4)
        assert own.volume > 0
