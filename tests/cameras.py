"""The renderer's inner interface: a world, and cameras in it."""

import skyvale as sv
from skyvale.render.frame.drawing import Drawing, Recording, Views
from skyvale.render.frame.eye import Eye, Shot, Targets
from skyvale.render.frame.view import View
from skyvale.render.frame.world import World


def world_of(commands, options, scene, time=0.0):
    """Its sky is seen from the scene's camera, and its flow measured as `Renderer.render` does."""
    previous = sv.Moment(scene.camera, time - 1 / 60)
    return World(commands, options, scene, time, scene.camera.position, previous)


def eye_of(commands, options, scene):
    shot = Shot(scene.camera, options.size, scene.camera)
    return Eye(world_of(commands, options, scene), shot, Targets(commands))


def drawing_of(eye, color, depth=None):
    """A camera's view as lighting leaves it, with the given textures."""
    scratch, uniforms = (
        eye.targets.scratch("camera", color.size),
        eye.uniforms(eye.pose, color.size),
    )
    view = View("camera", color.size, scratch, uniforms, ())
    drawing = Drawing(eye.world.commands, Views((view,), (), None, eye.scope), Recording(), view, 0)
    drawing.color, drawing.depth = color, depth
    return drawing
