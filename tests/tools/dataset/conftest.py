import pytest

import skyvale as sv


@pytest.fixture(scope="session")
def dataset():
    """Two valleys, in a strong wind, from a camera that moves enough to show at this size."""
    return sv.Dataset(
        (96, 72),
        samples_per_valley=3,
        quality="low",
        wind_speed=12,
        camera_speed=3,
        interval=0.1,
        land="valley",
        biome="alpine",
        date="summer",
        weather="fair",
        pitch=(-8, 0),
        camera_height=(1.4, 3),
    )


@pytest.fixture(scope="session")
def folder(dataset, tmp_path_factory):
    """An unbroken run of six samples in one process, which no test changes."""
    folder = tmp_path_factory.mktemp("data")
    assert sv.save_dataset(folder, 6, dataset) == 6
    return folder
