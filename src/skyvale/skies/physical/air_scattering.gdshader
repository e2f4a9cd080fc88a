// The mean radiance of light that has been scattered already, by the light's rise (across) and
// height (down). It spans many powers of ten, so the table holds its logarithm.
shader_type sky;

#include "air_paths.gdshaderinc"

const int RINGS = 20;
const int TURNS = 4;
const int STEPS = 24;

void sky() {
	vec2 share = table_share(FRAGCOORD.xy, SCATTERING_TEXELS);
	float height = AIR_HEIGHT * share.y * share.y;
	float light_rise = scattering_rise(share.x);
	float light_run = sqrt(max(1.0 - light_rise * light_rise, 0.0));
	vec3 once = vec3(0.0);
	vec3 returned = vec3(0.0); // The share of light from all round that comes back.
	for (int ray = 0; ray < RINGS * TURNS; ray++) {
		// Rays crowd towards the horizon, where the air is brightest.
		float ring = (float(ray / TURNS) + 0.5) / float(RINGS) * 2.0 - 1.0;
		float rise = ring * abs(ring);
		float turn = PI * (float(ray % TURNS) + 0.5) / float(TURNS);
		float cosine = rise * light_rise + sqrt(1.0 - rise * rise) * light_run * cos(turn);
		bool lands = rise < horizon_rise(height);
		float reach = travel_to(lands ? 0.0 : AIR_HEIGHT, lands ? -1.0 : 1.0, height, rise);
		vec3 clear = vec3(2.0 * abs(ring) / float(RINGS * TURNS));
		for (int i = 0; i < STEPS; i++) {
			float along = (float(i) + 0.5) / float(STEPS);
			float travel = reach * along * along;
			float there = height_along(height, rise, travel);
			Air air = air_at(there);
			vec3 passed = exp(-air.extinction * (2.0 * along * reach / float(STEPS)));
			vec3 scattered = clear * (1.0 - passed) * (air.rayleigh + air.mie) / air.extinction;
			float lit_rise = light_rise_along(height, light_rise, cosine, travel, there);
			once += scattered * from_space(there, lit_rise) / (4.0 * PI);
			returned += scattered;
			clear *= passed;
		}
		if (lands) {
			float lit_rise = light_rise_along(height, light_rise, cosine, reach, 0.0);
			once += clear * from_space(0.0, lit_rise) * (max(lit_rise, 0.0) * GROUND_ALBEDO / PI);
			returned += clear * GROUND_ALBEDO;
		}
	}
	COLOR = log2(max(once / (1.0 - returned), 1e-14));
}
