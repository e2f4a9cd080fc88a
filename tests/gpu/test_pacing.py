"""Long work is cut into short submissions, and gives the same bits."""

import math

import numpy as np
import pytest
from render.sky.helpers import material, renderer, scene_with

import skyvale as sv
from skyvale.gpu import Buffer, Commands, Indirect, Work
from skyvale.gpu.pacing import tiles_of
from skyvale.sky.language import Variant, compile_shader, write_wgsl

SOURCE = """
struct Number { value: u32 }
var<uniform> amount: Number;
var<storage, read_write> totals: array<u32>;
@compute @workgroup_size(2)
fn add(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    totals[(id.z * groups.y + id.y) * 2u * groups.x + id.x] += amount.value;
}
"""
THREADS, GROUPS = (10, 3, 2), (5, 3, 2)
LOOP = "for (float t = 0.0; t < turns; t += 1.0) COLOR += 0.01 * abs(sin(0.03 * t * EYEDIR));"


@pytest.fixture
def submissions(gpu, monkeypatch):
    """A list that gets the number of each."""
    numbers, submit = [], gpu.queue.submit

    def noted(*encoders):
        numbers.append(submit(*encoders))
        return numbers[-1]

    monkeypatch.setattr(gpu.queue, "submit", noted)
    return numbers


class Adding(Work):
    totals: Buffer
    threads: tuple
    ms: float
    times: int = 1

    def record(self, commands):
        kernel = commands.gpu.kernel((), "add", SOURCE)
        with commands.pace.each_dispatch(self.ms):
            for _ in range(self.times):
                commands.dispatch(kernel, self.threads, amount={"value": 3}, totals=self.totals)


def totals_after(commands, work):
    commands.run(work)
    found = commands.read(work.totals, (math.prod(THREADS),), np.uint32)
    commands.submit()
    return found.get()


@pytest.mark.parametrize("is_indirect", [False, True])
@pytest.mark.parametrize(("ms", "parts"), [(10, 1), (11, 2), (70, 7)])
def test_each_thread_runs_once_in_any_parts(gpu, tune, submissions, is_indirect, ms, parts):
    tune(submission_ms=10)
    threads = Indirect(Buffer(gpu, np.uint32(GROUPS))) if is_indirect else THREADS
    commands, work = Commands(gpu), Adding(Buffer(gpu, 4 * math.prod(THREADS)), threads, ms)
    for turn in (1, 2):  # The second comes from the tape.
        assert (totals_after(commands, work) == 3 * turn).all()
        assert len(submissions) == parts * turn


def test_a_part_has_only_its_share_of_the_workgroups(gpu, commands):
    kernel, totals = gpu.kernel((), "add", SOURCE).in_parts, Buffer(gpu, 4 * math.prod(THREADS))
    part = Buffer(gpu, np.uint32([2, 6]))
    commands.dispatch(kernel, THREADS, amount={"value": 1}, totals=totals, pace__part=part)
    found = commands.read(totals, (math.prod(THREADS),), np.uint32)
    commands.submit()
    assert found.get().sum() == math.prod(THREADS) // 6


def test_short_dispatches_share_submissions_until_those_are_full(gpu, tune, submissions):
    tune(submission_ms=10)
    commands, work = Commands(gpu), Adding(Buffer(gpu, 4 * math.prod(THREADS)), THREADS, 3, 8)
    for turn in (1, 2):
        assert (totals_after(commands, work) == 24 * turn).all()
        assert len(submissions) == 3 * turn


@pytest.mark.parametrize("count", [1, 2, 7, 20, 70])
def test_tiles_cover_an_area_once_and_none_has_more_than_its_share(count):
    covered = np.zeros((12, 12), int)
    for (left, top), (right, bottom) in tiles_of(((1, 3), (11, 10)), count):
        covered[top:bottom, left:right] += 1
        assert (right - left) * (bottom - top) <= 70 / count
    assert covered.sum() == 70
    assert (covered[3:10, 1:11] == 1).all()


def test_a_skys_work_counts_every_turn_of_its_loops():
    def translated(header):
        inner = "for (int j = 0; j < 100; j++) COLOR += sin(COLOR + EYEDIR);"
        code = f"shader_type sky; void sky() {{ for ({header}) {{ {inner} }} }}"
        return write_wgsl(compile_shader(code), Variant())

    few, many = (translated(f"int i = 0; i < {turns}; i++") for turns in (50, 500))
    assert many.work == pytest.approx(10 * few.work, rel=0.01)
    assert few.work > 50 * 100 * 3 * 13  # A sine counts 13 for each component.
    assert translated("float t = 0.0; t < TIME; t++").work_a_turn >= 3 * 13


@pytest.mark.parametrize("more", ["", "COLOR += fwidth(EYEDIR);"])
def test_a_split_sky_is_the_same_and_is_split_by_the_turns_that_it_takes(
    backend, tune, submissions, more
):
    def drawn(scene):
        with renderer(backend) as own:
            submissions.clear()
            return own.render(scene).linear, len(submissions)

    scene = scene_with(material(LOOP + more, "uniform float turns = 50.0;"))
    tune(submission_ms=0.5)
    first, for_the_worst = drawn(scene)
    whole, for_the_measured = drawn(scene)
    tune(submission_ms=2e-5)
    split, in_parts = drawn(scene)
    assert for_the_measured == 1
    assert min(for_the_worst, in_parts) > 3
    assert whole[..., :3].std() > 0.01
    assert np.array_equal(first, whole)
    assert np.array_equal(split, whole)


def test_a_split_runaway_is_still_reported(backend, tune):
    tune(submission_ms=0.02)
    scene = scene_with(material(LOOP, "uniform float turns = 1e9;"))
    with pytest.raises(sv.ShaderError, match="does not end"), renderer(backend, (8, 8)) as own:
        own.render(scene)
