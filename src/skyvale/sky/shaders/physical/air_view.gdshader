// The clear sky as the camera sees it, by angle from the light (across) and over the horizon
// (down), for a light of energy 1: LIGHT0 in the upper half of the table, LIGHT1 in the lower.
shader_type sky;

#include "air_paths.gdshaderinc"

const int STEPS = 20;
// Of the phase functions of air and aerosol, as Legendre series.
const vec2 SECOND_TERMS = 5.0 * vec2(0.1, 0.45 - NUDGED);

// A narrow lobe makes the aureole, and a wide one the rest. Their mean cosine is 0.66.
float aerosol_phase(float cosine) {
	return mix(henyey_greenstein(cosine, 0.6), henyey_greenstein(cosine, 0.9), 0.2);
}

void sky() {
	bool is_second = FRAGCOORD.y > VIEW_TEXELS.y;
	vec2 share = table_share(mod(FRAGCOORD.xy, VIEW_TEXELS), VIEW_TEXELS);
	float light_rise = is_second ? LIGHT1_DIRECTION.y : LIGHT0_DIRECTION.y;
	float height = eye_height();
	float rise = sin(0.5 * PI * share.y * share.y);
	float runs = sqrt(max((1.0 - rise * rise) * (1.0 - light_rise * light_rise), 0.0));
	float cosine = rise * light_rise + runs * cos(PI * share.x * share.x);
	float rayleigh_phase = 3.0 / (16.0 * PI) * (1.0 + cosine * cosine);
	float mie_phase = aerosol_phase(cosine);

	bool shines = is_second ? LIGHT1_ENABLED : LIGHT0_ENABLED;
	float reach = travel_to(AIR_HEIGHT, 1.0, height, rise);
	vec3 clear = PI * white_balance() * exp2(twilight_stops(light_rise));
	for (int i = 0; i < STEPS && shines; i++) {
		float along = (float(i) + 0.5) / float(STEPS);
		float travel = reach * along * along;
		float there = height_along(height, rise, travel);
		float lit_rise = light_rise_along(height, light_rise, cosine, travel, there);
		Air air = air_at(there, NUDGED);
		vec4 diffuse = diffuse_light(there, lit_rise);
		vec2 again = vec2(1.0, 1.0 - NUDGED) + SECOND_TERMS * (diffuse.a * steepness(rise));
		vec3 direct = from_space(there, lit_rise, NUDGED);
		vec3 glow = direct * (air.rayleigh * rayleigh_phase + air.mie * mie_phase);
		glow += diffuse.rgb * (air.rayleigh * again.x + air.mie * max(again.y, 0.0));
		vec3 passed = exp(-air.extinction * (2.0 * along * reach / float(STEPS)));
		COLOR += clear * (1.0 - passed) * glow / air.extinction;
		clear *= passed;
	}
}
