"""One kernel for many views at once, as Vulkan's multiview does for a render pass.

A *stacked* buffer or texture has a layer for each view. A kernel that is given any runs once for
each layer, in one dispatch, and is rewritten to see only its own layer of them. All else that it
binds is shared. So whatever draws one view draws a stack of them, and is written only once.
"""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Iterator, Mapping

from skyvale.gpu.layout import type_of
from skyvale.gpu.wgsl import Module, assemble, closing

STACK = "gpu/library/stack.wgsl"
STRIDES = "stack__strides"  # A uniform: the layers' depth in workgroups, then `Stacked.lengths`.

_LOCAL = "@builtin(local_invocation_id) local: vec3u, @builtin(local_invocation_index) lane: u32"
_BUILTINS = {
    "workgroup_id": "own.id",
    "num_workgroups": "own.groups",
    "local_invocation_id": "local",
    "local_invocation_index": "lane",
    "global_invocation_id": "own.id * vec3u{size} + local",
}
_COORDINATES = {"textureLoad": 1, "textureStore": 1, "textureSampleLevel": 2}  # Their argument.
_COPIED_BYTES = 1024  # A smaller uniform is read once, at the kernel's start.


class UnstackableError(Exception):
    """A fragment shader cannot draw a stack."""


def is_runtime_array(kind: str) -> bool:
    return bool(re.fullmatch(r"array<(?:[^<>,]|<(?:[^<>]|<[^<>]*>)*>)*>", kind))


def element_bytes(module: Module, kind: str) -> int:
    """From one element of a runtime-sized array to the next."""
    element = kind[len("array<") : -1]
    return 8 if "u64" in element else type_of(element, module.declarations)[0].itemsize


def with_layers(
    module: Module, entry: str, size: tuple[int, ...], stacked: Mapping[str, int], indirect: bool
) -> Module:
    """`stacked` has the bytes in a layer of each buffer whose type has a size, else 0."""
    texts, starting, lengths = dict(module.texts), "", ""
    for binding in module.bindings:
        name, kind = binding.name, binding.type
        if name not in stacked:
            continue
        users = [user for user, held in module.declarations.items() if name in held.uses]
        if not binding.space:
            texts[name] = _as_array(texts[name])
            for user in users:
                _index_texture(texts, user, name)
        elif is_runtime_array(kind):
            lengths += f"{name}: u32, "
            texts |= {user: _index_array(texts[user], name) for user in users}
        else:
            if tail := re.search(r"\w+\s*:\s*(array<[^,]*>)\s*,?\s*}", texts.get(kind, "")):
                texts[kind] = _with_length(module, kind, tail, stacked[name])
            space = "storage" if binding.space == "uniform" else binding.space
            # Not `@size`, which is lost on the way to GLSL.
            spare = (stacked[name] - _size_of(module, kind, texts.get(kind))) // 4
            padding = f"padding: array<u32, {spare}>" if spare else ""
            texts[name] = f"struct {name}__Layer {{ own: {kind}, {padding} }}\n"
            texts[name] += f"var<{space}> {name}__layers: array<{name}__Layer>;"
            own = f"{name}__layers[stack_layer].own"
            if (
                binding.space == "uniform"
                and stacked[name] <= _COPIED_BYTES
                and _is_flat(texts, kind)
            ):
                texts[name] += f"\nvar<private> {name}: {kind};"
                starting += f"{name} = {own};"
            else:
                texts |= {user: re.sub(_use(name), own, texts[user]) for user in users}

    head = re.search(rf"\bfn {entry}\(", texts[entry])
    assert head
    end = closing(texts[entry], head.end(), "()")
    parameters = texts[entry][head.end() : end]
    given = [_BUILTINS[each] for each in re.findall(r"@builtin\((\w+)\)", parameters)]
    plain = re.sub(r"@builtin\(\w+\)", "", parameters)
    call = f"{entry}__layer({', '.join(given).format(size=size)});"
    place = f"group_in_stack(id, groups, {STRIDES}.stack__deep)"
    texts[entry] = f"""
        fn {entry}__layer({plain}{texts[entry][end:]}
        struct Stack__Strides {{ stack__deep: u32, {lengths} }}
        var<uniform> {STRIDES}: Stack__Strides;
        {"@uneven" * module.declarations[entry].is_uneven} {texts[entry][: head.end()]}
            @builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) groups: vec3u, {_LOCAL}
        ) {{
            let own = {"group_in_joined(id, groups)" if indirect else place};
            stack_layer = own.layer;
            {starting}
            {f"if own.exists {{ {call} }}" if indirect else call}
        }}"""
    return assemble((STACK,), (entry,), "\n".join([*module.directives, *texts.values()]))


def _use(name: str) -> str:
    return rf"(?<![.\w@]){name}\b"


def _is_flat(texts: Mapping[str, str], kind: str) -> bool:
    """A private array that is indexed by a variable would not stay in registers."""
    return "array" not in kind + texts.get(kind, "")


def _as_array(text: str) -> str:
    return re.sub(r"(texture_(?:storage_)?2d)<", r"\1_array<", text, count=1)


def _size_of(module: Module, kind: str, text: str | None) -> int:
    """If it is a struct, `text` takes the place of its declaration."""
    declarations = dict(module.declarations)
    if text:
        declarations[kind] = dataclasses.replace(declarations[kind], text=text)
    return type_of(kind, declarations)[0].itemsize


def _with_length(module: Module, struct: str, tail: re.Match[str], size: int) -> str:
    """A struct that ends in a runtime-sized array, with as many elements as fit in `size`."""
    text, step = tail.string, element_bytes(module, tail[1].replace(" ", ""))
    before = _size_of(module, struct, text[: tail.start()])
    return f"{text[: tail.end(1) - 1]}, {(size - before) // step}> }}"


def _index_array(text: str, name: str) -> str:
    length = f"{STRIDES}.{name}"
    for use in reversed(list(re.finditer(rf"{_use(name)}\[", text))):
        end = closing(text, use.end(), "[]")
        text = (
            f"{text[: use.end()]}stack_layer * {length} + u32({text[use.end() : end]}){text[end:]}"
        )
    return text.replace(f"arrayLength(&{name})", length)


def _index_texture(texts: dict[str, str], user: str, name: str) -> None:
    """In the function `user`, and in those that it hands the texture to."""
    for call in reversed(list(re.finditer(r"\b(\w+)\(", texts[user]))):
        text, called = texts[user], call[1]
        if called not in _COORDINATES and (called not in texts or called == user):
            continue
        spans = list(_arguments(text, call.end()))
        for place in [k for k, span in enumerate(spans) if text[span].strip() == name]:
            if called in _COORDINATES:
                after = spans[_COORDINATES[called]].stop
                texts[user] = f"{text[:after]}, stack_layer{text[after:]}"
                continue
            callee = texts[called]
            span = list(_arguments(callee, callee.index("(") + 1))[place]
            if (layered := _as_array(callee[span])) != callee[span]:
                texts[called] = callee[: span.start] + layered + callee[span.stop :]
                _index_texture(texts, called, layered.partition(":")[0].strip())


def _arguments(text: str, start: int) -> Iterator[slice]:
    """Those of the call, or the parameters of the function, whose bracket opens before `start`."""
    depth, end = 0, closing(text, start, "()")
    for mark in re.compile(r"[(),]|(?<=\w)<|(?<=\w)>").finditer(text, start, end):
        depth += (mark[0] in "(<") - (mark[0] in ")>")
        if mark[0] == "," and not depth:
            yield slice(start, mark.start())
            start = mark.end()
    yield slice(start, end)
