"""Editing files as editors do, and waiting without a clock in the assertion."""

import os
import time
from pathlib import Path

import pytest

PATIENCE_S = 180  # Only a failure takes this long.


def save(path, text):
    """By renaming, as Vim and JetBrains' editors do."""
    draft = Path(f"{path}.tmp")
    draft.write_text(text)
    draft.replace(path)


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    save(path, text.replace(old, new))


def light(viewer):
    """The linear light in the middle of the picture, to the precision of half floats."""
    linear = viewer.frame().linear
    return pytest.approx(linear[len(linear) // 2, linear.shape[1] // 2, :3].tolist(), abs=0.004)


def until(condition, what=""):
    deadline = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what or condition}"
        time.sleep(0.02)
    return result


def require(found, name):
    """A missing tool is skipped on a desk, and fails in CI."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
