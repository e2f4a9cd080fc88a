"""A program that runs the libraries which decompress a model: see compression.py.

It reads a pickled list of jobs, and writes their arrays as .npy, one after another. It imports
nothing of skyvale, so it starts quickly.
"""

from __future__ import annotations

import io
import pickle
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np


def draco(data: bytes, ids: list[int]) -> Iterator[Any]:
    import DracoPy

    mesh = DracoPy.decode(data)
    yield np.reshape(mesh.faces, (-1, 1))
    for each in ids:
        yield mesh.get_attribute_by_unique_id(each)["data"]


def meshopt(data: bytes, *layout: Any) -> Iterator[Any]:
    from meshopt import decode_gltf_buffer

    yield decode_gltf_buffer(data, *layout)


def basis(data: bytes) -> Iterator[Any]:
    from opengl_basisu import Texture

    texture = Texture(data)
    pixels = texture.transcode("rgba8").data.reshape(texture.height, texture.width, 4)
    yield pixels if texture.has_alpha else pixels[..., :3]


def main(memory: int, seconds: int, output: int) -> None:
    if sys.platform == "linux":
        import resource

        wanted = {resource.RLIMIT_AS: memory, resource.RLIMIT_CPU: seconds, resource.RLIMIT_CORE: 0}
        for kind, most in wanted.items():
            held = resource.getrlimit(kind)[0]
            resource.setrlimit(kind, (most if held < 0 else min(most, held),) * 2)
    decoders: dict[str, Any] = {each.__name__: each for each in (draco, meshopt, basis)}
    for name, *arguments in pickle.load(sys.stdin.buffer):
        for array in decoders[name](*arguments):
            np.save(stored := io.BytesIO(), array, allow_pickle=False)
            if (output := output - stored.tell()) < 0:
                sys.exit("it holds more than it says")
            sys.stdout.buffer.write(stored.getbuffer())


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
