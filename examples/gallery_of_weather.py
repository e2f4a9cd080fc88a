"""Render one view in every weather: `python examples/gallery_of_weather.py docs/gallery`."""

from functools import partial

import numpy as np
from galleries import draw_gallery

import skyvale as sv

WEATHERS = "clear", "cloudy", "overcast", "fog", "rain", "storm", "snow"
BOLT_S = 174.21  # `sv.lightning_strikes` has one in view just before this.


def sea_of_cloud():
    """From just over the highest summit, at sunset."""
    scene = sv.landscape("mountains", 0, hour=18.3, cloud_cover=1.0)
    clouds = scene.environment.sky.material
    for name, value in {"cloud_base": 350, "cloud_thickness": 450, "altocumulus": 0.35}.items():
        clouds.set_shader_parameter(name, value)
    x, z = np.mgrid[-3600:3600:8.0, -3600:3600:8.0].reshape(2, -1)
    heights = scene.terrain.height_at(x, z)
    top = heights.argmax()
    eye = np.array([x[top], heights[top] + 15, z[top]])
    scene.camera = sv.Camera(eye, eye + sv.direction_from_angles(-6, 325), fov=45)
    return scene


VIEWS = {
    **{f"weather-{name}": partial(sv.valley, weather=name) for name in WEATHERS},
    "sea-of-cloud": sea_of_cloud,
}

if __name__ == "__main__":
    draw_gallery(__doc__, VIEWS, times={"weather-storm": BOLT_S})
