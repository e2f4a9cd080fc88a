import gc

import numpy as np
import pytest

from skyvale import SkyvaleError
from skyvale.gpu import Buffer, Texture, open_gpu
from skyvale.gpu.adapters import _has_compute
from skyvale.gpu.timers import Stopwatch, Timestamps
from skyvale.gpu.wgsl import assemble

SOURCE = """
struct Inner { a: f32, b: vec2u }
struct Given { scale: f32, shift: vec3f, slot: u32, turn: mat4x4f, inner: array<Inner, 2> }
var<uniform> given: Given;
var<storage, read_write> sums: array<f32>;
var unused: texture_2d<f32>;
var picture: texture_storage_2d<rgba16float, write>;
override GAIN: f32 = 1.0;
@default fn extra() -> f32 { return 0.0; }

@compute @workgroup_size(1)
fn add() {
    let unused = given.turn[3].x + f32(given.inner[1].b.y);
    sums[given.slot] = GAIN * given.scale + given.shift.z + unused + extra();
}

@compute @workgroup_size(8, 8)
fn paint(@builtin(global_invocation_id) id: vec3u) {
    textureStore(picture, id.xy, vec4f(vec3f(id), 1.0));
}
"""
HOOK = "@hook fn extra() -> f32 { return 1000.0; }"


def given(slot):
    turn = np.arange(16).reshape(4, 4)
    inner = [(0, (0, 0)), (0, (0, 100))]
    return {"scale": slot, "shift": (0, 0, 0.5), "slot": slot, "turn": turn, "inner": inner}


def test_each_dispatch_sees_its_own_uniforms(gpu, commands):
    kernel = gpu.kernel((), "add", SOURCE + HOOK, GAIN=2.0)
    sums = Buffer(gpu, 12)
    for slot in range(3):
        commands.dispatch(kernel, 1, sums=sums, given=given(slot))
    result = commands.read(sums, (3,), np.float32)
    commands.submit()
    assert result.get().tolist() == [1112.5, 1114.5, 1116.5]


def test_more_uniforms_than_one_submission_holds_all_arrive(gpu, commands):
    kernel, sums = gpu.kernel((), "add", SOURCE), Buffer(gpu, 40)
    for slot in range(17_000):
        commands.dispatch(kernel, 0 if slot >= 10 else 1, sums=sums, given=given(slot))
    result = commands.read(sums, (10,), np.float32)
    commands.submit()
    assert result.get().tolist() == [112.5 + slot for slot in range(10)]


def test_a_texture_of_odd_width_reads_back_without_padding(gpu, commands):
    picture = Texture(gpu, (13, 5), "rgba16float")
    commands.dispatch(gpu.kernel((), "paint", SOURCE), picture.size, picture=picture)
    result = commands.read_texture(picture)
    commands.submit()
    assert np.array_equal(result.get()[..., [1, 0]], np.indices((5, 13)).transpose(1, 2, 0))


def test_a_view_of_a_result_is_not_overwritten_by_later_ones(gpu, commands):
    def read(value):
        result = commands.read(Buffer(gpu, np.full(64, value, np.uint32)), (64,), np.uint32)
        commands.submit()
        return result.get()[:2]

    assert [view.tolist() for view in [read(value) for value in range(4)]] == [
        [value, value] for value in range(4)
    ]


def test_bind_groups_do_not_keep_resources_alive(gpu, commands):
    commands.dispatch(gpu.kernel((), "add", SOURCE), 1, sums=Buffer(gpu, 4), given=given(0))
    commands.submit()
    gc.collect()
    assert not commands._bound


@pytest.mark.parametrize("kind", [Stopwatch, Timestamps])
def test_steps_that_ran_are_listed_and_timed(gpu, commands, kind):
    commands.timers = kind(commands)
    picture = Texture(gpu, (256, 256), "rgba16float")
    commands.step("idle")
    commands.step("paint")
    commands.dispatch(gpu.kernel((), "paint", SOURCE), picture.size, picture=picture)
    assert list(commands.steps) == list(commands.timers.collect()) == ["paint"]


def test_only_what_an_entry_reaches_is_bound():
    assert {b.name for b in assemble((), ("add",), SOURCE).bindings} == {"given", "sums"}


