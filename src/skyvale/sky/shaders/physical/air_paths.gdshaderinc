// Rays through the air, for the shaders that fill its tables.

#include "air.gdshaderinc"

// The optical depth of haze and dust overhead, in green light.
uniform float aerosol_depth : hint_range(0.0, 1.0) = 0.05;
uniform sampler2D air_scattering : filter_linear, repeat_disable;

// Aerosol scatters mostly forwards. Counting this share as not scattered at all leaves a rest that
// is nearer to the even scattering that the tables assume (Nakajima and Tanaka 1988).
const float NUDGED = 0.15;

struct Air {
	vec3 rayleigh;
	vec3 mie;
	vec3 extinction;
};

Air air_at(float height, float nudged) {
	vec3 rayleigh = RAYLEIGH * exp(-height / RAYLEIGH_HEIGHT);
	vec3 aerosol = AEROSOL_COLOR * (aerosol_depth / AEROSOL_HEIGHT * exp(-height / AEROSOL_HEIGHT));
	vec3 ozone = OZONE * max(1.0 - abs(height - OZONE_PEAK) / OZONE_REACH, 0.0);
	vec3 mie = AEROSOL_ALBEDO * aerosol;
	return Air(rayleigh, mie, rayleigh + aerosol + ozone - nudged * mie);
}

float height_along(float height, float rise, float travel) {
	float radius = PLANET_RADIUS + height;
	float gain = travel * (travel + 2.0 * radius * rise);
	return max(height + gain / (sqrt(radius * radius + gain) + radius), 0.0);
}

// How far a ray goes until it is at the height `level`, climbing (`way` 1) or falling (-1).
float travel_to(float level, float way, float height, float rise) {
	float along = (PLANET_RADIUS + height) * rise;
	float gap = (level - height) * (2.0 * PLANET_RADIUS + level + height);
	return max(way * sqrt(max(along * along + gap, 0.0)) - along, 0.0);
}

// A light's rise further along a ray, where the ground has curved away under it.
float light_rise_along(float height, float light_rise, float cosine, float travel, float there) {
	return ((PLANET_RADIUS + height) * light_rise + travel * cosine) / (PLANET_RADIUS + there);
}

// Legendre's second polynomial: 1 straight up or down, and -1/2 along the horizon.
float steepness(float rise) {
	return 1.5 * rise * rise - 0.5;
}

// Twilight takes most of the scattering table's width.
vec4 diffuse_light(float height, float light_rise) {
	vec2 share = vec2(0.4 + 0.6 * sign(light_rise) * sqrt(abs(light_rise)), sqrt(height / AIR_HEIGHT));
	vec4 stored = texture(air_scattering, table_uv(share, SCATTERING_TEXELS));
	return vec4(exp2(stored.rgb), stored.a);
}

float scattering_rise(float share) {
	float root = (share - 0.4) / 0.6;
	return root * abs(root);
}
