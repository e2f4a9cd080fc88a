"""From a shot to a sample's arrays and facts."""

from __future__ import annotations

import dataclasses
import functools
import json
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import Array
from skyvale.render.frame import Frame
from skyvale.render.frame.labels import label_names
from skyvale.render.frame.moment import Moment
from skyvale.render.renderer import Renderer
from skyvale.render.sensors.lidar import Scan
from skyvale.scene.biome import Biome
from skyvale.scene.camera import Camera, opencv_matrices
from skyvale.scene.rig import mounted_on, on_body
from skyvale.scene.scene import Scene
from skyvale.scene.trajectory import Trajectory
from skyvale.tools.dataset import things
from skyvale.tools.dataset.coco import object_facts
from skyvale.tools.dataset.models import model_of
from skyvale.tools.dataset.occlusion import occlusion
from skyvale.tools.dataset.variety import Shot

if TYPE_CHECKING:
    from skyvale.tools.dataset.settings import Dataset

_STILL = "depth", "distance", "normal", "labels", "instances"
_MOST_LABELS = 256
_POINT = np.dtype(
    [
        ("point", "<f4", 3),
        ("intensity", "<f4"),
        ("label", "u1"),
        ("frame_id", "<u4"),
        ("ring", "<u2"),
    ]
)


class Sample(NamedTuple):
    """Arrays by their folders' names, and what the JSON has."""

    arrays: dict[str, Array]
    facts: dict[str, Any]


def renderer_settings(dataset: Dataset, backend: str | None, adapter: object) -> dict[str, Any]:
    own = {name: getattr(dataset, name) for name in ("size", "quality", "antialiasing")}
    return own | {"backend": backend, "adapter": adapter}


def check(dataset: Dataset) -> None:
    """Refuse what cannot be drawn, before any land is made."""
    if dataset.stereo and dataset.camera and not dataset.camera.is_pinhole:
        raise SkyvaleError("disparity needs a plain pinhole camera; for other pairs, give a rig")
    if isinstance(dataset.path, Trajectory):  # Past its end the camera would stand still.
        seconds = float(np.ptp(dataset.path.times))
        if dataset.frames > (most := round(seconds / dataset.interval) + 1):
            raise SkyvaleError(
                f"the poses last {seconds:g} s, which is {most:,} frames {dataset.interval:g} s "
                f"apart, not {dataset.frames:,}; give fewer frames or a shorter interval"
            )
    taken = {"next", "backward", "forward", "sun", "wind"} | (
        {"right"} if dataset.stereo else set()
    )
    for mount in dataset.rig.mounts if dataset.rig else ():
        if mount.name in taken:
            raise SkyvaleError(f"a sample has its own '{mount.name}_' files; rename that mount")
    for files in dataset.models.values():
        for file in files:
            model_of(file)
    if len(labels_of(dataset)) > _MOST_LABELS:
        raise SkyvaleError(f"a data set may have {_MOST_LABELS} labels")


def labels_of(dataset: Dataset) -> tuple[str, ...]:
    """The classes of all its samples. A frame numbers only those of its own scene."""
    own = {*dataset.models, *dataset.labels}
    for biome in dataset.biome or ():
        if isinstance(biome, Biome):
            own.update(
                label_names(Scene(biome=biome)), (x.label for x in biome.scattered_species())
            )
    return *label_names(), *sorted(own - {*label_names()})


def draw_each(
    renderer: Renderer, dataset: Dataset, shots: Iterable[tuple[int, Shot]]
) -> Iterator[Callable[[], Sample]]:
    """Draws samples, by their indices, and gives the rest of the work, which any thread can do.

    The GPU draws each while the host records the next.
    """
    submitted = None
    for index, shot in shots:
        earlier, submitted = submitted, _submit(renderer, dataset, index, shot)
        if earlier:
            yield earlier()
    if submitted:
        yield submitted()


def _submit(
    renderer: Renderer, dataset: Dataset, index: int, shot: Shot
) -> Callable[[], Callable[[], Sample]]:
    """What it gives waits for the frames."""
    scene, later, wanted = shot.scene, shot.next_scene, {*dataset.outputs}
    has_objects, occludes = bool(dataset.models or dataset.labels), "occlusion" in wanted
    truth = wanted & {*_STILL, "flow"} | ({"labels"} if "instances" in wanted else set())
    more = {"objects": has_objects, "flow": occludes, "depth": dataset.stereo}
    ahead, frames = Moment.of(later, shot.next_time), dict[str, Frame]()

    # A renderer thins fewer trees when it numbers them, and all of a sample's pictures must agree.
    numbered = {"instances"} if has_objects else set()
    first = truth | numbered | {name for name in more if more[name]}
    # The others draw the same outputs, and so repeat the first one's commands and kernels.
    alike = first - {"objects"}

    def submit(name: str, outputs: set[str], *moment: Any) -> None:
        renderer.options.outputs = tuple(sorted(outputs | alike))
        (frames[name],) = renderer._submit(*moment, unread=alike - outputs)

    submit("", first, scene, shot.time, ahead)
    if dataset.stereo:
        offset = on_body(scene.camera, shot.conditions["baseline"])
        right, then = (x.replace(camera=mounted_on(x.camera, offset)) for x in (scene, later))
        outputs = {"depth"} if occludes else set()
        submit("right_", outputs, right, shot.time, Moment.of(then, shot.next_time))
    taken = {}
    if dataset.rig:
        renderer.options.outputs = tuple(sorted(truth | numbered))
        taken = renderer.render_rig(scene.replace(rig=dataset.rig), shot.time, ahead)
    if wanted & {"next_rgb", "backward_flow", "occlusion"}:
        outputs = {"flow"} if wanted & {"backward_flow", "occlusion"} else set()
        submit("next_", outputs, later, shot.next_time, Moment.of(scene, shot.time))
    mounted = {f"{name}_": each for name, each in taken.items() if isinstance(each, Frame)}

    facts = {"index": index, **shot.conditions, "time": shot.time, "next_time": shot.next_time}
    facts["sun_direction"] = scene.suns[0].unit_direction if scene.suns else (0.0, 0.0, 0.0)
    facts["next_world_to_camera"] = _pose(shot.next_camera)
    facts["adapter"] = str(renderer.adapter)
    if scene.weather:
        facts["weather_amounts"] = dataclasses.asdict(scene.weather)
    scans = {f"{name}_": each for name, each in taken.items() if isinstance(each, Scan)}

    def wait() -> Callable[[], Sample]:
        for frame in (frames | mounted).values():
            for name in frame._results:  # Other threads must not wait for the device.
                frame._read(name)
        return functools.partial(_finish, dataset, scene, Sample({}, facts), frames, mounted, scans)

    return wait


