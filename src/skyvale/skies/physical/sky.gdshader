// skyvale's own sky: air, clouds, sun, moon and stars. LIGHT0 is the sun, and LIGHT1 the moon.
shader_type sky;
render_mode use_half_res_pass;

#include "clouds.gdshaderinc"

vec3 sun_transmittance(vec3 direction) {
	// All the ground gets one colour. What a setting sun still reaches is high up.
	float height = 1.5 * (1.0 - smoothstep(0.0, 0.12, direction.y));
	return light_arriving(direction, height, direction.y);
}

float cloud_shadow(vec3 world_position) {
	return through_clouds(world_position, daylight_at(0.0).direction);
}

void sky() {
	if (AT_HALF_RES_PASS) {
		vec4 seen = clouded_sky(EYEDIR);
		COLOR = seen.rgb;
		ALPHA = seen.a;
	} else {
		COLOR = HALF_RES_COLOR.rgb;
	}
}
