"""A biome of your own, on a NumPy terrain: `python examples/own_biome.py birches.png`."""

import sys
from math import inf

import numpy as np

import skyvale as sv

# A new species: birch in autumn, with a white stem and twigs that hang. Two forms vary it.
bark = sv.Bark(
    "smooth", (0.3, 0.28, 0.24), top_color=(0.6, 0.58, 0.52), twig_color=(0.07, 0.05, 0.04)
)
leaves = sv.Foliage("leaves", (0.27, 0.19, 0.025), spray=(0.4, 0.55), leaf_length=0.06)
grown = sv.Growth("broadleaf", 17, 0.2, bark, leaves, width=0.42, crown=0.7, splay=42, droop=0.6)
grown = grown.replace(stem=0.018)
birch = sv.Species("birch", [grown, grown.replace(height=11, crown=0.8, seed=1)], shade=0.7)

# A new layer of ground: pale sand along the lake's shore.
shore = sv.Habitat(above_water=(-inf, -inf, 0.3, 0.9))
sand = sv.GroundLayer("sand", shore, color=(0.27, 0.21, 0.135), label="sand")

alpine = sv.biome("alpine")
wood = sv.Community(
    "birch wood",
    [sv.Member(birch, 1.0, (9, 21)), sv.Member("spruce", 0.25, (10, 26))],
    density=260,
    habitat=sv.Habitat(canopy=(0.0, 0.8, inf, inf), above_water=(0.8, inf)),
    clumping=0.4,
    stunted=True,
)
stones = sv.Community("stones", sv.Member("boulder", heights=(0.3, 1.4), skew=3), 25, companions=2)
biome = alpine.replace(
    name="birch heath",
    communities=[wood, stones],
    woodland=sv.Woodland(cover=0.35, stand_size=260, on_slopes=0.2, by_water=0.1),
    grass=sv.Grass(dryness=0.55, flowers=0.1),
    layers=[*alpine.layers, sand],
)

# Rolling hills round a hollow: noise whose waves are lower the shorter they are.
side = 1025
waves = np.hypot(*np.meshgrid(np.fft.fftfreq(side), np.fft.fftfreq(side))) + 4 / side
hills = np.fft.ifft2(
    np.fft.fft2(np.random.default_rng(3).normal(size=waves.shape)) / waves**2.6
).real
x, z = np.meshgrid(*[np.linspace(-2000, 2000, side)] * 2)
out = np.hypot(x, 1.3 * z + 100)
heights = (1 - np.exp(-((out / 1100) ** 2))) * (190 + 60 * hills / hills.std()) - 3

terrain = sv.Terrain(heights, size=4000)
scene = sv.landscape(
    terrain, biome=biome, lake=sv.Lake(0.0, radius=600), dress=False, hour=16.5, cloud_cover=0.15
)
scene.camera = sv.Camera((-185.5, 2.3, -108), (-163, 10, -10), fov=45)
scene.environment.sky.material.set_shader_parameter("cloud_gap_origin", scene.camera.position)

if __name__ == "__main__":
    sv.Renderer((1280, 720)).render(scene).save(sys.argv[1] if sys.argv[1:] else "birches.png")
