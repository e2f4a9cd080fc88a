"""The renderer that users hold."""

from __future__ import annotations

import contextlib
import os
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from time import perf_counter
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import (
    Array,
    Vector2,
    array,
    checked_argument,
    function,
    instance_of,
    integer,
    number,
    optional,
    vector,
)
from skyvale.gpu import Adapter, open_gpu
from skyvale.gpu.adapters import refuse_after_fork
from skyvale.gpu.timers import timers_for
from skyvale.render.batches import Batcher, ViewBatch
from skyvale.render.casting import RAY_OUTPUTS
from skyvale.render.census import objects_in
from skyvale.render.frame import Frame
from skyvale.render.frame.bundle import Rays
from skyvale.render.frame.exposure import LEAD_IN_S, Exposure, Taking
from skyvale.render.frame.history import SETTLING_FRAMES, History, Turn, can_gather
from skyvale.render.frame.labels import label_names_later
from skyvale.render.frame.moment import Moment
from skyvale.render.frame.optics import Optics, rays_through
from skyvale.render.frame.options import Antialiasing, Debug, Options, Quality
from skyvale.render.frame.wind import sample_gusts
from skyvale.render.frame.world import World
from skyvale.render.pipeline import Keeper, Pipeline
from skyvale.render.scatter.collision import CollisionShapes, no_shapes
from skyvale.render.sensors.lidar import Hits, Scan, scan_of
from skyvale.scene.camera import Camera
from skyvale.scene.lidar import Lidar
from skyvale.scene.rig import mounted_on
from skyvale.scene.scene import Scene, refuse_strangers, rig_of
from skyvale.world.animation import scene_at, with_camera


