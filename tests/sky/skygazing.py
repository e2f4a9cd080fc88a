"""Scenes under the built-in sky, and what is seen in them."""

import functools

import numpy as np

import skyvale as sv

LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
UP = (0.0, 1.0, 0.0)


@functools.cache
def _sky():
    return sv.physical_sky()


def scene_under(cover, elevation=27.0, bearing=0.0, **parameters):
    """All of these scenes share their tables, which are then computed once a renderer."""
    material = _sky().material
    shown = sv.ShaderMaterial(
        material.shader, {**material.parameters, "cloud_cover": cover, **parameters}
    )
    sun = sv.DirectionalLight(sv.direction_from_angles(elevation, bearing), angular_diameter=0.53)
    return sv.Scene(environment=sv.Environment(sky=_sky().replace(material=shown)), lights=[sun])


@functools.cache
def renderer(backend, size=(64, 64), quality="low"):
    return sv.Renderer(size, backend, "none", sharpen=0, quality=quality)


def seen(backend, scene, direction, fov=0.1, time=0.0, position=(0, 0, 0), **options):
    scene.camera = sv.Camera(position, np.add(position, direction), fov=fov)
    return renderer(backend, **options).render(scene, time=time).linear[..., :3].astype(float)
