"""A white surface that absorbs nothing returns all of an even light, from any side."""

import itertools

import numpy as np
import pytest
from shapes import RAW, quad, wall

import skyvale as sv
from skyvale.gpu import Buffer

MATERIALS = list(itertools.product((0.0, 0.2, 0.35, 0.6, 0.8, 1.0), (0, 0.5, 1), (0, 0.4, 1)))

# Sums the answer to light from all over the sky. It steps through half vectors, most finely about
# the normal, where the gloss peaks.
SUM_OF_LIGHTS = """
#import "render/lighting/brdf.wgsl"
var<storage, read_write> cases: array<vec4f>;
@compute @workgroup_size(1)
fn add_up(@builtin(global_invocation_id) id: vec3u) {
    let given = cases[id.x];
    var surface = plain_surface(vec3f(1.0), vec3f(0.0, 0.0, 1.0), given.x, LABEL_MESH);
    surface.metallic = given.y;
    surface.specular = given.z;
    let V = vec3f(sqrt(1.0 - given.w * given.w), 0.0, given.w);
    let lobes = lobes_of(surface, plain_finish(), V);
    var sum = 0.0;
    for (var step = 0u; step < 128u * 32u; step++) {
        let t = (f32(step / 32u) + 0.5) / 128.0;
        let tilt = 0.5 * PI * t * t;
        let turn = PI * (f32(step % 32u) + 0.5) / 32.0;
        let H = vec3f(sin(tilt) * vec2f(cos(turn), sin(turn)), cos(tilt));
        let steradians = 4.0 * max(dot(V, H), 0.0) * sin(tilt) * (PI * t / 128.0) * (TAU / 32.0);
        sum += direct_response(surface, lobes, V, reflect(-V, H), 0.0).g * steradians / PI;
    }
    cases[id.x].x = sum;
}
"""


def test_under_an_even_sky_every_white_material_vanishes(backend):
    angles = np.radians(np.linspace(0, 89, 32))
    meshes = []
    for row, (roughness, metallic, specular) in enumerate(MATERIALS):
        material = sv.Material((1, 1, 1), roughness=roughness, metallic=metallic, specular=specular)
        for column, angle in enumerate(angles):
            normals = [(np.sin(angle), 0, np.cos(angle))] * 4
            corner = (column - 16, row - 27, -2700)
            meshes.append(quad(corner, (1, 0, 0), (0, 1, 0), material, normals=normals))
    scene = sv.Scene(sv.Camera(fov=np.degrees(0.02)), meshes=meshes)
    even = sv.Shader("shader_type sky; void sky() { COLOR = vec3(1.0); }")
    scene.environment.sky = sv.Sky(sv.ShaderMaterial(even))
    frame = sv.Renderer((32, 54), backend, outputs="instances", **RAW).render(scene)
    assert len(np.unique(frame.instances)) == len(meshes)
    np.testing.assert_allclose(frame.linear[..., :3], 1, atol=0.005)


def test_direct_light_from_all_over_the_sky_is_all_returned(gpu, commands):
    cosines = (0.05, 0.15, 0.3, 0.5, 0.75, 1.0)
    cases = np.float32([(*each, c) for each in MATERIALS if each[0] > 0 for c in cosines])
    sums = Buffer(gpu, cases)
    commands.dispatch(gpu.kernel((), "add_up", SUM_OF_LIGHTS), len(cases), cases=sums)
    result = commands.read(sums, cases.shape, np.float32)
    commands.submit()
    np.testing.assert_allclose(result.get()[:, 0], 1, atol=0.03)


def test_rough_metal_deepens_its_colour_and_a_mirror_keeps_it(backend):
    def seen(roughness):
        metal = sv.Material((1, 0.5, 0), roughness=roughness, metallic=1)
        scene = sv.Scene(meshes=[wall(9, 1, metal)])
        scene.environment.background_color = (1, 1, 1)
        return sv.Renderer((9, 9), backend, **RAW).render(scene).linear[4, 4, :3]

    assert seen(0) == pytest.approx((1, 0.5, 0), abs=0.005)
    once = 1 - np.log(2)  # Of GGX at a roughness of 1, seen from straight above.
    assert seen(1) == pytest.approx((1, 0.5 * once / (1 - 0.5 * (1 - once)), 0), abs=0.01)
