"""Uniforms, built-ins and textures reach the pixel, and a variant keeps only what it uses."""

import numpy as np
import pytest
from sky.language.probe import HOST, draw, shader

from skyvale.gpu import Buffer, Texture
from skyvale.sky.language import TextureTraits, Variant, compile_shader, write_wgsl

PLAIN = TextureTraits()


@pytest.mark.parametrize("software", [True, False])
def test_every_kind_of_uniform_is_read_where_it_is_packed(gpu, software):
    uniforms = """
        uniform bool on; uniform bvec3 flags; uniform ivec2 cell; uniform uint big; uniform float f;
        uniform mat2 m2; uniform mat3 m3; uniform float list[3]; uniform mat2 turns[2];
        float sum(float values[3]) { return values[0] + values[1] + values[2]; }"""
    body = """
        int i = int(FRAGCOORD.x);
        COLOR = vec3(list[i + 1], turns[i][1].x, sum(list));
        if (i == 1) COLOR = vec3(flags) * float(on) + vec3(vec2(cell), float(big >> 31u));
        if (i == 2) COLOR = m3[1] + vec3(m2[1], f);
        ALPHA = turns[1][0].y;"""
    values = {
        "on": (True,),
        "flags": (True, False, True),
        "cell": (-3, 4),
        "big": (2**31,),
        "f": (0.5,),
        "m2": (1, 2, 3, 4),
        "m3": tuple(range(9)),
        "list": (10, 20, 30),
        "turns": tuple(range(8)),
    }
    code = shader(body, uniforms)
    pixels = draw(gpu, code, size=(3, 1), values=values, constants=(), software=software)
    assert pixels[0].tolist() == [[20, 2, 60, 5], [-2, 4, 2, 5], [6, 8, 5.5, 5]]


def test_built_ins_come_from_the_host(gpu):
    body = """
        COLOR = POSITION * TIME + vec3(WIND_OFFSET, HALF_RES_COLOR.a);
        COLOR += LIGHT1_COLOR * LIGHT1_ENERGY;
        COLOR += LIGHT2_COLOR + vec3(float(LIGHT2_ENABLED));
        ALPHA += textureLod(RADIANCE, EYEDIR, 3.0).a + float(textureSize(RADIANCE, 0).x);"""
    assert draw(gpu, shader(body), lights=2)[0, 0].tolist() == [11.5, 14, 8.5, 644]


def test_quality_is_a_constant_of_the_variant(gpu):
    program = compile_shader(shader("for (int i = 0; i < 8 << QUALITY; i++) COLOR.r += 1.0;"))
    assert draw(gpu, program, quality=1)[0, 0, 0] == 16
    assert not write_wgsl(program, Variant()).loops


def test_a_shader_may_declare_the_extensions_names_itself(gpu):
    own = "uniform float WIND_OFFSET = 3.0; float cloud_shadow(vec3 p) { return p.x; }"
    program = compile_shader(shader("COLOR.r = cloud_shadow(vec3(WIND_OFFSET));", own))
    assert draw(gpu, program)[0, 0, 0] == 3
    assert set(program.roots) == {"sky"}
    assert "WIND_OFFSET" not in program.builtins


@pytest.mark.parametrize(
    ("root", "functions", "expected"),
    [
        ("cloud_shadow", "float cloud_shadow(vec3 p) { return p.y * TIME; }", [5, 5, 5]),
        ("sun_transmittance", "vec3 sun_transmittance(vec3 d) { d *= 2.0; return d; }", [2, 4, 6]),
        ("cloud_shadow", "", [1, 1, 1]),
    ],
)
def test_the_host_can_call_an_extension_function(gpu, commands, root, functions, expected):
    wgsl = write_wgsl(compile_shader(shader("", functions)), Variant(root=root)).wgsl
    entry = f"""@compute @workgroup_size(1) fn main() {{
        pixels[0] = vec4f(vec3f(sky_{root}(vec3f(1.0, 2.0, 3.0))), 0.0); }}"""
    pixels = Buffer(gpu, 16)
    commands.dispatch(gpu.kernel((), "main", wgsl + HOST + entry), 1, pixels=pixels)
    result = commands.read(pixels, (3,), np.float32)
    commands.submit()
    assert result.get().tolist() == expected


def test_a_variant_drops_dead_branches_with_their_textures():
    declarations = """uniform bool detail; uniform sampler2D near; uniform sampler2D far;
        vec3 look(sampler2D map, bool wanted) {
            return wanted ? texture(map, vec2(TIME)).rgb : vec3(0);
        }"""
    body = """if (AT_HALF_RES_PASS) { COLOR = look(near, detail); }
        else if (LIGHT0_ENABLED) { COLOR = textureLod(far, SKY_COORDS, 1.0).rgb; }"""
    program = compile_shader(shader(body, declarations))

    def used(**variant):
        textures = tuple((name, TextureTraits(mipmapped=True)) for name in ("near", "far"))
        result = write_wgsl(program, Variant(textures=textures, **variant))
        return (
            [each.name for each in result.textures],
            result.needs_derivatives,
            result.builtins - {"COLOR"},
        )

    assert used() == ([], False, set())
    assert used(lights=1) == (["far"], False, {"SKY_COORDS"})
    assert used(half_res=True) == (["near"], True, {"TIME"})
    assert used(half_res=True, constants=(("detail", False),)) == ([], False, set())
    assert program.builtins >= {"TIME", "SKY_COORDS", "LIGHT0_ENABLED"}


