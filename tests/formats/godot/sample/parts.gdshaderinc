global uniform float season;

vec3 banded(sampler2D ramp, float height) {
	return texture(ramp, vec2(0.5 + 0.5 * height, season)).rgb;
}
