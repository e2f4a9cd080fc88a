"""What surrounds a scene: its background, light from the sky, fog, and the picture's finish."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal, get_args

from skyvale.core.rotations import euler_basis
from skyvale.core.settings import (
    Array,
    Settings,
    Vector3,
    flag,
    instance_of,
    number,
    one_of,
    optional,
    setting,
    vector,
)
from skyvale.core.srgb import linear_to_srgb, srgb_to_linear
from skyvale.scene.color import Color, linear_color
from skyvale.scene.haze import Haze
from skyvale.scene.sky import Sky
from skyvale.scene.textures import Texture

ToneMap = Literal["linear", "reinhard", "filmic", "aces", "agx"]
GlowBlend = Literal["additive", "screen", "soft_light", "replace", "mix"]

# Both are in the order of Godot's enums.
TONE_MAPS: tuple[ToneMap, ...] = get_args(ToneMap)
GLOW_BLENDS: tuple[GlowBlend, ...] = get_args(GlowBlend)


@dataclass(eq=False)
class Fog(Settings):
    """Godot's fog, of `color` × `energy`.

    It covers the share `sky_affect` of the sky, whatever its density. Geometry at t metres is
    covered by 1 − exp(−t · `density`), or in the `mode` "depth" by `density` ·
    smoothstep(`depth_begin`, `depth_end`, t) ^ `depth_curve`, and below `height` also by
    `height_density` per metre. `aerial_perspective` blends its colour towards the sky's;
    `sun_scatter` lights it near suns.
    """

    color: Vector3 = setting(linear_color, Color(0.518, 0.553, 0.608).linear)
    energy: float = setting(number(), 1.0)
    density: float = setting(number(), 0.01)
    sky_affect: float = setting(number(), 1.0)
    sun_scatter: float = setting(number(), 0.0)
    aerial_perspective: float = setting(number(), 0.0)
    height: float = setting(number(), 0.0)
    height_density: float = setting(number(), 0.0)
    mode: Literal["exponential", "depth"] = setting(one_of("exponential", "depth"), "exponential")
    depth_curve: float = setting(number(), 1.0)
    depth_begin: float = setting(number(), 10.0)
    depth_end: float = setting(number(), 100.0)


@dataclass(eq=False)
class Glow(Settings):
    """Godot's glow. Each setting is Godot's `glow_` property of that name.

    Attributes:
        levels: The weights of seven blurs, each twice as wide as the one before.
        intensity: Scales the glow, in every blend mode but "mix".
        strength: Multiplies each blur as it is made from the one before.
        mix: The glow's share of the picture, in the blend mode "mix".
        bloom: The share that glows of light under the threshold.
        blend_mode: How the glow joins the picture.
        hdr_threshold: The light above which a pixel starts to glow.
        hdr_scale: How much more light makes it glow fully.
        hdr_luminance_cap: The most light that a pixel gives to the glow.
    """

    levels: tuple[float, ...] = setting(vector(7), (0.0, 0.8, 0.4, 0.1, 0.0, 0.0, 0.0))
    intensity: float = setting(number(), 0.3)
    strength: float = setting(number(), 1.0)
    mix: float = setting(number(), 0.05)
    bloom: float = setting(number(), 0.0)
    blend_mode: GlowBlend = setting(one_of(*GLOW_BLENDS), "screen")
    hdr_threshold: float = setting(number(), 1.0)
    hdr_scale: float = setting(number(), 2.0)
    hdr_luminance_cap: float = setting(number(), 12.0)


def _look_up_table(value: Any) -> Texture:
    if not isinstance(value, Texture) or value.kind not in ("2d", "3d"):
        raise ValueError("a 2D or 3D Texture")
    return value


@dataclass(eq=False)
class Adjustments(Settings):
    """Godot's adjustments, made after the tone mapper.

    `brightness`, `contrast` and `saturation` change nothing at 1. A 2D `color_correction` maps
    each channel along its width; a 3D one maps whole colours.
    """

    brightness: float = setting(number(), 1.0)
    contrast: float = setting(number(), 1.0)
    saturation: float = setting(number(), 1.0)
    color_correction: Texture | None = setting(optional(_look_up_table), None)


@dataclass(eq=False)
class Environment(Settings):
    """A scene's background, its light from the sky, its air, and how its picture is finished.

    Attributes:
        background: "sky" shows `sky`, or `background_color` while there is none.
        background_energy: Scales the background and the light that comes from it.
        background_intensity: Scales it too: its luminance in nits, for physical light units.
        sky_rotation: Euler angles in radians, applied about Z, then X, then Y.
        sky_custom_fov: A vertical field of view in degrees for the sky alone; 0 is the camera's.
        ambient_source: Where diffuse light comes from, besides the suns.
        ambient_sky_contribution: The sky's share of it. `ambient_color` × `ambient_energy` has
            the rest.
        ambient_occlusion: Whether corners get less of it, at qualities above "low".
        reflection_source: What surfaces reflect.
        fog: Godot's fog, which may cover the sky too.
        haze: Air between the camera and the land, coloured by the sky.
        camera_exposure: Scales the background and every light, so it shows in `frame.linear`.
        exposure: Scales the light just before the tone mapper.
        auto_exposure: Whether each frame is first exposed for its own brightness.
        glow: Godot's glow, which adds light.
        tonemap: One of Godot's tone mappers. "linear" clips at 1.
        agx_white: The light that "agx" maps to white.
        agx_contrast: The steepness of its curve.
        adjustments: Grading, after the tone mapper.
        white: The light that "reinhard", "filmic" and "aces" map to white. Below 1 it acts as 1.
        bloom: The share of all light that the lens spreads out. It adds no energy.
        debanding: Whether the picture is dithered by one step as it is rounded to 8 bits.
        time_rollover: Seconds after which a sky shader's TIME starts again from 0.
        global_illumination: Whether meshes hide the sky from all that is near them, and mirror the
            land and each other. With "auto" they do in a scene with ground or a `shadow_catcher`.
        shadow_catcher: The height of an unseen, level ground. The shadows that meshes cast on it
            darken the background, which seats them in a photographed sky.
    """

    background: Literal["sky", "color"] = setting(one_of("sky", "color"), "sky")
    background_color: Vector3 = setting(linear_color, (0.0, 0.0, 0.0))
    background_energy: float = setting(number(), 1.0)
    background_intensity: float = setting(number(), 1.0)
    sky: Sky | None = setting(optional(instance_of(Sky)), None)
    sky_rotation: Vector3 = setting(vector(3), (0.0, 0.0, 0.0))
    sky_custom_fov: float = setting(number(0.0, 180.0), 0.0)
    time_rollover: float = setting(number(0.0, above=True), 3600.0)

    ambient_source: Literal["background", "disabled", "color", "sky"] = setting(
        one_of("background", "disabled", "color", "sky"), "background"
    )
    ambient_color: Vector3 = setting(linear_color, (0.0, 0.0, 0.0))
    ambient_energy: float = setting(number(), 1.0)
    ambient_sky_contribution: float = setting(number(0.0, 1.0), 1.0)
    ambient_occlusion: bool = setting(flag, False)
    reflection_source: Literal["background", "disabled", "sky"] = setting(
        one_of("background", "disabled", "sky"), "background"
    )

    fog: Fog | None = setting(optional(instance_of(Fog)), None)
    haze: Haze | None = setting(optional(instance_of(Haze)), None)

    camera_exposure: float = setting(number(), 1.0)
    exposure: float = setting(number(0.0), 1.0)
    auto_exposure: bool = setting(flag, False)
    bloom: float = setting(number(0.0, 1.0), 0.0)
    glow: Glow | None = setting(optional(instance_of(Glow)), None)
    tonemap: ToneMap = setting(one_of(*TONE_MAPS), "linear")
    white: float = setting(number(), 1.0)
    agx_white: float = setting(number(), 16.29)
    agx_contrast: float = setting(number(0.0, above=True), 1.25)
    adjustments: Adjustments | None = setting(optional(instance_of(Adjustments)), None)
    debanding: bool = setting(flag, True)

    global_illumination: bool | Literal["auto"] = setting(one_of("auto", True, False), "auto")
    shadow_catcher: float | None = setting(optional(number()), None)

    @property
    def shows_sky(self) -> bool:
        """Whether the background is the sky rather than a colour."""
        return self.background == "sky" and self.sky is not None

    @property
    def scatters_sun(self) -> bool:
        """Whether the fog is lit by the suns. The threshold is Godot's."""
        return self.fog is not None and self.fog.sun_scatter > 0.001

    @property
    def background_scale(self) -> float:
        """The factor on a sky shader's COLOR."""
        return self.background_energy * self.background_intensity * self.camera_exposure

    def flat_background(self) -> Array:
        """The linear light of a colour background. Godot scales the colour while it is sRGB."""
        return srgb_to_linear(self.background_scale * linear_to_srgb(self.background_color))

    def sky_basis(self) -> Array:
        """The 3 × 3 matrix of `sky_rotation`, which turns sky directions into world ones."""
        return euler_basis(self.sky_rotation)