def test_unset_samplers_give_their_hinted_colours(gpu):
    samplers = """uniform sampler2D a; uniform sampler3D b : hint_default_transparent;
        uniform sampler2D c : hint_normal;"""
    body = (
        "COLOR = vec3(texture(a, SCREEN_UV).g, texture(b, EYEDIR).a, texelFetch(c, ivec2(0), 0).r);"
    )
    assert draw(gpu, shader(body, samplers))[0, 0, :3] == pytest.approx([1, 0, 128 / 255])


def red(gpu, values, size, **options):
    return Texture(gpu, size, "r16float", **options).write(np.array(values))


def test_texture_functions(gpu):
    samplers = """uniform sampler2D flat_map; uniform sampler2DArray layers;
        uniform sampler3D volume;
        uniform samplerCube cube; uniform sampler2D many[3]; uniform isampler2D whole;
        float read(sampler2D map) { return texture(map, vec2(0.5)).g; }"""
    lines = {
        "texture(flat_map, vec2(0.5))": (25, 25, 25, 1),
        "textureProj(flat_map, vec3(1.5, 0.5, 2.0))": (20, 20, 20, 1),
        "textureGather(flat_map, vec2(0.5), 2)": (30, 40, 20, 10),
        "vec4(texture(layers, vec3(0.5, 0.5, 1.6)).r, texture(layers, vec3(0.5, 0.5, 9.0)).r,"
        "texelFetch(layers, ivec3(0, 0, 1), 0).r, float(textureSize(layers, 0).z))": (7, 8, 6, 4),
        "vec4(texture(volume, vec3(0.5)).r, vec3(textureSize(volume, 0)))": (3, 1, 1, 2),
        "vec4(texture(cube, vec3(0, -1, 0)).r, texture(cube, vec3(0, 0, 1)).r, 0, 0)": (3, 4, 0, 0),
        "vec4(read(many[int(zero)]), read(many[int(zero) + 1]), read(many[2]), 0)": (9, 1, 2.5, 0),
        "vec4(texelFetch(whole, ivec2(0), 0) + 1)": (10, 1, 1, 2),
    }
    square, nine = red(gpu, [1, 2, 3, 4], (2, 2)), red(gpu, [9], (1, 1))
    textures = {
        "flat_map": (square, TextureTraits(grey=True, scaled=True)),
        "layers": (red(gpu, [5, 6, 7, 8], (1, 1, 4)), PLAIN),
        "volume": (red(gpu, [2, 4], (1, 1, 2), volume=True), PLAIN),
        "cube": (red(gpu, range(6), (1, 1, 6)), PLAIN),
        "many[0]": (nine, TextureTraits(grey=True)),
        "many[2]": (square, TextureTraits(grey=True)),
        "whole": (nine, PLAIN),
    }
    body = f"""vec4 all[] = {{{", ".join(lines)}}};
        vec4 c = all[int(FRAGCOORD.x)]; COLOR = c.rgb; ALPHA = c.a;"""
    code = shader(body, f"uniform float zero; {samplers}")
    pixels = draw(gpu, code, size=(len(lines), 1), textures=textures, scales={"flat_map": 10})
    np.testing.assert_allclose(pixels[0], list(lines.values()), atol=0.02)


def test_mips_follow_the_filter_and_derivatives_work_under_a_varying_branch(gpu):
    texture = Texture(gpu, (4, 4), "r16float", mips=3)
    for mip in range(3):
        texture.write(np.full((4 >> mip) ** 2, mip), mip)
    body = """if (FRAGCOORD.y < 2.0) {
            vec2 uv = FRAGCOORD.xy * 0.5;
            COLOR = vec3(texture(mips, uv).r, textureLod(top, uv, 2.0).r, 0.0);
            COLOR.b = textureQueryLod(mips, uv).y;
            ALPHA = dFdy(SCREEN_UV.y) + float(textureQueryLevels(top));
        }"""
    samplers = "uniform sampler2D mips; uniform sampler2D top : filter_linear;"
    textures = dict.fromkeys(("mips", "top"), (texture, TextureTraits(mipmapped=True)))
    pixels = draw(gpu, shader(body, samplers), size=(4, 4), textures=textures)
    assert pixels[1, 1] == pytest.approx([1, 0, 1, 3.25], abs=0.01)
