"""Calibration files of OpenCV, ROS, Kalibr, EuRoC and KITTI, as rigs."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from skyvale.core.errors import SkyvaleError, near_miss
from skyvale.core.files import FileName, checked_path, existing_file
from skyvale.core.rotations import rigid_motion
from skyvale.core.settings import Array, checked_argument, one_of, optional, picture_size
from skyvale.formats.robotics.documents import Node, folded, parse, plain_text
from skyvale.scene.calibration import Calibration, Model
from skyvale.scene.camera import OPTICAL_AXES, Camera, Shutter, opencv_matrices
from skyvale.scene.lidar import Lidar
from skyvale.scene.rig import MOST_MOUNTS, Mount, Rig
from skyvale.scene.sources import remember_sources

Size = tuple[int, int]

CALIBRATION_SUFFIXES = ".yaml", ".yml", ".json", ".xml", ".txt"
_MOST_BYTES = 1 << 20
_MATRIX_KEYS = "camera_matrix", "K", "mtx", "intrinsic_matrix"
_DISTORTION_KEYS = (
    "distortion_coefficients",
    "distortion_coeffs",
    "dist_coeffs",
    "dist_coeff",
    "distortion",
    "dist",
    "D",
)
_MODELS: dict[str, Model] = {
    **dict.fromkeys(
        ("plumbbob", "rationalpolynomial", "radtan", "radialtangential", "pinhole", "none"),
        "pinhole",
    ),
    **dict.fromkeys(("equidistant", "equi", "fisheye", "kannalabrandt"), "fisheye"),
}
_BODY = np.diag([*OPTICAL_AXES[:, 0], 1.0])  # From a rig's axes to its first camera's.


class _Found(NamedTuple):
    """A sensor. `pose` leads to its axes from those that its file shares; None is a LiDAR."""

    name: str | None
    calibration: Calibration | None
    pose: Array
    readout: float = 0.0


def load_rig(
    paths: FileName | Sequence[FileName], *, size: Size | None = None, model: Model | None = None
) -> Rig:
    """The cameras of a calibration file, or of several, with the first camera as the body.

    It reads OpenCV's YAML, JSON and XML, ROS's `camera_info`, Kalibr's camchain, EuRoC's
    `sensor.yaml` and KITTI's `calib.txt`, whose Velodyne becomes a LiDAR. Cameras are named "cam0",
    "cam1" and so on. `size` and `model`, as in a `Calibration`, serve where a file does not say.
    """
    reader = _Reader(
        checked_argument("size", optional(picture_size(1 << 20)), size),
        checked_argument("model", optional(one_of("pinhole", "fisheye")), model),
    )
    given = [
        checked_path("paths", x) for x in (paths if isinstance(paths, list | tuple) else [paths])
    ]
    if not 0 < len(given) <= MOST_MOUNTS:
        raise SkyvaleError(f"paths must name at least one file, and at most {MOST_MOUNTS}")
    documents: list[Node] = []
    for path in given:
        top = parse(plain_text(existing_file(path), _MOST_BYTES), path)
        if documents and top.get("T") and not top.get("K1", "M1", *_MATRIX_KEYS):
            documents[-1].value |= top.value  # OpenCV's stereo sample writes extrinsics apart.
        else:
            documents.append(top)
    found = [each for top in documents for each in reader.sensors(top)]
    if len(found) > MOST_MOUNTS:
        documents[-1].fail(f"a rig may have {MOST_MOUNTS} sensors, and this has {len(found):,}")
    from_body = np.linalg.inv(found[0].pose) @ _BODY
    with documents[-1].blamed():
        rig = Rig(tuple(_mount(x, index, x.pose @ from_body) for index, x in enumerate(found)))
    remember_sources(rig, tuple(map(existing_file, given)))
    return rig


def _mount(found: _Found, index: int, pose: Array) -> Mount:
    name, lens = found.name or f"cam{index}", found.calibration
    if lens is None:
        position, (ahead, _, up) = -pose[:3, :3].T @ pose[:3, 3], pose[:3, :3]
        return Mount(
            name, lidar=Lidar.preset("HDL-64E", position=position, target=position + ahead, up=up)
        )
    camera = Camera.from_opencv(lens.matrix(), pose, lens.size, lens.distortion, lens.model)
    camera.shutter = Shutter(0.0, found.readout) if found.readout else None
    return Mount(name, camera, lens.size)


class _Reader(NamedTuple):
    size: Size | None
    model: Model | None

    def sensors(self, top: Node) -> list[_Found]:
        if top.get("cam0"):
            return list(self._chain(top))
        if top.get("intrinsics") and not top.get(*_MATRIX_KEYS):
            body = top.get("T_BS")
            return [self._kalibr(top, np.linalg.inv(_motion(body)) if body else np.identity(4))]
        if top.get("K1", "M1", "camera_matrix1") and not top.get(*_MATRIX_KEYS):
            return self._stereo(top)
        if matrix := top.get(*_MATRIX_KEYS):
            return [_Found(None, self._calibration(top, matrix, _distortion(top)), _rectified(top))]
        keys = "'camera_matrix', 'K', 'M1', 'cam0', 'intrinsics' or 'P0'"
        return list(self._kitti(top)) or top.fail(f"no camera is here: it has no {keys}")

    def _chain(self, top: Node) -> Iterator[_Found]:
        pose = np.identity(4)
        for index in itertools.count():
            if not (camera := top.get(f"cam{index}")):
                return
            pose = _motion(camera.need("T_cn_cnm1")) @ pose if index else pose
            yield self._kalibr(camera, pose)

    def _kalibr(self, camera: Node, pose: Array) -> _Found:
        if (kind := camera.get("camera_model")) and kind.word() != "pinhole":
            kind.fail(
                f"the model '{kind.word()}' cannot be drawn; use pinhole-radtan or pinhole-equi"
            )
        given = camera.need("intrinsics")
        fx, fy, cx, cy = given.numbers(4).tolist()
        skew = camera.need("skew").numbers(1)[0] if camera.get("skew") else 0  # Only ours have it.
        matrix = Node(f"{fx} {skew} {cx} 0 {fy} {cy} 0 0 1", given.name, given.path, given.line)
        calibration = self._calibration(camera, matrix, _distortion(camera))
        delay = camera.get("line_delay")  # Seconds a row.
        readout = float(delay.numbers(1)[0]) * calibration.size[1] if delay else 0.0
        return _Found(None, calibration, pose, readout)

    def _stereo(self, top: Node) -> list[_Found]:
        """As `cv2.stereoCalibrate` gives it: R and T lead from the first camera to the second."""
        found, second = [], np.identity(4)
        second[:3, :3], second[:3, 3] = (
            top.need("R").numbers(9).reshape(3, 3),
            top.need("T").numbers(3),
        )
        with top.need("R").blamed():
            second = checked_argument("R with T", rigid_motion, second)
        for n, pose in (1, np.identity(4)), (2, second):
            matrix = top.need(f"K{n}", f"M{n}", f"camera_matrix{n}")
            terms = top.need(f"D{n}", f"dist_coeffs{n}")
            found.append(_Found(None, self._calibration(top, matrix, terms), pose))
        return found

    def _kitti(self, top: Node) -> Iterator[_Found]:
        """Its rectified cameras, whose projections all start from the axes of camera 0."""
        shared = None
        for n in range(4):
            if given := top.get(f"P{n}", f"P_rect_0{n}"):
                projection, own = given.numbers(12).reshape(3, 4), top.get(f"S_rect_0{n}")
                size = _whole(own, own.numbers(2)) if own else self._size(top)
                calibration = _checked(given, projection[:, :3], size, (), "pinhole")
                yield (shared := _Found(f"cam{n}", calibration, _shifted(given)))
        if shared and (velodyne := top.get("Tr", "Tr_velo_to_cam", "Tr_velo_cam")):
            rectifying = np.identity(4)
            if turn := top.get("R0_rect", "R_rect"):
                rectifying[:3] = _motion(turn, 9)[:3]
            yield _Found("velodyne", None, np.linalg.inv(rectifying @ _motion(velodyne)))

    def _calibration(self, owner: Node, matrix: Node, terms: Node | None) -> Calibration:
        distortion = tuple(terms.numbers().tolist()) if terms else ()
        model = self._model(owner, terms if len(distortion) == 4 and any(distortion) else None)
        k, size = matrix.numbers(9).reshape(3, 3), self._size(owner)
        plain = _checked(matrix, k, size, (), model)
        with (terms or matrix).blamed():
            return plain.replace(distortion=distortion)

    def _model(self, owner: Node, doubtful: Node | None) -> Model:
        named = owner.get("distortion_model", "model") or owner.get("camera_model")
        if named and named.word():  # Simulators leave ROS's empty.
            if folded(named.word()) not in _MODELS:
                named.fail(
                    f"the model '{named.word()}' cannot be drawn; "
                    "use plumb_bob, radtan, rational_polynomial or equidistant"
                )
            return _MODELS[folded(named.word())]
        if flag := owner.get("fisheye_model"):
            return "fisheye" if flag.word() in ("1", "true") else "pinhole"
        if doubtful and not self.model:
            doubtful.fail(
                "four coefficients may be a pinhole's or a fisheye's; add the line "
                "'distortion_model: radtan' or 'distortion_model: equidistant'"
            )
        return self.model or "pinhole"

    def _size(self, owner: Node) -> Size:
        if both := owner.get("resolution", "image_size"):
            return _whole(both, both.numbers(2))
        if width := owner.get("image_width", "width"):
            height = owner.need("image_height", "height")
            return _whole(width, np.append(width.numbers(1), height.numbers(1)))
        return self.size or owner.fail(
            "the file does not say how large its pictures are, so give their size"
        )


def _distortion(owner: Node) -> Node | None:
    """A misspelt key must not pass for a lens without distortion."""
    if not (found := owner.get(*_DISTORTION_KEYS)):
        for each in owner.value.values():
            name = folded(each.name)
            if re.search("dist|coef|^k1$", name) and name != "distortionmodel":
                each.fail(
                    f"the key '{each.name}' is not known{near_miss(each.name, _DISTORTION_KEYS)}"
                )
    return found


def _checked(node: Node, k: Array, size: Size, terms: Any, model: Model) -> Calibration:
    if not np.allclose([k[1, 0], *k[2]], [0, 0, 0, 1]) or min(k[0, 0], k[1, 1]) <= 0:
        node.fail(
            f"{node.name} must have the rows (fx, s, cx), (0, fy, cy), (0, 0, 1), "
            "with fx and fy above 0"
        )
    return Calibration(size, (k[0, 0], k[1, 1]), (k[0, 2], k[1, 2]), terms, model, k[0, 1])


def _whole(node: Node, sides: Array) -> Size:
    with node.blamed():
        whole = [int(side) if side.is_integer() else side for side in sides.tolist()]
        size: Size = checked_argument("the pictures' size", picture_size(1 << 20), whole)
    return size


def _motion(node: Node, *counts: int) -> Array:
    numbers = node.numbers(*counts or (12, 16))
    rows = np.pad(numbers.reshape(3, 3), ((0, 0), (0, 1))) if counts else numbers.reshape(-1, 4)
    with node.blamed():
        motion: Array = checked_argument(node.name, rigid_motion, rows)
    return motion


def _shifted(node: Node) -> Array:
    """The translation of a projection K [I | t]."""
    projection, pose = node.numbers(12).reshape(3, 4), np.identity(4)
    pose[:3, 3] = np.linalg.lstsq(projection[:, :3], projection[:, 3])[0]
    return pose


def _rectified(top: Node) -> Array:
    """One of ROS's stereo pair is turned by R to the shared axes, and its P has the baseline."""
    turn, projection = top.get("rectification_matrix", "R"), top.get("projection_matrix", "P")
    if not (turn and projection and turn.numbers(9).any()):
        return np.identity(4)
    return np.asarray(_motion(turn, 9).T @ _shifted(projection))


