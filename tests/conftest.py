import os
import threading
from contextlib import nullcontext
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest

from skyvale.core.errors import SkyvaleError
from skyvale.gpu import Commands, open_gpu
from skyvale.gpu.commands import _NO_TAPE
from skyvale.gpu.plans import key_of
from skyvale.gpu.tape import Dispatch, Tape
from skyvale.scene.terrain import COVER_NAMES
from skyvale.world import landscape, valley
from skyvale.world.ecology import Things


def contents(tape, varying):
    calls = [
        each._replace(offsets=[]) if isinstance(each, Dispatch) else each for each in tape.commands
    ]
    return calls, tape.uniforms(varying), list(tape.steps), tape.result


@pytest.fixture(scope="session", autouse=True)
def repeated_commands_are_audited():
    """In every test, commands that are repeated must be those that would be recorded afresh."""
    run = Commands.run

    def audited(commands, work):
        key, varying = key_of(work)
        if not commands.timers and (kept := commands._tapes.get(key, _NO_TAPE)) is not _NO_TAPE:
            fresh = commands._taping = Tape(varying)
            with patch.multiple(commands, _held=[], _store=lambda _: 0):
                fresh.result = work.record(commands)
            assert commands._taping is fresh and fresh.is_whole
            commands._taping = None
            assert contents(fresh, varying) == contents(kept, varying)
        return run(commands, work)

    with patch.object(Commands, "run", audited):
        yield


@pytest.fixture(scope="session", params=["vulkan", "gl"])
def backend(request):
    """Each back end. One that is missing is skipped on a desk, and fails in CI."""
    try:
        open_gpu(request.param)
    except SkyvaleError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))
    return request.param


@pytest.fixture
def gpu(backend):
    return open_gpu(backend)


@pytest.fixture
def tune(gpu, monkeypatch):
    """Gives the device another profile, or changes its fields, for the renderers that follow."""

    def swap(profile=None, **changes):
        monkeypatch.setattr(gpu, "profile", replace(profile or gpu.profile, **changes))

    return swap


@pytest.fixture
def commands(gpu):
    return Commands(gpu)


@pytest.fixture(scope="session", autouse=True)
def valleys_are_kept():
    """A data set's valleys go into the cache like any other, so the tests make each one once."""
    with patch("skyvale.tools.dataset.variety.without_cache", nullcontext):
        yield


def coarse(terrain):
    grids = {name: getattr(terrain, name) for name in ("heights", *COVER_NAMES)}
    grids = {name: grid[::8, ::8] for name, grid in grids.items() if grid is not None}
    return terrain.replace(
        **grids, surroundings=terrain.surroundings and coarse(terrain.surroundings)
    )


@pytest.fixture
def own_lands(monkeypatch):
    """A data set keeps its last land, so a stand-in must not be found by later tests."""
    monkeypatch.setattr("skyvale.tools.workers.spread._worker", threading.local())


@pytest.fixture
def small_valley(monkeypatch, own_lands):
    """Every seed gives the first valley, on coarse grids and with few far trees. A renderer takes
    seconds to survey the whole one."""
    planted, plan = valley._planted, valley.plan_valley(0)

    def small(gpu, _, *rest):
        terrain, lake, things = planted(gpu, 0, *rest)
        terrain = coarse(terrain)
        terrain.heights = terrain.heights - terrain.height_at(0, 0)
        kept = np.hypot(*things.positions.T[::2]) < 900
        return terrain, lake, Things(*(each[kept] for each in things))

    monkeypatch.setattr(valley, "plan_valley", lambda _: plan)
    monkeypatch.setattr(valley, "_planted", small)


@pytest.fixture
def small_lands(monkeypatch, own_lands):
    """Every land is the hills of seed 0, which other tests need anyway, on coarse grids."""
    make = landscape.make_land

    def small(gpu, name, _, version):
        assert name in landscape.LANDS
        land = make(gpu, "hills", 0, version)
        return land._replace(terrain=coarse(land.terrain))

    monkeypatch.setattr(landscape, "make_land", small)