def _finish(
    dataset: Dataset,
    scene: Scene,
    sample: Sample,
    frames: dict[str, Frame],
    mounted: dict[str, Frame],
    scans: dict[str, Scan],
) -> Sample:
    (arrays, facts), first, wanted = sample, frames[""], dataset.outputs
    labels = _renumbering(first.label_names, labels_of(dataset))
    for prefix, frame in ({"": first} | mounted).items():
        own = _view(frame, scene, wanted, labels)
        arrays |= {prefix + name: each for name, each in own.arrays.items()}
        facts |= {prefix + name: each for name, each in own.facts.items()}
    if dataset.models or dataset.labels:
        facts["objects"] = [object_facts(each, first.instances) for each in first.objects]
        for each in first.objects if "things" in arrays else ():
            row = arrays["things"][np.searchsorted(arrays["things"]["id"], each.id)]
            row["position"], row["height"] = each.centre, each.size[1]
    if "next_rgb" in wanted:
        arrays["next_rgb"] = frames["next_"].rgb
    if "backward_flow" in wanted:
        arrays["backward_flow"] = frames["next_"].backward_flow
    if "occlusion" in wanted:
        arrays["occlusion"] = occlusion(first.forward_flow, frames["next_"].backward_flow)
    if right := frames.get("right_"):
        at_a_metre = np.float32(facts["intrinsics"][0][0] * facts["baseline"])
        arrays |= {"right_rgb": right.rgb, "disparity": at_a_metre / first.depth}
        facts["right_world_to_camera"] = _pose(right.camera)
        if "occlusion" in wanted:
            both = -arrays["disparity"], at_a_metre / right.depth
            arrays["right_occlusion"] = occlusion(*(np.dstack([x, 0 * x]) for x in both))
    for prefix, scan in scans.items():
        columns = scan.points, scan.intensity, labels[scan.labels], scan.instances, scan.ring
        arrays[f"{prefix}points"] = np.asarray(np.rec.fromarrays(columns, _POINT), _POINT)
        pose = np.vstack(
            [np.column_stack([scan.lidar.axes().T, scan.lidar.position]), (0, 0, 0, 1)]
        )
        facts[f"{prefix}to_world"] = pose.tolist()
    return Sample(arrays, json.loads(json.dumps(facts)))  # As a file would give them back.


def _view(frame: Frame, scene: Scene, wanted: Any, labels: Array) -> Sample:
    """What each camera has."""
    arrays = {name: getattr(frame, name) for name in ("rgb", *_STILL) if name in ("rgb", *wanted)}
    camera, (height, width) = frame.camera, frame.rgb.shape[:2]
    facts: dict[str, Any] = {"size": (width, height), "world_to_camera": _pose(camera)}
    facts["projection"] = camera.calibration.model if camera.calibration else camera.projection
    if camera.projection == "perspective":
        facts["intrinsics"] = opencv_matrices(camera, (width, height))[0].tolist()
    if camera.calibration:
        facts["distortion"] = camera.calibration.distortion
    if "normal" in wanted:
        arrays["normal"] = frame.normal.astype(np.float16)
    if "labels" in wanted and (labels != np.arange(len(labels))).any():
        arrays["labels"] = labels[frame.labels]
    if "flow" in wanted:
        arrays["flow"] = frame.forward_flow
    if "instances" in wanted:
        found = things.numbered(frame.instances, frame.labels, scene, frame._far_things)
        arrays["instances"], arrays["things"], facts["species"] = found
        arrays["things"]["label"] = labels[arrays["things"]["label"]]
    return Sample(arrays, facts)


def _renumbering(own: tuple[str, ...], shared: tuple[str, ...]) -> Array:
    if strange := [name for name in own if name not in shared]:
        raise SkyvaleError(f"a scene has the label '{strange[0]}'; name it in Dataset(labels=...)")
    return np.array([shared.index(name) for name in own], np.uint8)


def _pose(camera: Camera) -> Any:
    """From the world to OpenCV's axes, for any projection."""
    plain = Camera(camera.position, camera.target, up=camera.up)
    return opencv_matrices(plain, (1, 1))[1].tolist()
