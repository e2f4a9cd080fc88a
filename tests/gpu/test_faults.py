"""A device that has only what WebGPU promises, one that is lost, and memory that runs out."""

import gc
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np
import pytest
from shapes import glow, wall

import skyvale as sv
from skyvale.gpu import Buffer, Commands, Gpu, device

# From "Limits" in the WebGPU specification.
DEFAULT_LIMITS = {
    "max-texture-dimension-2d": 8192,
    "max-texture-dimension-3d": 2048,
    "max-texture-array-layers": 256,
    "max-bind-groups": 4,
    "max-bindings-per-bind-group": 1000,
    "max-dynamic-uniform-buffers-per-pipeline-layout": 8,
    "max-sampled-textures-per-shader-stage": 16,
    "max-samplers-per-shader-stage": 16,
    "max-storage-buffers-per-shader-stage": 8,
    "max-storage-textures-per-shader-stage": 4,
    "max-uniform-buffers-per-shader-stage": 12,
    "max-uniform-buffer-binding-size": 64 << 10,
    "max-storage-buffer-binding-size": 128 << 20,
    "max-buffer-size": 256 << 20,
    "min-uniform-buffer-offset-alignment": 256,
    "min-storage-buffer-offset-alignment": 256,
    "max-compute-workgroup-storage-size": 16 << 10,
    "max-compute-invocations-per-workgroup": 256,
    "max-compute-workgroup-size-x": 256,
    "max-compute-workgroup-size-y": 256,
    "max-compute-workgroup-size-z": 64,
    "max-compute-workgroups-per-dimension": 65535,
}

KEPT = []  # Freeing one OpenGL device stops the others' draw calls, as they share a context.


@pytest.fixture
def own_device(gpu, monkeypatch):
    """Renderers get a new device in place of the shared one, until the test ends."""

    def replace(limits=None):
        own = Gpu(gpu.adapter, limits)
        KEPT.append(own)
        monkeypatch.setitem(device._devices, gpu.adapter.index, own)
        return own

    yield replace
    KEPT.append(device._devices[gpu.adapter.index])  # It may have replaced a lost one.


def card():
    return sv.Scene(meshes=[wall(0.5, 2, glow(0.5))])


def run(code):
    start = "import skyvale as sv\n"
    command = [sys.executable, "-c", start + code]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


@pytest.mark.parametrize("backend", ["gl"], indirect=True)  # Mesa's Vulkan binds more: lavapipe.py.
def test_everything_draws_within_the_default_limits(small_valley, backend, own_device):
    assert DEFAULT_LIMITS.items() <= own_device(DEFAULT_LIMITS).limits.items()
    scene, texture = sv.valley(), sv.Texture(np.full((4, 4, 4), 200, np.uint8))
    material = sv.Material(albedo_texture=texture, normal_texture=texture, alpha_cutoff=0.5)
    scene.meshes.append(wall(30, 60, material, uvs=np.eye(4, 2), colors=np.ones((4, 3))))
    scene.meshes[0].transform = [[1, 0, 0, 40], [0, 1, 0, 30], [0, 0, 1, 0], [0, 0, 0, 1]]
    scene.camera.lens = sv.Lens(1.4, 2.0)
    outputs = "depth", "normal", "labels", "instances", "flow"
    frame = sv.Renderer((96, 54), backend, "msaa4", outputs=outputs).render(scene)
    seen = {sv.label_names()[number] for number in np.unique(frame.labels)}
    assert {"sky", "water", "grass", "tree", "mesh"} <= seen
    assert "dof" in frame.passes


@pytest.mark.parametrize("moment", ["dispatch", "read", "submit"])
def test_a_lost_device_is_named_and_then_replaced(backend, own_device, monkeypatch, moment):
    doomed, scene = own_device(), card()
    renderer = sv.Renderer((16, 16), backend)
    before, method = renderer.render(scene), getattr(Commands, moment)

    def losing(*arguments, **more):
        doomed.device.destroy()
        return method(*arguments, **more)

    monkeypatch.setattr(Commands, moment, losing)
    with pytest.raises(sv.SkyvaleError, match="was lost"):
        renderer.render(scene)
    with pytest.raises(sv.SkyvaleError, match="was lost"):
        _ = before.linear
    assert np.array_equal(renderer.render(scene).rgb, before.rgb)


def test_work_that_wgpu_refuses_is_named_and_the_device_stays(gpu, commands):
    source = """var<storage, read_write> lost_memory: array<u32>;
    @compute @workgroup_size(1) fn wrong() { lost_memory[0] = 0.5; }"""
    with pytest.raises(sv.SkyvaleError, match="refused the work"), gpu.working():
        commands.dispatch(gpu.kernel((), "wrong", source), 1, lost_memory=Buffer(gpu, 4))
        commands.submit()
    assert not gpu.is_lost


@pytest.mark.parametrize("backend", ["gl"], indirect=True)
def test_what_one_thread_drops_is_freed_when_the_other_has_finished(gpu, monkeypatch):
    from wgpu.backends import wgpu_native

    freed = []

    def noting(kind, release):
        return lambda handle: (freed.append((kind, threading.get_ident())), release(handle))

    kinds = "GPUBuffer", "GPUTexture", "GPUTextureView", "GPUBindGroup", "GPUComputePipeline"
    for kind in kinds:
        wrapper = getattr(wgpu_native, kind)
        monkeypatch.setattr(wrapper, "_release_function", noting(kind, wrapper._release_function))
    renderer, sky = sv.Renderer((16, 16), "gl"), sv.Scene()
    shader = sv.Shader("shader_type sky; void sky() { COLOR = vec3(0.1234); }")
    sky.environment.sky = sv.Sky(sv.ShaderMaterial(shader))
    renderer.render(sky)

    def drop():
        renderer.close()
        gpu._generated_programs.cache_clear()
        gc.collect()

    gc.collect()  # What earlier tests left on other devices.
    freed.clear()
    with gpu.working(), ThreadPoolExecutor(1) as pool:
        pool.submit(drop).result()
        assert not freed
    assert set(freed) == {(kind, threading.get_ident()) for kind in kinds}


