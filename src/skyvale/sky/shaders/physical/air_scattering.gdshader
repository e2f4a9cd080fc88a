// The mean radiance of light that has been scattered already, by the light's rise (across) and
// height (down). It spans many powers of ten, so the table holds its logarithm. Alpha is the
// mean of `steepness` over that light, which is negative where it comes mostly from the horizon.
shader_type sky;

#include "air_paths.gdshaderinc"

// Hillaire's estimate takes the air all round to be as bright as it is here, which it is not at
// sunset. So a second table is computed from the first, as `air_scattering`.
uniform bool refines = false;

const int RINGS = 20;
const int TURNS = 4;
const int STEPS = 20;

void sky() {
	vec2 share = table_share(FRAGCOORD.xy, SCATTERING_TEXELS);
	float height = AIR_HEIGHT * share.y * share.y;
	float light_rise = scattering_rise(share.x);
	float light_run = sqrt(max(1.0 - light_rise * light_rise, 0.0));
	// Much of a high light's aureole goes into the ground without meeting more air.
	float aureole_kept = 1.0 - NUDGED - 0.45 * max(light_rise, 0.0);
	vec3 total = vec3(0.0);
	vec3 returned = vec3(0.0); // The share of light from all round that comes back.
	float steep = 0.0;
	for (int ray = 0; ray < RINGS * TURNS; ray++) {
		// Rays crowd towards the horizon, where the air is brightest.
		float ring = (float(ray / TURNS) + 0.5) / float(RINGS) * 2.0 - 1.0;
		float rise = ring * abs(ring);
		float turn = PI * (float(ray % TURNS) + 0.5) / float(TURNS);
		float cosine = rise * light_rise + sqrt(1.0 - rise * rise) * light_run * cos(turn);
		bool lands = rise < horizon_rise(height);
		float reach = travel_to(lands ? 0.0 : AIR_HEIGHT, lands ? -1.0 : 1.0, height, rise);
		vec3 clear = vec3(2.0 * abs(ring) / float(RINGS * TURNS));
		vec3 gathered = vec3(0.0);
		vec3 diffuse = vec3(0.0);
		for (int i = 0; i < STEPS; i++) {
			float along = (float(i) + 0.5) / float(STEPS);
			float travel = reach * along * along;
			float there = height_along(height, rise, travel);
			float lit_rise = light_rise_along(height, light_rise, cosine, travel, there);
			Air air = air_at(there, NUDGED);
			vec3 passed = exp(-air.extinction * (2.0 * along * reach / float(STEPS)));
			vec3 stopped = clear * (1.0 - passed) / air.extinction;
			vec3 scattered = stopped * (air.rayleigh + (1.0 - NUDGED) * air.mie);
			vec3 direct = from_space(there, lit_rise, NUDGED) / (4.0 * PI);
			diffuse = refines ? diffuse_light(there, lit_rise).rgb : vec3(0.0);
			gathered += stopped * (air.rayleigh + aureole_kept * air.mie) * direct + scattered * diffuse;
			returned += scattered;
			clear *= passed;
		}
		if (lands) {
			float lit_rise = light_rise_along(height, light_rise, cosine, reach, 0.0);
			vec3 direct = from_space(0.0, lit_rise, NUDGED) * (max(lit_rise, 0.0) / PI);
			gathered += clear * GROUND_ALBEDO * (direct + diffuse);
			returned += clear * GROUND_ALBEDO;
		}
		total += gathered;
		steep += gathered.g * steepness(rise);
	}
	COLOR = log2(max(refines ? total : total / (1.0 - returned), 1e-14));
	ALPHA = steep / max(total.g, 1e-14);
}
