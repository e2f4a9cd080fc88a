"""Shorter loops on Mesa's software drivers.

They leave a loop only at its end. So one that tests at its start runs once more than it should,
with every thread idle and at the full price. The test is moved to the end.
"""

from __future__ import annotations

import dataclasses
import re

from skyvale.gpu.wgsl import Module, closing

_LOOP = re.compile(r"\b(for|while)\b([^{]*)\{")


def with_late_tests(module: Module) -> Module:
    texts = {name: _with_late_tests(text) for name, text in module.texts.items()}
    return dataclasses.replace(module, texts=texts)


def _with_late_tests(text: str) -> str:
    for loop in reversed(list(_LOOP.finditer(text))):
        end, head = closing(text, loop.end(), "{}"), loop[2].strip()
        start, test, step = head[1:-1].split(";") if loop[1] == "for" else ("", head, "")
        body = text[loop.end() : end]
        if test.strip() and not re.search(r"\bcontinue\b", body):
            turn = f"{{{body}}} {step}; if !({test}) {{ break; }}"
            late = f"{{ {start}; if {test} {{ loop {{ {turn} }} }} }}"
            text = text[: loop.start()] + late + text[end + 1 :]
    return text
