"""Even work for the threads of Mesa's software drivers.

Each thread gets one unbroken run of a dispatch's workgroups, so one would get all the sky, and
another all the ground. Rows of workgroups are renumbered, so that each run has rows from all over.
That costs a little in every thread, so only kernels marked `@uneven` have it.

By `benchmarks/rewrites.py` on Mesa 22.3 and two idle cores, it saves 16% of a heavy sky's wall
time, and 4 to 5% of the valley's.
"""

from __future__ import annotations

import dataclasses
import os
import re

from skyvale.gpu.wgsl import Module, closing

_MOST_HALVINGS = 5  # The drivers start at most 32 threads.
_PARAMETER = re.compile(
    r"@builtin\((global_invocation_id|workgroup_id|num_workgroups)\)\s*(\w+)\s*:\s*vec3u,?"
)
_BUILTINS = (
    "@builtin(workgroup_id) run__group: vec3u, @builtin(num_workgroups) run__groups: vec3u, "
)
# The first half of a run takes the even rows and the second the odd ones, and so on within each.
_HALVE = """
    half = (count + 1u) / 2u;
    upper = place >= half;
    first += select(0u, stride, upper);
    place -= select(0u, half, upper);
    count = select(half, count - half, upper);
    stride *= 2u;"""
_INTERLEAVED = """
fn run__interleaved(group: vec3u, groups: vec3u) -> vec3u {
    let has_rows = groups.y > 1u;
    var place = select(group.x, group.y, has_rows);
    var count = select(groups.x, groups.y, has_rows);
    var first = 0u;
    var stride = 1u;
    var half: u32;
    var upper: bool;%s
    place = first + place * stride;
    return vec3u(select(vec2u(place, 0u), vec2u(group.x, place), has_rows), group.z);
}
"""


def with_interleaving(module: Module, entry: str, group_size: tuple[int, ...]) -> Module:
    text = module.texts[entry]
    start = re.search(rf"\bfn {entry}\(", text)
    assert start
    end = closing(text, start.end(), "()")
    parameters, opening = text[start.end() : end], ""
    for builtin, name in _PARAMETER.findall(parameters):
        if builtin == "workgroup_id":
            opening += f"let {name} = run__moved;"
        elif builtin == "num_workgroups":
            opening += f"let {name} = run__groups;"
        else:
            opening += f"let {name} = run__thread + (run__moved - run__group) * vec3u{group_size};"
    parameters = _PARAMETER.sub("", parameters)
    parameters = f"{_BUILTINS}@builtin(global_invocation_id) run__thread: vec3u, {parameters}"
    opening = "{ let run__moved = run__interleaved(run__group, run__groups);" + opening
    halvings = min(((os.cpu_count() or 1) - 1).bit_length(), _MOST_HALVINGS)
    text = text[: start.end()] + parameters + text[end:].replace("{", opening, 1)
    text += _INTERLEAVED % (_HALVE * halvings)
    return dataclasses.replace(module, texts={**module.texts, entry: text})
