"""One place through four cameras: `python examples/cameras.py cameras.jpg`."""

import sys

import numpy as np

import skyvale as sv

SIZE = 640, 360

scene = sv.valley(seed=0, hour=16.5)
own = scene.camera
x, y, z = own.position

matrix = [[180, 0, 319.5], [0, 180, 179.5], [0, 0, 1]]
pose = sv.opencv_matrices(own, SIZE)[1]
fisheye = sv.Camera.from_opencv(matrix, pose, SIZE, (0.01, 0, 0, 0), model="fisheye")
fisheye.calibration = fisheye.calibration.replace(image_circle=200)
fisheye.sensor = sv.Sensor(vignetting=0.4)
panorama = own.replace(projection="equirectangular")
above = sv.Camera(
    (x + 150, y + 190, z + 50), (x, y, z - 130), projection="orthographic", extent=190
)
running = own.replace(fov=60, shutter=sv.Shutter(1 / 15))
behind = running.replace(position=(x, y, z + 0.6), target=np.add(own.target, (0, 0, 0.6)))

renderer = sv.Renderer(SIZE, quality="high", supersample=4)
still = [renderer.render(scene.replace(camera=each)).rgb for each in (fisheye, panorama, above)]
blurred = renderer.render(scene.replace(camera=running), 0.0, sv.Moment(behind, -0.1)).rgb
sv.save_image(sys.argv[1], np.vstack([np.hstack(still[:2]), np.hstack([still[2], blurred])]))
