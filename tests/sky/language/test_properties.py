"""Any shader gives either a `ShaderError` or WGSL that both back ends accept."""

import itertools
import math
import random
import re

import numpy as np
import pytest
from sky.language.flows import Flows
from sky.language.generator import Generator
from sky.language.probe import HOST, draw

from skyvale.core.errors import ShaderError
from skyvale.gpu.wgsl import assemble
from skyvale.sky.language import (
    TextureTraits,
    Variant,
    compile_shader,
    constant_uniforms,
    write_wgsl,
)
from skyvale.sky.language.wgsl import marches

ODD_WORDS = [
    '"',
    "\\",
    "\n#if ",
    "\n#define ",
    "\n#endif\n",
    "##",
    "/*",
    "é",
    "\0",
    "1e999",
    "0x",
    "[]",
    "void",
]


def random_variant(program, seed):
    dice = random.Random(seed)
    values = {name: (dice.choice([0, 1, 33]),) for name in program.uniforms}
    names = [name for uniform in program.uniforms.values() for name in uniform.texture_names]
    traits = [TextureTraits(*dice.choices([True, False], k=3)) for _ in names]
    return Variant(
        cubemap=dice.random() < 0.5,
        lights=dice.randrange(3),
        constants=constant_uniforms(program, values) * dice.randrange(2),
        textures=tuple(pair for pair in zip(names, traits, strict=True) if dice.random() < 0.8),
        many_pixels=dice.random() < 0.5,
        software=dice.random() < 0.5,
    )


def module_of(gpu, program, seed):
    translation = write_wgsl(program, random_variant(program, seed))
    entries = ("cover", "fragment") if translation.needs_derivatives else ("compute",)
    source = f"{translation.wgsl}{HOST}const SIZE = vec2f(1.0);"
    return gpu.device.create_shader_module(code=assemble((), entries, source).code), entries


def compile_pipeline(gpu, seed):
    module, entries = module_of(gpu, compile_shader(Generator(seed).shader()), seed)
    if entries == ("compute",):
        return gpu.device.create_compute_pipeline(layout="auto", compute={"module": module})
    fragment = {"module": module, "targets": [{"format": "rgba8unorm"}]}
    return gpu.device.create_render_pipeline(
        layout="auto", vertex={"module": module}, fragment=fragment
    )


def mutated(seed):
    dice = random.Random(seed)
    code = (
        "#define TWICE(x) ((x) * 2.0)\n#if TWICE(1) > 0\n"
        + Generator(seed % 50).shader()
        + "\n#endif"
    )
    words = re.findall(r"[\w.]+\s*|.\s*", code)
    for _ in range(dice.randint(1, 3)):
        at = dice.randrange(len(words))
        alike = [word for word in words if word[0].isalnum() == words[at][0].isalnum()]
        words[at : at + dice.randrange(2)] = dice.choice(
            [[], [dice.choice(alike)], [dice.choice(ODD_WORDS)]]
        )
    return "".join(words)


@pytest.mark.parametrize("first_seed", range(0, 100, 25))
def test_a_well_typed_program_is_never_refused(gpu, first_seed):
    for seed in range(first_seed, first_seed + 25):
        assert compile_pipeline(gpu, seed)


def test_a_mutated_shader_compiles_or_gets_a_placed_error(gpu):
    accepted = 0
    for seed in range(300):
        code = mutated(seed)
        try:
            module_of(gpu, compile_shader(code), seed)
            accepted += 1
        except ShaderError as error:
            assert code.split("\n")[error.line - 1] == error.source_line
    assert 0 < accepted < 150


def test_loops_give_the_same_however_they_are_rewritten(gpu, monkeypatch):
    monkeypatch.setattr(marches, "_LEAST_COST", -math.inf)  # Every loop that can be split is.
    short = (code for seed in itertools.count() if len(code := Flows(seed).shader()) < 2000)
    split = 0
    for code in itertools.islice(short, 20):
        program = compile_shader(code)
        plain, rewritten = (draw(gpu, program, size=(8, 2), software=s) for s in (False, True))
        assert np.array_equal(plain, rewritten), code
        split += "glsl_new_vote" in write_wgsl(program, Variant(software=True)).wgsl
    assert split > 2