def test_other_libraries_and_signals_are_left_as_they_were(backend):
    said = run(f"""
import cffi, signal, sys
def watch(frame, event, _):  # At every call, since a patch may be undone later.
    seen.add(cffi.FFI)
seen = set()
sys.setprofile(watch)
from skyvale.gpu import list_adapters
list_adapters()
sys.setprofile(None)
from wgpu.backends.wgpu_native import _api
def state():
    classes = [dict(vars(each)) for each in vars(_api).values() if isinstance(each, type)]
    return classes, dict(vars(_api.libf)), [*map(signal.getsignal, signal.valid_signals())]
before = state()
sv.Renderer((4, 2), {backend!r}).render(sv.Scene())
print(len(seen), state() == before)
""")
    assert said == ["1 True"]


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_frame_past_a_cap_on_memory_is_refused_and_a_smaller_one_drawn(gpu):
    if not gpu.adapter.is_software:
        pytest.skip("a GPU's memory is not the process's")
    said = run(f"""
import resource
scene = sv.Scene(meshes=[sv.Mesh([(0, 0, -2), (1, 0, -2), (0, 1, -2)], [(0, 1, 2)])])
renderer = sv.Renderer((16, 16), {gpu.adapter.backend!r})
first = renderer.render(scene).rgb
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + (500 << 20),) * 2)
for size in (4096, 4096), (16, 16):
    renderer.resize(size)
    try:
        print((renderer.render(scene).rgb == first).all())
    except sv.SkyvaleError as error:
        print(error)
""")
    assert said == [f"{gpu.adapter} ran out of memory", "True"]


@pytest.mark.parametrize(
    "before",
    [
        "import os; os.close(2)",
        "import wgpu; wgpu.gpu.request_adapter_sync().request_device_sync()",
        "import logging; logging.getLogger('wgpu').setLevel(logging.ERROR)",
    ],
)
def test_it_draws_whatever_the_program_did_first(before):
    code = f"{before}\nprint(sv.Renderer((4, 2)).render(sv.Scene()).rgb.shape)"
    assert run(code) == ["(2, 4, 3)"]


def test_a_renderer_may_be_closed_by_a_collection_in_the_middle_of_a_frame():
    said = run("""
import gc
from skyvale.gpu import native
def film():
    with sv.Renderer((4, 2)) as renderer:
        yield renderer.render(sv.Scene())
gc.disable()
abandoned = [film()]
abandoned += [next(abandoned[0]), abandoned]
del abandoned
native.require_memory = gc.collect
print(sv.Renderer((4, 2)).render(sv.Scene()).rgb.shape)
""")
    assert said == ["(2, 4, 3)"]


@pytest.mark.parametrize("moment", ["before", "in the callback", "after"])
def test_ctrl_c_during_a_wait_is_raised_and_the_frame_stays_readable(gpu, monkeypatch, moment):
    renderer = sv.Renderer((16, 16), gpu.adapter.backend)
    expected, frame, poll = renderer.render(card()).rgb, renderer.submit(card()), gpu.queue._poll

    class Interrupted(list):
        def append(self, _):
            signal.raise_signal(signal.SIGINT)

    def interrupted_poll(submission, **how):
        if moment == "after":
            poll(submission, **how)
        signal.raise_signal(signal.SIGINT)

    with monkeypatch.context() as patched:
        if moment == "in the callback":  # The first Python that runs after the wait.
            patched.setattr(gpu.queue, "_statuses", Interrupted())
        else:
            patched.setattr(gpu.queue, "_poll", interrupted_poll)
        signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
        with pytest.raises(KeyboardInterrupt):
            frame.wait()
    assert not gpu.is_lost
    assert np.array_equal(frame.rgb, expected)


@pytest.mark.parametrize(("tuning", "size"), [("SOFTWARE", (4, 2)), ("GPU", (1024, 1024))])
def test_frames_stay_right_while_the_program_ends(tuning, size):
    """A GPU's are sent by another thread, and large ones are copied by several."""
    said = run(f"""
import atexit, gc
from skyvale.gpu import open_gpu, profile
open_gpu().profile = profile.{tuning}
atexit.register(lambda: print(draw(1.0).rgb.min(), dark.max()))
def draw(shade):
    environment = sv.Environment(background="color", background_color=(shade,) * 3)
    return renderer.submit(sv.Scene(environment=environment))
class Last:
    def __del__(self):
        print(self.frame.rgb.max())
renderer, last = sv.Renderer({size}), Last()
dark, last.frame = draw(0.0).rgb, draw(0.0)
gc.set_threshold(1 << 30)
last.cycle, last = last, None
""")
    assert said == ["255 0", "0"]


def test_two_threads_may_wait_for_one_frame(gpu):
    frame = sv.Renderer((16, 16), gpu.adapter.backend).submit(card())
    with ThreadPoolExecutor(2) as pool:
        with gpu.working():
            reads = [pool.submit(lambda: frame.rgb) for _ in range(2)]
            assert not wait(reads, timeout=0.1).done
        assert np.array_equal(*[each.result() for each in reads])
