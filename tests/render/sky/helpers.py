"""Small scenes, and a way to ask the lighting functions directly."""

import numpy as np
from cameras import world_of
from shapes import RAW

import skyvale as sv
from skyvale.gpu import Buffer, Commands
from skyvale.render.frame.options import Options
from skyvale.render.sky import SkyRenderer

AXES = np.array([(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)], float)


def material(body, head="", **parameters):
    return sv.ShaderMaterial(
        sv.Shader(f"shader_type sky;\n{head}\nvoid sky() {{\n{body}\n}}"), parameters
    )


def scene_with(sky_material, *, lit=False, lights=(), **sky_settings):
    """With `lit`, a small grey card in the middle of the view needs the sky's light."""
    scene = sv.Scene()
    scene.environment.sky = sv.Sky(sky_material, **{"radiance_size": 32, **sky_settings})
    scene.lights = list(lights)
    if lit:
        scene.meshes.append(card(0.3))
    return scene


def card(half_side, x=0.0, y=0.0):
    corners = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]) * half_side + (x, y, -2)
    return sv.Mesh(corners, [(0, 1, 2), (0, 2, 3)], material=sv.Material(albedo=(0.5, 0.5, 0.5)))


def renderer(backend, size=(32, 24), **options):
    return sv.Renderer(size=size, backend=backend, **RAW | options)


def look(scene, direction):
    scene.camera = sv.Camera(target=direction, fov=20.0)
    return scene


def middle(frame):
    height, width, _ = frame.linear.shape
    block = frame.linear[height // 2 - 1 : height // 2 + 1, width // 2 - 1 : width // 2 + 1, :3]
    return block.astype(float).mean(axis=(0, 1))


def unit(vectors):
    vectors = np.asarray(vectors, float)
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def random_directions(count, seed=0):
    return unit(np.random.default_rng(seed).normal(size=(count, 3)))


def panorama_grid(width):
    """The direction and the solid angle of each pixel of a panorama."""
    turn, tilt = np.meshgrid(
        *[(np.arange(n) + 0.5) * 2 * np.pi / width for n in (width, width // 2)]
    )
    ring = np.sin(tilt)
    directions = np.stack([ring * np.sin(turn), np.cos(tilt), -ring * np.cos(turn)], axis=-1)
    return directions, ring * (2 * np.pi / width) ** 2


def ggx_mean(pixels, normals, roughness):
    """By brute force over a panorama, with the view along each normal."""
    directions, solid_angles = panorama_grid(pixels.shape[1])
    facing = np.float32(normals) @ np.float32(directions).reshape(-1, 3).T
    weights = np.maximum(facing, 0) / (1 + np.float32(roughness**4 - 1) * (1 + facing) / 2) ** 2
    weights *= np.float32(solid_angles).ravel()
    return weights @ np.float32(pixels).reshape(-1, 3) / weights.sum(axis=1)[:, None]


def relative_rms(found, expected):
    return np.sqrt(np.mean((found - expected) ** 2) / np.mean(np.square(expected)))


class Probe:
    """Evaluates a vec3f expression of frame/skylight.wgsl at points `p`, with a parameter `w`."""

    def __init__(self, gpu, **options):
        self.commands, self.options = Commands(gpu), Options(**options)
        self.sky = SkyRenderer(self.commands)

    def __call__(self, scene, expression, points, w=0.0, time=0.0):
        gpu, commands = self.commands.gpu, self.commands
        world = world_of(commands, self.options, scene, time)
        world.scope |= world.lights_and_wind()
        self.sky.prepare(world, True)
        points = Buffer(
            gpu, np.float32(np.column_stack([points, np.full(count := len(points), w)]))
        )
        source = f"""#import "render/frame/lights.wgsl"
            var<storage, read_write> points: array<vec4f>;
            @compute @workgroup_size(64) fn probe(@builtin(global_invocation_id) id: vec3u) {{
                if id.x < arrayLength(&points) {{
                    let p = points[id.x].xyz;
                    let w = points[id.x].w;
                    points[id.x] = vec4f({expression}, 0.0);
                }}
            }}"""
        kernel = gpu.kernel(("render/frame/skylight.wgsl", *world.scope.files), "probe", source)
        commands.dispatch(kernel, count, world.scope, points=points)
        result = commands.read(points, (count, 4), np.float32)
        commands.submit()
        return result.get()[:, :3].astype(float)
