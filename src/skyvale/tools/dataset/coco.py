"""The files that are gathered from all samples' JSON: COCO's, YOLO's and the sequences' poses."""

from __future__ import annotations

import itertools
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from skyvale.core.files import write_whole
from skyvale.core.rotations import quaternion_of
from skyvale.core.settings import Array
from skyvale.formats.robotics.poses import save_poses
from skyvale.render.frame.seen import SeenObject
from skyvale.scene.camera import OPTICAL_AXES
from skyvale.scene.trajectory import Trajectory
from skyvale.tools.dataset.formats import META, file_name


def object_facts(seen: SeenObject, instances: Array) -> dict[str, Any]:
    facts = vars(seen) | {"pose": seen.pose.tolist(), "visible": seen.visible}
    return facts | {"mask": run_lengths(instances == seen.id)}


def run_lengths(mask: Array) -> dict[str, Any]:
    """COCO's compressed form: the runs down the columns, beginning with one of zeros."""
    flat = mask.T.ravel()
    ends = np.flatnonzero(np.diff(flat, prepend=False, append=not flat[-1]))
    runs, letters = np.diff(ends, prepend=0), []
    for value in np.append(runs[:3], runs[3:] - runs[1:-2]).tolist():
        goes_on = True
        while goes_on:  # Five bits a letter, low ones first, and signed.
            bits, value = value & 31, value >> 5
            goes_on = value != (-1 if bits & 16 else 0)
            letters.append(chr(48 + bits + 32 * goes_on))
    return {"size": mask.shape, "counts": "".join(letters)}


def _metas(top: Path, count: int) -> Iterator[dict[str, Any]]:
    return (json.loads((top / file_name(META, n)).read_bytes()) for n in range(count))


def write_coco(top: Path, count: int, classes: Sequence[str]) -> None:
    images, annotations = [], list[dict[str, Any]]()
    for meta in _metas(top, count):
        index, (width, height) = meta["index"], meta["size"]
        name = file_name("rgb", index)
        images.append({"id": index, "file_name": name, "width": width, "height": height})
        for each in _listed(meta, classes):
            own = {"id": len(annotations) + 1, "image_id": index, "iscrowd": 0}
            own |= {"category_id": classes.index(each["label"]) + 1, "instance": each["id"]}
            own |= {"bbox": each["box"], "area": each["pixels"], "segmentation": each["mask"]}
            annotations.append(own | {key: each[key] for key in ("visible", "unhidden_box")})
    categories = [{"id": number, "name": name} for number, name in enumerate(classes, 1)]
    whole = {"info": {"description": "skyvale"}, "categories": categories, "images": images}
    write_whole(top / "coco.json", json.dumps(whole | {"annotations": annotations}).encode())


def write_yolo(top: Path, count: int, classes: Sequence[str]) -> None:
    """YOLO finds the labels by the name of the folder `images`, so that has links to `rgb`."""
    for name in "images", "labels":
        (top / "yolo" / name).mkdir(parents=True, exist_ok=True)
    for meta in _metas(top, count):
        picture, lines = top / file_name("rgb", meta["index"]), []
        for each in _listed(meta, classes):
            corner, sides = np.reshape(each["box"], (2, 2)) / meta["size"]
            numbers = (f"{x:.6f}" for x in (*(corner + sides / 2), *sides))
            lines.append(f"{classes.index(each['label'])} {' '.join(numbers)}\n")
        write_whole(top / "yolo/labels" / f"{picture.stem}.txt", "".join(lines).encode())
        link = top / "yolo/images" / picture.name
        link.unlink(missing_ok=True)
        link.hardlink_to(picture)
    text = f"train: images\nval: images\nnames: {json.dumps(list(classes))}\n"
    write_whole(top / "yolo/data.yaml", text.encode())


def _listed(meta: dict[str, Any], classes: Sequence[str]) -> list[dict[str, Any]]:
    return [each for each in meta["objects"] if each["label"] in classes]


def write_poses(top: Path, count: int) -> None:
    (top / "poses").mkdir(exist_ok=True)
    for number, metas in itertools.groupby(_metas(top, count), lambda meta: meta["sequence"]):
        times, matrices = zip(*((x["time"], x["world_to_camera"]) for x in metas), strict=True)
        poses = np.linalg.inv(matrices)
        turns = quaternion_of(poses[:, :3, :3] * OPTICAL_AXES.T)
        save_poses(
            top / f"poses/{number:06}.txt", Trajectory(np.array(times), poses[:, :3, 3], turns)
        )
