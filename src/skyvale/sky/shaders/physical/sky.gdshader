// skyvale's own sky: air, clouds, sun, moon and stars. LIGHT0 is the sun, and LIGHT1 the moon.
shader_type sky;
render_mode use_half_res_pass;

#include "clouds.gdshaderinc"
#include "heavens.gdshaderinc"

vec3 sun_transmittance(vec3 direction) {
	// All the ground gets one colour. What a setting sun still reaches is high up.
	float height = 1.5 * (1.0 - smoothstep(0.0, 0.12, direction.y));
	return light_arriving(direction, height, direction.y);
}

float cloud_shadow(vec3 world_position) {
	return through_clouds(world_position, daylight_at(0.0).direction);
}

vec4 cloud_in_front(vec3 world_position) {
	return clouds_before(world_position);
}

void sky() {
	// Clouds are drawn at half size, except on screen at the highest quality.
	bool draws_clouds = AT_HALF_RES_PASS || (QUALITY == 2 && !AT_CUBEMAP_PASS);
	vec4 seen = draws_clouds ? clouded_sky(EYEDIR) : HALF_RES_COLOR;
	COLOR = seen.rgb;
	ALPHA = seen.a;
	// Bakes, which have the highest quality, need the discs. The lighting map leaves them out anyway.
	if (!AT_HALF_RES_PASS && (!AT_CUBEMAP_PASS || QUALITY == 2)) {
		COLOR += beyond_air(EYEDIR, seen.a);
	}
}
