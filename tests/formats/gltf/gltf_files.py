"""Small glTF files, written from the specification."""

import io
import json
import struct
import zlib

import numpy as np
from PIL import Image

CORNERS = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]], "f4")
_TYPES = {2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
QUADRANTS = np.array([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [255, 255, 255]]], "u1")


def square():
    """The JSON and the buffer of a textured unit square, with the image upright on it."""
    image = io.BytesIO()
    Image.fromarray(QUADRANTS.repeat(8, 0).repeat(8, 1)).save(image, "PNG")
    parts = [
        (CORNERS, 5126, "VEC3"),
        (np.tile(np.array([0.6, 0, 0.8], "f4"), (4, 1)), 5126, "VEC3"),
        (np.array([[0, 1], [1, 1], [0, 0], [1, 0]], "u2") * 65535, 5123, "VEC2"),
        (np.full((4, 4), 51, "u1"), 5121, "VEC4"),
        (np.array([0, 1, 2, 2, 1, 3], "u2"), 5123, "SCALAR"),
    ]
    blobs = [array.tobytes() for array, _, _ in parts] + [image.getvalue()]
    starts = np.cumsum([0, *map(len, blobs)]).tolist()
    attributes = {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2, "COLOR_0": 3}
    surface = {"baseColorFactor": [0.01, 0.5, 1, 1], "metallicFactor": 0, "roughnessFactor": 0.3}
    tree = {
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": starts[-1]}],
        "bufferViews": [
            {"buffer": 0, "byteOffset": start, "byteLength": len(blob)}
            for start, blob in zip(starts, blobs, strict=False)
        ],
        "accessors": [
            {"bufferView": n, "count": len(array), "componentType": code, "type": kind}
            | {"normalized": n in (2, 3)}
            for n, (array, code, kind) in enumerate(parts)
        ],
        "images": [{"bufferView": 5, "mimeType": "image/png"}],
        "textures": [{"source": 0}],
        "materials": [{"pbrMetallicRoughness": surface | {"baseColorTexture": {"index": 0}}}],
        "meshes": [{"primitives": [{"attributes": attributes, "indices": 4, "material": 0}]}],
        "nodes": [{"mesh": 0}],
        "scenes": [{"nodes": [0]}],
    }
    return tree, b"".join(blobs)


def png_file(size, rows, color_type=0, bits=8):
    """It holds the filtered `rows`, whatever `size` it claims."""
    header = b"IHDR" + struct.pack(">2I5B", *size, bits, color_type, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)
        for chunk in (header, b"IDAT" + zlib.compress(rows), b"IEND")
    )


def write_glb(path, tree, buffer):
    text = json.dumps(tree).encode()
    chunks = [
        (b"JSON", text + b" " * (-len(text) % 4)),
        (b"BIN\0", buffer + bytes(-len(buffer) % 4)),
    ]
    body = b"".join(struct.pack("<I", len(data)) + kind + data for kind, data in chunks)
    path.write_bytes(b"glTF" + struct.pack("<2I", 2, 12 + len(body)) + body)
    return path


class Sheet:
    """A file with one mesh: a square from −1 to 1 that faces +Z, with the image upright on it."""

    POSITIONS = CORNERS * (2, 2, 0) - np.float32([1, 1, 0])
    UVS = np.float32([[0, 1], [1, 1], [0, 0], [1, 0]])

    def __init__(self, material=None, node=None, **attributes):
        self._buffer = b""
        self.tree = {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}]}
        given = {"POSITION": self.POSITIONS, "TEXCOORD_0": self.UVS} | attributes
        self.primitive = {
            "attributes": {name: self.accessor(values) for name, values in given.items()},
            "indices": self.accessor(np.uint16([0, 1, 2, 2, 1, 3])),
            "material": 0,
        }
        self.surface = {"metallicFactor": 0}
        self.material = {"pbrMetallicRoughness": self.surface} | (material or {})
        self.tree["materials"], self.tree["nodes"] = [self.material], [{"mesh": 0, **(node or {})}]
        self.tree["meshes"] = [{"primitives": [self.primitive]}]

    def _add(self, kind, item):
        self.tree.setdefault(kind, []).append(item)
        return len(self.tree[kind]) - 1

    def view(self, data):
        place = {"buffer": 0, "byteOffset": len(self._buffer), "byteLength": len(data)}
        self._buffer += data + bytes(-len(data) % 4)
        return self._add("bufferViews", place)

    def accessor(self, values):
        """A tuple is the value of all four corners."""
        values = np.asarray([values] * 4 if isinstance(values, tuple) else values)
        values = values if values.dtype.kind == "u" else values.astype("f4")
        item = {
            "bufferView": self.view(values.tobytes()),
            "count": len(values),
            "componentType": {"B": 5121, "H": 5123, "f": 5126}[values.dtype.char],
            "type": "SCALAR" if values.ndim == 1 else _TYPES[values.shape[1]],
            "normalized": values.ndim > 1 and values.dtype.kind == "u",
        }
        return self._add("accessors", item)

    def texture(self, pixels, sampler=None, **more):
        """A material's reference to a new texture."""
        Image.fromarray(np.asarray(pixels, "u1")).save(image := io.BytesIO(), "PNG")
        texture = {"source": self._add("images", {"bufferView": self.view(image.getvalue())})}
        if sampler:
            texture["sampler"] = self._add("samplers", sampler)
        return {"index": self._add("textures", texture), **more}

    def clip(self, name, *channels):
        """Each channel is a node, a path, times, values and perhaps an interpolation."""
        animation = {"name": name, "channels": [], "samplers": []}
        for index, (node, path, times, values, *kind) in enumerate(channels):
            sampler = {"input": self.accessor(times), "output": self.accessor(values)}
            animation["samplers"].append(sampler | {"interpolation": (*kind, "LINEAR")[0]})
            animation["channels"].append({"sampler": index, "target": {"node": node, "path": path}})
        self._add("animations", animation)
        return self

    def write(self, path):
        return write_glb(
            path, self.tree | {"buffers": [{"byteLength": len(self._buffer)}]}, self._buffer
        )
