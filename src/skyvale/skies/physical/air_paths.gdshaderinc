// Rays through the air, for the shaders that fill its tables.

#include "air.gdshaderinc"

// The optical depth of haze and dust overhead, in green light.
uniform float aerosol_depth : hint_range(0.0, 1.0) = 0.07;

struct Air {
	vec3 rayleigh;
	vec3 mie;
	vec3 extinction;
};

Air air_at(float height) {
	vec3 rayleigh = RAYLEIGH * exp(-height / RAYLEIGH_HEIGHT);
	vec3 aerosol = AEROSOL_COLOR * (aerosol_depth / AEROSOL_HEIGHT * exp(-height / AEROSOL_HEIGHT));
	vec3 ozone = OZONE * max(1.0 - abs(height - OZONE_PEAK) / OZONE_REACH, 0.0);
	return Air(rayleigh, AEROSOL_ALBEDO * aerosol, rayleigh + aerosol + ozone);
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

// Twilight takes most of the scattering table's width.
float scattering_share(float light_rise) {
	return 0.4 + 0.6 * sign(light_rise) * sqrt(abs(light_rise));
}

float scattering_rise(float share) {
	float root = (share - 0.4) / 0.6;
	return root * abs(root);
}