def test_a_name_declared_twice_is_refused():
    with pytest.raises(NameError, match="sums"):
        assemble((), ("add",), SOURCE + "fn sums() {}")


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (HOOK.replace("extra", "exrta"), "hook 'exrta' overrides no @default.*'extra'"),
        ("@hook fn paint() {}", "hook 'paint' overrides no @default"),
        (HOOK.replace("@hook", ""), "'extra' is declared twice"),
        (HOOK + HOOK.replace("1000", "2000"), "'extra' is declared twice"),
    ],
)
def test_a_hook_must_be_the_one_that_overrides_a_default(more, message):
    with pytest.raises(NameError, match=message):
        assemble((), ("add",), SOURCE + more)


@pytest.mark.parametrize(
    ("backend_type", "description", "expected"),
    [
        ("OpenGL", "3.3.0 NVIDIA 580.95.05", False),
        ("OpenGL", "4.5 (Core Profile) Mesa 22.3.6", True),
        ("OpenGL", "OpenGL ES 3.0 Mesa 22.3.6", False),
        ("OpenGL", "OpenGL ES 3.2 Mesa 22.3.6", True),
        ("Vulkan", "1.0.2", True),
    ],
)
def test_opengl_has_compute_by_its_version(backend_type, description, expected):
    assert _has_compute({"backend_type": backend_type, "description": description}) == expected


def test_an_unknown_adapter_is_refused_with_the_known_ones(gpu):
    with pytest.raises(SkyvaleError, match="there are"):
        open_gpu(adapter="no such thing")


def test_conditions_may_read_many_uniforms(gpu, commands):
    """Mesa 22's software Vulkan driver crashes on this, unless its slots are avoided."""
    numbers = range(8)
    source = "struct Limit { value: vec4f }\nvar<storage, read_write> sums: array<f32>;\n"
    source += "".join(f"var<uniform> limit{n}: Limit;\n" for n in numbers)
    source += "@compute @workgroup_size(1) fn count(@builtin(global_invocation_id) id: vec3u) {\n"
    source += "".join(
        f"if limit{n}.value.w > f32(id.x) {{ sums[id.x] += {2**n}.0; }}\n" for n in numbers
    )
    sums = Buffer(gpu, 32)
    limits = {f"limit{n}": {"value": (0, 0, 0, n)} for n in numbers}
    commands.dispatch(gpu.kernel((), "count", source + "}"), 8, limits, sums=sums)
    result = commands.read(sums, (8,), np.float32)
    commands.submit()
    assert result.get().tolist() == [256 - 2 ** (n + 1) for n in numbers]


LOADS = """
var grid: texture_2d<f32>;
var blend: sampler;
var<storage, read_write> found: array<f32>;

fn other(grid: f32) -> f32 { return grid; }

@compute @workgroup_size(1)
fn look() {
    let inner = vec2i(i32(textureLoad(grid, vec2u(1u, 0u), 0).r), 1);
    let corner = min(inner, vec2i(0, 1));
    found[0] = textureLoad(grid, vec2i(i32(textureLoad(grid, corner, 0).r), 1), 0).r;
    found[1] = other(textureSampleLevel(grid, blend, vec2f(0.5), 0.0).r);
}
"""


def test_one_texture_is_loaded_and_sampled(gpu, commands):
    texels = np.repeat([[4.0, 2.0], [1.0, 9.0]], 4).reshape(2, 2, 4)
    grid, found = Texture(gpu, (2, 2), "rgba16float").write(texels), Buffer(gpu, 8)
    commands.dispatch(gpu.kernel((), "look", LOADS), 1, grid=grid, blend=gpu.sampler(), found=found)
    result = commands.read(found, (2,), np.float32)
    commands.submit()
    assert result.get().tolist() == [9.0, 4.0]


PAIR = """
var first: texture_2d<f32>;
var second: texture_2d<f32>;
var<storage, read_write> found: array<f32>;

@compute @workgroup_size(1)
fn look() {
    found[0] = textureLoad(first, vec2u(), 0).r;
    found[1] = textureLoad(second, vec2u(), 0).r;
}
"""


def test_textures_of_different_kinds_may_change_places(gpu, commands):
    plain = Texture(gpu, (2, 2), "r32float").write(np.full(4, 1.0))
    mipped = Texture(gpu, (2, 2), "r32float", 2).write(np.full(4, 2.0))
    kernel, found, results = gpu.kernel((), "look", PAIR), Buffer(gpu, 8), []
    for first, second in (plain, mipped), (mipped, plain):
        commands.dispatch(kernel, 1, first=first, second=second, found=found)
        results.append(commands.read(found, (2,), np.float32))
    commands.submit()
    assert [each.get().tolist() for each in results] == [[1.0, 2.0], [2.0, 1.0]]


