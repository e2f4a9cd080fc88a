"""Whatever is done to a project's files, loading succeeds or raises a `SkyvaleError`."""

import io
import os
import random
import re
import shutil
import warnings
from pathlib import Path

import numpy as np
import OpenEXR
import pytest
from PIL import Image

import skyvale as sv

SAMPLE = Path(__file__).with_name("sample")
ROUNDS = int(os.environ.get("SKYVALE_FUZZ_ROUNDS", "100"))
SEED = int(os.environ.get("SKYVALE_FUZZ_SEED", "0"))

TOKEN = re.compile(rb'-?\d+\.?\d*|\w+|"[^"\n]*"|\s+|.')
NUMBERS = b"0 1 -1 2 3 0.5 -0.5 1e-45 1e38 -1e38 1e300 4294967296 nan inf true null".split()
ODDITIES = [
    *NUMBERS,
    *b'[ ] { } ( ) " , : ; = \\ # [] {} "" "." ".." "res://" "uid://" "\\u0000" \xff \0'.split(),
    *(b"Vector2()", b"Color(1)", b"Basis(a)", b"[[1], null]", b'Resource("main.tscn")', b"\n"),
]


def mutated(data, chance):
    tokens = TOKEN.findall(data)
    for _ in range(chance.choice([1, 1, 2, 4])):
        place = chance.randrange(len(tokens))
        numbers = [n for n, token in enumerate(tokens) if token[-1:].isdigit()]
        strings = [n for n, token in enumerate(tokens) if token[:1] == b'"']
        move = chance.randrange(6)
        if move < 2 and numbers:
            tokens[chance.choice(numbers)] = chance.choice(NUMBERS)
        elif move == 2 and strings:
            tokens[chance.choice(strings)] = tokens[chance.choice(strings)]
        elif move == 3:
            tokens[place] = chance.choice([b"", chance.choice(tokens), chance.choice(ODDITIES)])
        else:
            lines = b"".join(tokens).split(b"\n")
            target, (_, _, value) = (
                chance.randrange(len(lines)),
                chance.choice(lines).partition(b"="),
            )
            new = lines[target].partition(b"=")[0] + b"=" + chance.choice([value, *ODDITIES[-9:]])
            lines[target] = new if move == 4 else chance.choice(lines)
            tokens = TOKEN.findall(b"\n".join(lines)) or [b""]
    return b"".join(tokens)


def loads(load, path):
    with warnings.catch_warnings(action="error"):
        warnings.simplefilter("ignore", sv.SkyvaleWarning)
        try:
            load(path)
        except sv.SkyvaleError as error:
            assert str(error)
            return False
    return True


def use_scene(path):
    environment = sv.load_scene(path).environment
    if environment.sky and environment.sky.material:
        environment.sky.material.uniform_values()
        for texture in environment.sky.material.textures().values():
            list(texture.levels())


@pytest.mark.parametrize("name", sorted(p.name for p in SAMPLE.iterdir() if p.suffix != ".png"))
def test_mutated_projects(tmp_path, name):
    folder = shutil.copytree(SAMPLE, tmp_path / "sample")
    assert loads(use_scene, folder / "main.tscn")
    chance, original = random.Random(f"{SEED} {name}"), (folder / name).read_bytes()
    outcomes = set()
    for _ in range(ROUNDS):
        (folder / name).write_bytes(mutated(original, chance))
        outcomes.add(loads(use_scene, folder / "main.tscn"))
    assert outcomes == {True, False}


def encoded(kind):
    stream = io.BytesIO()
    if kind == "hdr":
        return b"#?RGBE\n\n-Y 3 +X 8\n" + 3 * (b"\2\2\0\x08\x08abcdefgh\x88a\x84b\x84c\x88\x80")
    if kind == "exr":
        OpenEXR.File({}, {"RGB": np.ones((3, 8, 3), np.float16)}).write(stream)
    else:
        Image.open(SAMPLE / "stars.png").convert("RGB").save(stream, kind)
    return stream.getvalue()


@pytest.mark.parametrize("kind", ["png", "jpeg", "webp", "tga", "bmp", "hdr", "exr"])
def test_mutated_images(write, capfd, kind):
    chance, original = random.Random(f"{SEED} {kind}"), encoded(kind)
    assert loads(sv.load_texture, write(f"a.{kind}", original))
    outcomes = set()
    for _ in range(ROUNDS):
        data = bytearray(
            original[: chance.choice([None, None, chance.randrange(1, len(original))])]
        )
        data[chance.randrange(len(data))] ^= 1 << chance.randrange(8)
        outcomes.add(loads(sv.load_texture, write(f"a.{kind}", bytes(data))))
    assert False in outcomes
    assert not capfd.readouterr().out
