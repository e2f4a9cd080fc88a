"""The valley through each kind of camera: `python benchmarks/cameras.py [WIDTH HEIGHT FRAMES]`.

The camera walks, and every frame is read back.
"""

import sys
from statistics import median
from time import perf_counter

import numpy as np

import skyvale as sv


def cameras(own, size):
    (width, height), pose = size, sv.opencv_matrices(own, size)[1]
    focal = sv.opencv_matrices(own, size)[0][0, 0]

    def calibrated(focal, *lens):
        matrix = [[focal, 0, width / 2], [0, 0.99 * focal, height / 2], [0, 0, 1]]
        return sv.Camera.from_opencv(matrix, pose, size, *lens)

    above = np.add(own.position, (0, 200, 0))
    return {
        "pinhole": own,
        "noise and vignetting": own.replace(sensor=sv.Sensor(0.02, 0.002, 0.3)),
        "radial-tangential": calibrated(focal, (-0.25, 0.06, 0.001, 0.001)),
        "fisheye, 200° across": calibrated(width / np.radians(200), (0, 0, 0, 0), "fisheye"),
        "equirectangular": own.replace(projection="equirectangular"),
        "orthographic": sv.Camera(above, own.position, projection="orthographic", extent=150),
        "shutter, 1 instant": own.replace(shutter=sv.Shutter(1 / 120, instants=1)),
        "shutter, 3 instants": own.replace(shutter=sv.Shutter(1 / 120, instants=3)),
        "rolling shutter, 3 instants": own.replace(shutter=sv.Shutter(1 / 500, 1 / 70, 3)),
    }


def main(width=1920, height=1080, count=120):
    valley, size = sv.valley(), (width, height)
    walk = sv.roam(valley, "walk", 10)
    print(sv.Renderer().adapter)
    for name, camera in cameras(valley.camera, size).items():
        path = None if camera.projection == "orthographic" else walk
        scene, ends, python = valley.replace(camera=camera, camera_path=path), [], []
        with sv.Renderer(size) as renderer:
            for frame in renderer.frames(scene, count + count * 3 // 4):
                ends.append(perf_counter())
                python.append(frame.python_seconds)
        each = (ends[-1] - ends[-count - 1]) / count
        print(f"{name:28} {1000 * each:7.1f} ms, Python {1000 * median(python):.1f}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
