"""What an adapter can do at most, to set beside a frame: `python benchmarks/adapter.py`."""

from time import perf_counter

import numpy as np

from skyvale.gpu import Buffer, Commands, open_gpu

SOURCE = """
var<storage, read> given: array<vec4f>;
var<storage, read_write> made: array<vec4f>;

@compute @workgroup_size(256)
fn copy(@builtin(global_invocation_id) id: vec3u) {
    made[id.x] = given[id.x];
}

@compute @workgroup_size(256)
fn multiply_add(@builtin(global_invocation_id) id: vec3u) {
    var a = given[id.x];
    var b = a + 1.0;
    for (var turn = 0; turn < 8; turn++) { STEPS }
    made[id.x] = a + b;
}
""".replace("STEPS", "a = fma(a, a, vec4f(0.1)); b = fma(b, b, vec4f(-0.7));" * 16)
THREADS = 1 << 23
FRAME_BYTES = 1920 * 1080 * 3


def main():
    gpu = open_gpu()
    commands = Commands(gpu)
    buffers = {name: Buffer(gpu, 16 * THREADS) for name in ("given", "made")}
    repeats = 1 if gpu.adapter.is_software else 100

    def seconds(entry, size):
        times = []
        for _ in range(5):
            began = perf_counter()
            for _ in range(repeats if entry else 0):
                commands.dispatch(gpu.kernel((), entry, SOURCE), THREADS, buffers)
            result = commands.read(buffers["made"], (size,), np.uint8)
            commands.submit()
            result.get()
            times.append(perf_counter() - began)
        return min(times) / (repeats if entry else 1)

    print(gpu.adapter)
    print(f"memory: {32 * THREADS / seconds('copy', 8) / 1e9:.0f} GB/s read and written")
    print(f"arithmetic: {2048 * THREADS / seconds('multiply_add', 8) / 1e9:.0f} GFLOP/s")
    print(f"reading back one 1080p picture: {1000 * seconds(None, FRAME_BYTES):.2f} ms")


if __name__ == "__main__":
    main()
