import numpy as np
import pytest
from shapes import RAW, wall

import skyvale as sv
from skyvale.core.srgb import srgb_to_linear
from skyvale.render.meshes import upload

CORNERS = np.array([(0, 0), (1, 0), (0, 1), (1, 1)])


def showing(image, repeats=1, **more):
    """A scene that the unlit image fills."""
    material = sv.Material((1, 1, 1), albedo_texture=image, unlit=True, **more)
    return sv.Scene(sv.Camera(fov=90), meshes=[wall(1, 1, material, uvs=repeats * CORNERS)])


@pytest.fixture
def renderer(backend):
    return sv.Renderer((16, 16), backend, outputs="instances", **RAW)


@pytest.mark.parametrize("beside", [None, np.ones((2, 2))], ids=["alone", "beside floats"])
def test_every_byte_is_decoded(renderer, beside):
    image = np.arange(256, dtype="u1").reshape(16, 16)
    nearest = sv.TextureMapping(mag_filter="nearest")
    seen = renderer.render(showing(image, albedo_mapping=nearest, occlusion_texture=beside))
    np.testing.assert_allclose(seen.linear[..., 1], srgb_to_linear(image / 255), rtol=0.002)


@pytest.mark.parametrize("texels_a_pixel", [1, 4])
def test_a_bright_float_texture_keeps_its_dark_parts(renderer, texels_a_pixel):
    image = np.geomspace(0.01, 10_000, 256).reshape(16, 16)
    larger = image.repeat(texels_a_pixel, 0).repeat(texels_a_pixel, 1)
    nearest = sv.TextureMapping(mag_filter="nearest", min_filter="nearest", mip_filter="nearest")
    scene = showing(np.full((2, 2), 0, "u1"), emission_texture=larger, emission_mapping=nearest)
    material = scene.meshes[0].material
    material.emission, material.unlit, material.specular = (1, 1, 1), False, 0
    np.testing.assert_allclose(renderer.render(scene).linear[..., 1], image, rtol=0.01)


@pytest.mark.parametrize("shape", [(64, 64), (3, 3), (1, 7), (23, 47), (255, 6)])
def test_a_far_texture_sends_its_mean_light(renderer, shape):
    image = np.random.default_rng(0).integers(0, 256, (*shape, 4), "u1")
    image[-1], image[:, -1, 0] = (255, 255, 0, 0), 0  # An odd end counts, and alpha does not.
    expected = srgb_to_linear(image[..., :3] / 255).mean(axis=(0, 1))
    seen = renderer.render(showing(image, 64)).linear[..., :3]
    np.testing.assert_allclose(seen, np.broadcast_to(expected, seen.shape), atol=0.004)


def test_numbers_are_averaged_as_they_are(renderer):
    stripes = np.tile(np.uint8([0, 255]), (64, 32))
    scene = showing(None, occlusion_texture=stripes, specular=0)
    scene.meshes[0].material.unlit, scene.environment.background_color = False, (1, 1, 1)
    assert renderer.render(scene).linear[..., 1] == pytest.approx(0.5, abs=0.005)


@pytest.mark.parametrize("dtype", ["u1", "f4"])
@pytest.mark.parametrize("repeats", [0.2, 1.1, 7.3, 91.7])
def test_a_cut_out_keeps_its_colour_and_its_coverage_at_any_distance(backend, dtype, repeats):
    leaves = (np.random.default_rng(0).random((45, 45)) < 0.3).repeat(3, 0).repeat(3, 1)
    image = np.where(leaves[..., None], (0, 1, 0, 1), (1, 0, 1, 0)) * (255 if dtype == "u1" else 1)
    scene = showing(image.astype(dtype), repeats, alpha_cutoff=0.5)
    frame = sv.Renderer((64, 64), backend, outputs="instances", **RAW).render(scene)
    assert frame.instances.mean() == pytest.approx(0.3, abs=0.04 if repeats > 1 else 0.1)
    assert abs(frame.linear[frame.instances > 0][:, :3] - (0, 1, 0)).max() < 0.002


def test_one_image_may_be_a_mask_in_one_material_and_opaque_in_another(renderer):
    image = sv.Texture(np.tile(np.uint8([[255, 0, 0, 255], [0, 0, 255, 102]]), (64, 32, 1)))
    scene = showing(image, alpha_cutoff=0.1)
    assert renderer.render(scene).linear[8, 8, :3] == pytest.approx((5 / 7, 0, 2 / 7), abs=0.005)
    opaque = scene.meshes[0].material.replace(alpha_cutoff=0)
    scene.meshes.append(wall(0.2, 0.5, opaque, uvs=CORNERS))
    seen = renderer.render(scene).linear[8, [0, 8], :3]
    assert seen == pytest.approx(np.array([(5 / 7, 0, 2 / 7), (0.5, 0, 0.5)]), abs=0.005)


def test_edits_to_textures_and_mappings_are_seen_and_upload_no_triangles(renderer):
    mapping = sv.TextureMapping(mag_filter="nearest")
    scene = showing(np.uint8([[0, 255]]), albedo_mapping=mapping)
    material = scene.meshes[0].material
    assert renderer.render(scene).linear[8, 4, 1] == 0
    for part, name, value, expected in (
        (mapping, "offset", (0.5, 0), 1),
        (material.albedo_texture, "pixels", np.uint8([[[188, 0]]]), 0.5),
        (material, "alpha_cutoff", 0.5, 0),
        (material, "albedo_texture", None, 1),
        (material, "double_sided", False, 0),
    ):
        setattr(part, name, value)
        frame = renderer.render(scene)
        assert frame.linear[8, 4, 1] == pytest.approx(expected, abs=0.005), name
        assert "mesh bounds" not in frame.passes


def test_moving_vertices_filters_no_texture_again(renderer, monkeypatch):
    scene = showing(np.uint8([[255]]))
    renderer.render(scene)
    monkeypatch.delattr(upload, "Images")
    scene.meshes[0].vertices = scene.meshes[0].vertices + np.array([1, 0, 0])
    assert renderer.render(scene).linear[8, [4, 12], 1] == pytest.approx((0, 1), abs=0.001)


def test_a_texture_on_coordinates_that_the_mesh_lacks_is_refused(renderer):
    with pytest.raises(sv.SkyvaleError, match="needs second_uvs"):
        renderer.render(showing(np.uint8([[0]]), albedo_mapping=sv.TextureMapping(uv_set=1)))


def test_too_much_for_the_adapter_is_refused_by_name(renderer, gpu, monkeypatch):
    scene = showing(np.zeros((64, 64), "u1"))
    renderer.render(sv.Scene())
    monkeypatch.setitem(gpu.limits, "max-texture-dimension-2d", 64)
    with pytest.raises(sv.SkyvaleError, match="textures have 5,461 texels"):
        renderer.render(scene)
    with pytest.raises(sv.SkyvaleError, match="too many vertices"):
        renderer.render(sv.Scene(meshes=[sv.Mesh(np.zeros((64 * 4096 + 1, 3)), [])]))


def test_the_alpha_of_bytes_as_vertex_colours_is_linear():
    mesh = sv.Mesh([(0, 0, 0)], [], colors=np.uint8([[0, 188, 255, 51]]))
    assert mesh.colors[0] == pytest.approx([0, 0.5, 1, 0.2], abs=0.005)
