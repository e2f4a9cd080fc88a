import numpy as np
import pytest
from shapes import RAW, glow, matte, moved, wall

import skyvale as sv

CORNERS = [(0, 0), (1, 0), (0, 1), (1, 1)]
FILLS = np.tan(np.radians(37.5))  # Half the side of a wall at 1 m that fills a square picture.


@pytest.fixture
def renderer(backend):
    return sv.Renderer((32, 32), backend, outputs=("instances", "normal", "flow"), **RAW)


def test_edits_are_seen_and_moving_uploads_nothing(renderer):
    mesh = wall(0.2, 2, glow(1))
    scene = sv.Scene(meshes=[wall(9, 5, glow(0.25)), mesh])
    assert "mesh bounds" in renderer.render(scene).passes
    mesh.transform = moved(1, 0, 0)
    mesh.material.emission = (0, 0.5, 0)
    frame = renderer.render(scene)
    assert "mesh bounds" not in frame.passes
    assert frame.linear[16, [16, 26], :3].tolist() == [[0.25] * 3, [0, 0.5, 0]]
    mesh.vertices = mesh.vertices - (1, 0, 0)
    assert renderer.render(scene).instances[16, 16] == 2
    scene.meshes.pop()
    assert (renderer.render(scene).instances == 1).all()


def test_each_instance_has_its_own_number(renderer):
    copies = wall(0.2, 2, glow(1), instances=[moved(-1, 0, 0), moved(1, 0, 0)])
    frame = renderer.render(sv.Scene(meshes=[copies, wall(0.2, 2, glow(1))]))
    assert frame.instances[16, [5, 10, 16, 26]].tolist() == [1, 0, 3, 2]


def test_a_texture_is_upright_and_srgb(renderer):
    image = np.zeros((16, 16, 3), np.uint8)
    image[:8, :8] = 188, 0, 255
    material = glow(2.0).replace(emission_texture=image)
    frame = renderer.render(sv.Scene(meshes=[wall(FILLS, 1, material, uvs=CORNERS)]))
    assert frame.linear[8, 8, :3] == pytest.approx((1.006, 0, 2), abs=0.003)
    assert not frame.linear[[8, 24, 24], [24, 8, 24], :3].any()


def test_a_distant_texture_is_averaged(renderer):
    stripes = np.tile(np.float32([0, 8]), (256, 128))
    material = glow(1.0).replace(emission_texture=stripes)
    frame = renderer.render(sv.Scene(meshes=[wall(FILLS, 1, material, uvs=CORNERS)]))
    assert frame.linear[..., 0] == pytest.approx(4.0, rel=0.01)


def test_alpha_cuts_holes(renderer):
    image = np.full((8, 8, 4), 255, np.uint8)
    image[:, 4:, 3] = 0
    material = sv.Material(albedo_texture=image, alpha_cutoff=0.5)
    frame = renderer.render(sv.Scene(meshes=[wall(FILLS, 1, material, uvs=CORNERS)]))
    assert frame.instances[16].tolist() == [1] * 16 + [0] * 16


def test_a_normal_map_s_green_points_up_the_image(renderer):
    material = sv.Material(normal_texture=np.full((2, 2, 3), (0.68, 0.74, 0.9)))
    frame = renderer.render(sv.Scene(meshes=[wall(FILLS, 1, material, uvs=CORNERS)]))
    assert frame.normal[16, 16] == pytest.approx((0.36, 0.48, 0.8), abs=0.01)


def test_normals_stay_square_to_a_stretched_surface(renderer):
    tilted = sv.Mesh(
        [(-9, -1, -1), (9, -1, -1), (0, 1, -3)], [(0, 1, 2)], normals=[(0, 1, 1)] * 3,
        transform=np.diag([1, 4, 1, 1]),
    )  # fmt: skip
    normal = renderer.render(sv.Scene(meshes=[tilted])).normal[16, 16]
    assert normal == pytest.approx(np.array([0, 1, 4]) / 17**0.5, abs=0.002)


def test_flow_holds_the_motion_of_mesh_and_camera(renderer):
    mesh = wall(9, 2, matte())
    scene = sv.Scene(meshes=[mesh])

    def move(scene, time):
        mesh.transform = moved(0.1 * time, 0, 0)
        scene.camera = sv.Camera((0, 0.2 * time, 0), (0, 0.2 * time, -1))

    _, second = renderer.frames(scene, 2, fps=1, update=move)
    pixels_a_metre = 16 / FILLS / 2
    np.testing.assert_allclose(second.flow / pixels_a_metre, [[(0.1, 0.2)] * 32] * 32, atol=1e-3)


def test_empty_meshes_draw_nothing(renderer):
    scene = sv.Scene(meshes=[sv.Mesh([], []), wall(9, 1, glow(1), instances=[])])
    assert not renderer.render(scene).rgb.any()
    scene.meshes.append(wall(9, 1, glow(1)))
    assert (renderer.render(scene).instances == 2).all()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (([(0, 0, 0)] * 3, [(0, 1, 3)]), "index 3"),
        (([(0, 0, 0)] * 3, [(0, 1, -1)]), "Mesh.faces"),
        (([(0, 0, np.nan)] * 3, [(0, 1, 2)]), "finite"),
        (([(0, 0, 0)] * 3, [(0, 1, 2)], sv.Material(), [(0, 1, 0)]), "1 rows for 3"),
    ],
)
def test_bad_meshes_are_refused_by_name(arguments, words):
    with pytest.raises(sv.SkyvaleError, match=words):
        sv.Mesh(*arguments)


def test_an_edit_is_seen_after_a_flood_of_others(renderer):
    scene = sv.Scene(meshes=[wall(9, 2, glow(1))])
    renderer.render(scene)
    scene.meshes[0].material = glow(0.25)
    renderer.render(scene)
    scene.meshes[0].material.emission = (0.5, 0.5, 0.5)
    for _ in range(100):
        sv.Material()
    assert renderer.render(scene).linear[16, 16, 0] == 0.5


def test_meshes_lit_as_they_are_found_look_the_same(backend):
    shiny = sv.Material(albedo=(0.8, 0.3, 0.1), roughness=0.3, metallic=0.5)
    meshes = [wall(9, 5, matte(0.5)), wall(0.5, 3, shiny)]
    scene = sv.Scene(meshes=meshes, lights=[sv.DirectionalLight((0.4, 0.3, 1.0))])
    at_once, stored = (
        sv.Renderer((32, 32), backend, outputs=outputs).render(scene) for outputs in ((), "normal")
    )
    assert ("mesh surfaces" in at_once.passes, "mesh surfaces" in stored.passes) == (False, True)
    np.testing.assert_allclose(at_once.linear, stored.linear, rtol=1e-3)
    assert len(np.unique(stored.rgb)) > 10
