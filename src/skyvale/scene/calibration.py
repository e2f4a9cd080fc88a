"""A real camera's intrinsics, in OpenCV's terms."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import (
    Array,
    Frozen,
    Vector2,
    array,
    number,
    one_of,
    optional,
    picture_size,
    setting,
    vector,
)

Model = Literal["pinhole", "fisheye"]

_COEFFICIENTS = {"pinhole": (0, 4, 5, 8, 12, 14), "fisheye": (0, 4)}
_WIDEST_DEGREES = {"pinhole": 170.0, "fisheye": 360.0}
_ANGLES_TRIED = 8192


def _focal(value: Any) -> Vector2:
    fx, fy = vector(2)(value)
    if min(fx, fy) <= 0:
        raise ValueError("2 numbers above 0")
    return fx, fy


def _coefficients(value: Any) -> tuple[float, ...]:
    """OpenCV gives them as a row or as a column."""
    flat = value.ravel() if isinstance(value, np.ndarray) else value
    return tuple(array(np.float64, None)(flat).tolist())


@dataclass(eq=False)
class Calibration(Frozen):
    """A camera's focal lengths, principal point and distortion, as OpenCV measures them.

    A picture of another size shows the same view, scaled evenly to fit the camera's `fov_axis`.

    Attributes:
        size: The width and height of the pictures that it was measured from.
        focal: fx and fy, in pixels.
        centre: cx and cy. (0, 0) is the centre of the top left pixel.
        distortion: For "pinhole", k1 k2 p1 p2, and then perhaps k3, k4 k5 k6 and s1 s2 s3 s4. For
            "fisheye", k1 k2 k3 k4.
        model: "pinhole" is that of `cv2.projectPoints`, and "fisheye" that of `cv2.fisheye`.
        skew: The second number of the matrix K.
        image_circle: The degrees that the lens takes in. Outside them the picture is black, as it
            is where the distortion folds back on itself.
    """

    size: tuple[int, int] = setting(picture_size(1 << 20))
    focal: Vector2 = setting(_focal)
    centre: Vector2 = setting(vector(2))
    distortion: tuple[float, ...] = setting(_coefficients, ())
    model: Model = setting(one_of("pinhole", "fisheye"), "pinhole")
    skew: float = setting(number(), 0.0)
    image_circle: float | None = setting(optional(number(1.0, 360.0)), None)

    def __post_init__(self) -> None:
        count, allowed = len(self.distortion), _COEFFICIENTS[self.model]
        if count not in allowed:
            counts = " or ".join(map(str, allowed[1:]))
            raise SkyvaleError(f"a {self.model}'s distortion has {counts} numbers, not {count}")
        if any(self.distortion[12:]):
            raise SkyvaleError(
                "a tilted sensor cannot be drawn: the distortion's τx and τy must be 0"
            )
        super().__post_init__()

    @property
    def is_ideal(self) -> bool:
        """Whether a `fov` and a `shift` can say the same."""
        bent = self.model != "pinhole" or any(self.distortion) or self.skew or self.image_circle
        return not bent and math.isclose(*self.focal, rel_tol=1e-9)

    def matrix(self, size: tuple[int, int] | None = None, fov_axis: str = "vertical") -> Array:
        """OpenCV's 3 × 3 matrix K, for pictures of `size`."""
        side, own, wanted = int(fov_axis == "vertical"), np.array(self.size), size or self.size
        scale = wanted[side] / own[side]
        cx, cy = (self.centre - (own - 1) / 2) * scale + (np.array(wanted) - 1) / 2
        fx, fy, skew = np.multiply((*self.focal, self.skew), scale)
        return np.array([[fx, skew, cx], [0.0, fy, cy], [0.0, 0.0, 1.0]])


def distortion_terms(calibration: Calibration) -> tuple[tuple[float, ...], ...]:
    """Four coefficients each: the radial numerator and denominator, tangential, thin prism."""
    k = (*calibration.distortion, *(0.0,) * 12)
    if calibration.model == "fisheye":
        return k[:4], k[4:8], k[4:8], k[4:8]
    return (k[0], k[1], k[4], 0.0), (*k[5:8], 0.0), (*k[2:4], 0.0, 0.0), k[8:12]


def reach_of(calibration: Calibration) -> float:
    """The furthest that a ray is from the axis: in radians for a fisheye, else as a tangent."""
    degrees = min(calibration.image_circle or 360.0, _WIDEST_DEGREES[calibration.model])
    return _first_fold(*distortion_terms(calibration)[:2], calibration.model, degrees)


@functools.lru_cache(64)
def _first_fold(
    numerator: tuple[float, ...], denominator: tuple[float, ...], model: Model, degrees: float
) -> float:
    angles = np.linspace(0.0, math.radians(degrees / 2), _ANGLES_TRIED)
    radii = angles if model == "fisheye" else np.tan(angles)
    with np.errstate(all="ignore"):
        over, under = (np.polyval((*each[::-1], 1), radii**2) for each in (numerator, denominator))
        grows = np.diff(radii * over / under) > 0
    return float(radii[np.argmin(np.append(grows, False))])
