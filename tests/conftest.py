import os

import pytest

from skyvale.errors import SkyvaleError
from skyvale.gpu import Commands, open_gpu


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
def commands(gpu):
    return Commands(gpu)
