# A made-up stereo camera, as Kalibr writes one.
cam0:
  camera_model: pinhole
  intrinsics: [421.3, 420.1, 323.6, 236.2]
  distortion_model: radtan
  distortion_coeffs: [-0.241, 0.058, 0.0004, -0.0003]
  resolution: [640, 480]
  rostopic: /cam0/image_raw
cam1:
  T_cn_cnm1:
  - [0.999994, 0.001744, -0.002998, -0.1202]
  - [-0.001745, 0.999998, -0.000523, 0.0003]
  - [0.002997, 0.000529, 0.999995, -0.0006]
  - [0.0, 0.0, 0.0, 1.0]
  camera_model: pinhole
  intrinsics: [420.7, 419.8, 317.9, 241.5]
  distortion_model: radtan
  distortion_coeffs: [-0.238, 0.056, -0.0002, 0.0001]
  resolution: [640, 480]
  rostopic: /cam1/image_raw
