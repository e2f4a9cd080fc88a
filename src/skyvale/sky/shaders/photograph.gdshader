// A panorama that is opened directly. SKY_COORDS would bend it by up to half a degree.
shader_type sky;

uniform sampler2D panorama : source_color, filter_linear, repeat_enable, hint_default_black;
uniform float energy_multiplier : hint_range(0.0, 128.0) = 1.0;

void sky() {
	float turn = atan(EYEDIR.x, -EYEDIR.z) / TAU;
	float tilt = atan(length(EYEDIR.xz), EYEDIR.y) / PI;
	// The picture wraps round the horizon, but the zenith must not blend with the nadir.
	float half_row = 0.5 / float(textureSize(panorama, 0).y);
	vec2 uv = vec2(turn, clamp(tilt, half_row, 1.0 - half_row));
	COLOR = textureLod(panorama, uv, 0.0).rgb * energy_multiplier;
}