def camchain_text(rig: Rig, size: Size) -> str:
    """Kalibr's file of those of a rig's cameras that it can describe. `size` is the usual one."""
    import yaml

    chain: dict[str, Any] = {}
    earlier = None
    for mount in rig.mounts:
        if not (camera := mount.camera) or camera.projection != "perspective":
            continue
        (k, pose), own = opencv_matrices(camera, mount.size or size), mount.size or size
        lens = camera.calibration
        terms = [*lens.distortion] if lens and lens.distortion else [0.0] * 4
        entry = chain[f"cam{len(chain)}"] = {
            "rostopic": f"/{mount.name}",
            "camera_model": "pinhole",
            "intrinsics": k[[0, 1, 0, 1], [0, 1, 2, 2]].tolist(),
            "distortion_model": "equidistant" if lens and lens.model == "fisheye" else "radtan",
            "distortion_coeffs": terms if any(terms[4:]) else terms[:4],
            "resolution": list(own),
        }
        if k[0, 1]:
            entry["skew"] = float(k[0, 1])
        if camera.shutter and camera.shutter.readout:
            entry["line_delay"] = camera.shutter.readout / own[1]
        if earlier is not None:
            entry["T_cn_cnm1"] = (pose @ np.linalg.inv(earlier)).tolist()
        earlier = pose
    return yaml.safe_dump(chain, default_flow_style=None, sort_keys=False)