READS = """
var loaded: texture_2d<f32>;
var sampled: texture_2d<f32>;
var nearest: sampler;
var<storage, read_write> found: array<f32>;

@compute @workgroup_size(1)
fn look() {
    found[0] = textureLoad(loaded, textureDimensions(loaded) - 1u, 0).r;
    found[1] = textureLoad(sampled, vec2u(1u, 0u), 0).r;
    found[2] = textureSampleLevel(sampled, nearest, vec2f(0.25, 0.75), 0.0).r;
}
"""


@pytest.mark.parametrize("is_shared", [False, True])
def test_no_texture_is_bound_both_as_storage_and_as_sampled(gpu, commands, monkeypatch, is_shared):
    """Vulkan wants another layout of the image for each."""
    groups, create = [], gpu.device.create_bind_group_layout

    def noting(entries):
        groups.append([kind for each in entries for kind in each if "texture" in kind])
        return create(entries=entries)

    monkeypatch.setattr(gpu.device, "create_bind_group_layout", noting)
    sampled, other = (Texture(gpu, (2, 2), "r32float").write(np.arange(4.0)) for _ in range(2))
    entry = f"look_{is_shared}"  # A kernel of its own, which has no layout yet.
    kernel, found = gpu.kernel((), entry, READS.replace("look", entry)), Buffer(gpu, 12)
    textures = {"sampled": sampled, "loaded": sampled if is_shared else other}
    commands.dispatch(kernel, 1, textures, nearest=gpu.sampler("nearest"), found=found)
    result = commands.read(found, (3,), np.float32)
    commands.submit()
    assert result.get().tolist() == [3.0, 1.0, 2.0]
    as_storage = gpu.profile.rewrites_kernels and not is_shared
    assert sorted(*groups) == ["storage_texture" if as_storage else "texture", "texture"]


LOOPS = """
struct Limits { none: u32, each: array<vec4u, 2> }
var<uniform> limits: Limits;
var<storage, read_write> found: array<u32>;

@compute @workgroup_size(1)
fn count() {
    for (var k = 0u; k < limits.none; k++) { found[0] += 1u; }
    for (var k = 0u; k < 2u; k++) {
        for (var turn = 0u; turn < limits.each[k].x; turn++) {
            let turn = 10u;
            found[1] += turn;
        }
    }
    for (var k = 0u; k < limits.each[1].x; k++) {
        if k == 1u { continue; }
        found[2] += 1u << k;
    }
    while found[3] < 100u {
        if found[3] == limits.each[0].x { break; }
        found[3]++;
    }
}
"""


def test_uniforms_mean_the_same_after_rewriting(gpu, commands):
    found, limits = Buffer(gpu, 16), {"none": 0, "each": [(3, 0, 0, 0), (4, 0, 0, 0)]}
    commands.dispatch(gpu.kernel((), "count", LOOPS), 1, found=found, limits=limits)
    result = commands.read(found, (4,), np.uint32)
    commands.submit()
    assert result.get().tolist() == [0, 70, 0b1101, 3]


VISITS = """
var<storage, read_write> visits: array<atomic<u32>>;

@uneven @compute @workgroup_size(2, 2)
fn visit(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u) {
    atomicAdd(&visits[id.y * 64u + id.x], u32(all(id / vec3u(2u, 2u, 1u) == group)));
}
"""


@pytest.mark.parametrize("cores", [1, 2, 6, 128])
@pytest.mark.parametrize("size", [(2, 2), (54, 2), (6, 4), (10, 62)])
def test_an_uneven_kernel_still_runs_each_thread_once(gpu, commands, monkeypatch, cores, size):
    monkeypatch.setattr("os.cpu_count", lambda: cores)
    visits = Buffer(gpu, 4 * 64 * 64)
    commands.dispatch(gpu.kernel((), "visit", f"{VISITS} // {cores}"), size, visits=visits)
    result = commands.read(visits, (64, 64), np.uint32)
    commands.submit()
    assert (result.get()[: size[1], : size[0]] == 1).all()
    assert result.get().sum() == size[0] * size[1]