class Renderer:
    """Draws any scenes in any order. A frame depends on its scene, time and settings alone.

    Args:
        size: Width and height in pixels.
        backend: "vulkan", "metal", "d3d12" or "gl". A GPU is preferred, and then that order.
        antialiasing: "none", "fxaa", "msaa4" or "temporal". The last gathers samples over the
            frames of `frames`, and draws any other picture with 16 a pixel.
        adapter: An index from `skyvale info`, or a part of a name.
        quality: "low", "medium" or "high": density and distance, traded for time.
        supersample: How many times each pixel is drawn, for stills.
        sharpen: How much fine detail is raised; 0 is off.
        render_scale: Below 1, fewer pixels are drawn, and enlarged.
        outputs: What frames hold besides the picture, from "depth", "distance", "normal",
            "labels", "instances", "flow", "objects" and "linear". Frames from `render` always hold
            "linear", and "objects" brings "instances".
        transparent: Whether the background is left clear.
        time_scale: Multiplies every time, for the sky, the wind, the camera's path and the hours.
        live: Whether an "incremental" sky may spread its light's update over frames, and
            "temporal" anti-aliasing gathers the pictures of `render` too.
        debug: "wind" paints the gusts on everything, as does `R3D_DEBUG_WIND=1`. In the sky's
            place, "radiance" shows what a surface of `options.debug_roughness` reflects, and
            "half_res", "quarter_res" and their "_alpha" show the shader's reduced passes.
            "nan" shows the sky in grey, and in magenta where its shader gives NaN.

    All but `backend` and `adapter` are kept in `options`, and can be changed between frames.
    """

    def __init__(
        self,
        size: tuple[int, int] = Options.size,
        backend: Literal["vulkan", "metal", "d3d12", "gl"] | None = None,
        antialiasing: Antialiasing = Options.antialiasing,
        *,
        adapter: int | str | None = None,
        quality: Quality = Options.quality,
        supersample: int = Options.supersample,
        sharpen: float = Options.sharpen,
        render_scale: float = Options.render_scale,
        outputs: Iterable[str] = (),
        transparent: bool = False,
        time_scale: float = 1.0,
        live: bool = False,
        debug: Debug | None = None,
    ) -> None:
        self.options = Options(
            size=size,
            quality=quality,
            antialiasing=antialiasing,
            supersample=supersample,
            sharpen=sharpen,
            render_scale=render_scale,
            outputs=outputs,  # type: ignore[arg-type]
            transparent=transparent,
            time_scale=time_scale,
            live=live,
            debug=debug or ("wind" if os.environ.get("R3D_DEBUG_WIND") == "1" else None),
        )
        self._keeper = Keeper(open_gpu(backend, adapter))
        self._batcher = Batcher(self._keeper)
        self._alone: Renderer | None = None  # It draws objects with nothing to hide them.
        self._live: tuple[Turn, Moment] | None = None  # The last frame of a `live` history.

    @property
    def adapter(self) -> Adapter:
        """What it runs on."""
        return self._keeper.gpu.adapter

    @property
    def size(self) -> tuple[int, int]:
        """The width and height of its frames."""
        return self.options.size

    def resize(self, size: tuple[int, int]) -> None:
        """Draw later frames at another width and height."""
        self.options.size = size

    def render(self, scene: Scene, time: float = 0.0, previous: Moment | None = None) -> Frame:
        """The scene at `time` seconds. Flow and motion blur are measured from `previous`.

        Without `previous`, that is the same camera 1/60 s earlier.
        """
        return self._submit(scene, time, previous, is_still=True)[0].wait()

    def submit(self, scene: Scene, time: float = 0.0, previous: Moment | None = None) -> Frame:
        """As `render`, but it does not wait: the frame's arrays do, when they are first read.

        The frame has `linear` only if `outputs` names it.
        """
        return self._submit(scene, time, previous)[0]

    def render_rig(
        self, scene: Scene, time: float = 0.0, previous: Moment | None = None
    ) -> dict[str, Any]:
        """What each sensor of `scene.rig` takes at `time`, by its name: a `Frame` or a `Scan`.

        The cameras share one sky, wind and set of uploads. `previous` is as for `render`, and its
        camera is the rig's body. As with `submit`, it does not wait for the frames.
        """
        rig = rig_of(checked_argument("scene", instance_of(Scene), scene))
        takings = {
            mount.name: Taking(
                mount.camera, self.options.replace(size=mount.size or self.size).size
            )
            for mount in rig.mounts
            if mount.camera
        }
        taken: dict[str, Any] = {}
        if takings:
            frames = self._submit(scene, time, previous, takings=[*takings.values()])
            taken.update(zip(takings, frames, strict=True))
        body = Exposure.of(scene, time, self.options).body
        return {
            mount.name: self.scan(scene, mounted_on(body, mount.lidar), time)
            if mount.lidar
            else taken[mount.name]
            for mount in rig.mounts
        }

    def frames(
        self,
        scene: Scene,
        count: int,
        fps: float = 60.0,
        update: Callable[[Scene, float], object] | None = None,
        start: float = 0.0,
    ) -> Iterator[Frame]:
        """`count` frames at `start + k / fps`, each drawn while earlier ones are read and used.

        So animate the scene in `update(scene, time)`, which is called before each frame, and
        not in the loop's body.
        """
        count = checked_argument("count", integer(0, 1 << 40), count)
        fps = checked_argument("fps", number(0.0, above=True), fps)
        start = checked_argument("start", number(), start)
        times = (start + index / fps for index in range(count))
        return self.frames_at(scene, times, update, 1 / fps)

    def frames_at(
        self,
        scene: Scene,
        times: Iterable[float],
        update: Callable[[Scene, float], object] | None = None,
        lead_in: float = 1 / 60,
        first: int | None = None,
    ) -> Iterator[Frame]:
        """As `frames`, at any times. The first frame's flow is that of `lead_in` seconds.

        For a camera with a shutter, `update` is first called that long before the first time, so
        that what it moves is blurred from the start. `first` is for `save_film`: the number of the
        first frame, in a film that is drawn in pieces.
        """
        checked_argument("scene", instance_of(Scene), scene)
        checked_argument("times", instance_of(Iterable), times)
        checked_argument("update", optional(function), update)
        lead_in = checked_argument("lead_in", number(), lead_in)
        first = checked_argument("first", optional(integer(0, 1 << 40)), first)
        drawn = deque[Frame]()
        # One is recorded while wgpu checks the one before, and the GPU draws the one before that.
        ahead = 2 if self._keeper.gpu.has_helpers else 1
        previous: Moment | None = None
        history = History(renews=first is not None)
        for count, time in enumerate(times, first or 0):
            turn = Turn(history, count) if self.options.is_temporal else None
            if update and scene.camera.shutter and not drawn:
                update(scene, time - lead_in)
                previous = Moment.of(scene, time - lead_in)
            if update:
                update(scene, time)
            if turn and count == 0 and can_gather(scene.camera, self.options):
                for early in range(-SETTLING_FRAMES, 0):
                    self._submit(scene, time, None, turn=Turn(history, early))
            (drawing,) = self._submit(scene, time, previous, lead_in=lead_in, turn=turn)
            if turn or "flow" in self.options.outputs or scene.camera.shutter:
                previous = Moment.of(with_camera(scene, drawing.camera), time)
            drawn.append(drawing)
            if len(drawn) > ahead:
                yield drawn.popleft().wait()
        while drawn:
            yield drawn.popleft().wait()

    def bake_panorama(
        self, scene: Scene, size: tuple[int, int] = (2048, 1024), time: float = 0.0, **settings: Any
    ) -> Array:
        """The sky's cubemap pass as height × width × 3 floats, laid out as SKY_COORDS.

        `settings` are those of a `Baker`, which also makes cubes and prefiltered maps.
        """
        from skyvale.render.baker import Baker

        time = checked_argument("time", number(), time) * self.options.time_scale
        return Baker(adapter=self.adapter.index, **settings).panorama(scene, size, time)

    def sample_wind(self, scene: Scene, points_xz: ArrayLike, time: float = 0.0) -> Array:
        """Gust strength, 0 to 1, at N × 2 ground points, from the WGSL that moves the plants."""
        points = checked_argument("points_xz", array(np.float64, None, 2), points_xz)
        with self._world(scene, time) as (_, world):
            local = (points - world.origin[::2]).astype(np.float32)
            return sample_gusts(world.commands, world.lights_and_wind(), local)

    def pixel_rays(self, camera: Camera) -> tuple[Array, Array]:
        """Where each pixel's ray starts and its unit direction, as two height × width × 3 arrays.

        They are in the world, so `origins + frame.distance[..., None] * directions` is a point
        cloud. Both are NaN outside a lens's image circle.
        """
        camera = checked_argument("camera", instance_of(Camera), camera)
        centres = np.indices(self.size).T + 0.5
        optics = Optics.of(camera, self.size, camera.position)
        with self._keeper.working() as pipeline:
            rays = rays_through(pipeline.commands, optics, centres)
        return rays[..., 0, :] + np.array(camera.position), rays[..., 1, :]

    def render_views(self, scene: Scene, cameras: Sequence[Camera], time: float = 0.0) -> ViewBatch:
        """The scene at `time` from each of `cameras`, at this renderer's size and with its outputs.

        Plain pinhole cameras are drawn many at once, and share the sky's light, the wind and the
        farther shadows. Those with another projection, a `calibration`, a `lens`, a `shutter` or a
        `sensor` are drawn one after another.
        """
        cameras = list(checked_argument("cameras", instance_of(Iterable), cameras))
        refuse_strangers("cameras", cameras, Camera)
        if not cameras:
            raise SkyvaleError("cameras must hold at least one camera")
        if "objects" in self.options.outputs:
            raise SkyvaleError("a batch holds only arrays; `render` gives a frame's 'objects'")
        scene = checked_argument("scene", instance_of(Scene), scene)
        return self._batcher.draw(scene, cameras, time, self.options)

    def cast_rays(
        self,
        scene: Scene,
        origins: ArrayLike,
        directions: ArrayLike,
        time: float = 0.0,
        *,
        max_distance: float | None = None,
    ) -> Hits:
        """What N rays meet first, of the ground, plants, stones, water and meshes, at `time`.

        `origins` and `directions` are N × 3, and one origin may serve all. A direction may have any
        length. Rays pass between blades of grass, and meet nothing past `max_distance` metres.
        """
        return self._cast(scene, Rays.checked(origins, directions, max_distance), time)[0]

    def scan(self, scene: Scene, lidar: Lidar, time: float = 0.0) -> Scan:
        """The points of one turn of a LiDAR, all taken at `time`."""
        lidar = checked_argument("lidar", instance_of(Lidar), lidar)
        directions = lidar.directions().reshape(-1, 3) @ lidar.axes().astype(np.float32)
        rays = Rays(np.array([lidar.position]), directions, lidar.max_range)
        hits, found = self._cast(scene, rays, time, reflectance=True)
        return scan_of(lidar, hits, found["reflectance"], time)

    def posed_vertices(self, scene: Scene, time: float = 0.0) -> list[Array]:
        """The `vertices` of each of `scene.meshes`, where its animation has them at `time`."""
        with self._world(scene, time) as (pipeline, world):
            return pipeline.meshes.read_vertices(world)

    def collision_shapes(
        self, scene: Scene, centre: Vector2, radius: float, *, thinnest: float = 0.04
    ) -> CollisionShapes:
        """Those of `scene.trees` that stand within `radius` metres of `centre`, an x and a z.

        Wood is left out if its radius is less than `thinnest` metres, and so are leaves.
        """
        centre = checked_argument("centre", vector(2), centre)
        radius = checked_argument("radius", number(0.0), radius)
        thinnest = checked_argument("thinnest", number(0.0), thinnest)
        with self._world(scene, 0.0) as (pipeline, world):
            feet = scene.trees.positions[:, ::2] if scene.trees else np.zeros((0, 2))
            near = np.flatnonzero(np.hypot(*(feet - centre).T) <= radius)
            return pipeline.collision_shapes(world, near, thinnest) if len(near) else no_shapes()

    def time_passes(self, scene: Scene, time: float = 0.0) -> dict[str, float]:
        """Draw a frame, and give the milliseconds that each of its passes took on the adapter."""
        exposure = Exposure.of(scene, time, self.options)
        with self._keeper.working() as pipeline:
            timers = pipeline.commands.timers = timers_for(pipeline.commands)
            # A frame of a run is timed, and not a still with all its samples.
            turn = Turn(History(), 1) if self.options.is_temporal else None
            pipeline.record_frame(exposure, (), unread=["linear"], turn=turn)
            times, pipeline.commands.timers = timers.collect(), None
            return times

    def close(self) -> None:
        """Free what it holds on the adapter. Its frames stay readable."""
        refuse_after_fork()
        self._keeper.close()
        self._alone = self._live = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _submit(
        self,
        scene: Scene,
        time: float,
        previous: Moment | None,
        *,
        is_still: bool = False,
        lead_in: float = LEAD_IN_S,
        takings: Sequence[Taking] = (),
        turn: Turn | None = None,
        unread: Collection[str] = (),
    ) -> list[Frame]:
        """A frame for each of `takings`, or else one from the scene's camera.

        A still is waited for at once, and always has its linear light. Outputs that are `unread`
        are drawn, and stay on the GPU.
        """
        began, options = perf_counter(), self.options
        if options.live and options.is_temporal and not (turn or takings):
            last, previous = self._live or (Turn(History(), 0), previous)
            turn = last._replace(number=last.number + 1)
            self._live = turn, Moment.of(scene, time)
        else:
            self._live = None
        exposure = Exposure.of(scene, time, options, previous, lead_in)
        if not (is_still or "linear" in options.outputs):
            unread = "linear", *unread
        with self._keeper.working() as pipeline:
            drawn = pipeline.record_frame(exposure, takings, unread, turn)
            seconds = perf_counter() - began
            pipeline.commands.submit(in_background=not is_still)
        passes, names = tuple(pipeline.commands.steps), label_names_later(scene)
        frames = [
            Frame(time, shot.camera.replace(), passes, seconds, pending, names)
            for shot, pending in drawn
        ]
        for frame in frames:
            frame._far_things = pipeline.scatter.far_things
            frame._looks_ahead = previous.time > time if previous else lead_in < 0
        if "objects" in options.outputs:
            meshes = scene_at(scene, time * options.time_scale).meshes
            for frame, (shot, _) in zip(frames, drawn, strict=True):
                earlier = Moment(shot.earlier, previous.time if previous else time - lead_in)
                frame._objects = objects_in(frame, meshes, earlier, self._alone_at(shot.size))
        return frames

    def _alone_at(self, size: tuple[int, int]) -> Renderer:
        self._alone = self._alone or Renderer(adapter=self.adapter.index)
        scale, outputs = self.options.time_scale, ("instances",)
        self._alone.options = Options(size, "low", "none", outputs=outputs, time_scale=scale)
        return self._alone

    def _cast(
        self, scene: Scene, rays: Rays, time: float, reflectance: bool = False
    ) -> tuple[Hits, dict[str, Array]]:
        with self._world(scene, time) as (pipeline, world):
            options = self.options.replace(outputs=RAY_OUTPUTS, supersample=1)
            found = pipeline.cast(world.seen_from(rays.viewpoint, options), rays, reflectance)
        distance, normal, labels, instances = (found[name] for name in RAY_OUTPUTS)
        return Hits(distance, normal, labels, instances, label_names_later(scene)()), found

    @contextlib.contextmanager
    def _world(self, scene: Scene, time: float) -> Iterator[tuple[Pipeline, World]]:
        """Have the device, for the scene at `time`, of which nothing is prepared yet."""
        exposure = Exposure.of(scene, time, self.options)
        with self._keeper.working() as pipeline:
            yield pipeline, exposure.world(pipeline.commands, self.options, 0.0)
