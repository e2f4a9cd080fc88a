// Draws what Godot's ProceduralSkyMaterial draws. The uniforms have its properties' names; its
// sky and ground energy multipliers are already in the four colours and in sky_cover_energy.
shader_type sky;
#ifndef NO_DEBANDING
render_mode use_debanding;
#endif

group_uniforms sky;
uniform vec3 sky_top_color : source_color = vec3(0.385, 0.454, 0.55);
uniform vec3 sky_horizon_color : source_color = vec3(0.6463, 0.6558, 0.6708);
uniform float sky_curve = 0.15;
uniform sampler2D sky_cover : source_color, filter_linear, hint_default_black;
uniform vec4 sky_cover_modulate : source_color = vec4(1.0);
uniform float sky_cover_energy = 1.0;

group_uniforms ground;
uniform vec3 ground_bottom_color : source_color = vec3(0.2, 0.169, 0.133);
uniform vec3 ground_horizon_color : source_color = vec3(0.6463, 0.6558, 0.6708);
uniform float ground_curve = 0.02;

group_uniforms sun;
uniform float sun_angle_max : hint_range(0.0, 360.0) = 30.0; // Degrees.
uniform float sun_curve = 0.15;

group_uniforms;
uniform float energy_multiplier = 1.0;

// A disc whose radius is the light's size, in a halo that fades out at sun_angle_max.
vec3 with_sun(vec3 behind, float facing, float size, vec3 light) {
	float disc_edge = cos(size);
	float halo_edge = cos(radians(sun_angle_max));
	float inwards = clamp((facing - halo_edge) / (disc_edge - halo_edge), 0.0, 1.0);
	float halo = facing > halo_edge ? pow(inwards, 1.6 / pow(sun_curve, 1.4)) : 0.0;
	return mix(behind, light, facing > disc_edge ? 1.0 : halo);
}

#define SUN(n) with_sun(color, dot(EYEDIR, LIGHT##n##_DIRECTION), LIGHT##n##_SIZE, LIGHT##n##_COLOR * LIGHT##n##_ENERGY)

void sky() {
	bool above = EYEDIR.y >= 0.0;
	float lowness = pow(max(1.0 - abs(EYEDIR.y), 0.0), 0.6 / (above ? sky_curve : ground_curve));
	lowness = clamp(lowness, 0.0, 1.0);

	vec3 color = mix(sky_top_color, sky_horizon_color, lowness);
	if (LIGHT0_ENABLED) {
		color = SUN(0);
	}
	if (LIGHT1_ENABLED) {
		color = SUN(1);
	}
	if (LIGHT2_ENABLED) {
		color = SUN(2);
	}
	if (LIGHT3_ENABLED) {
		color = SUN(3);
	}
	vec4 cover = texture(sky_cover, SKY_COORDS) * sky_cover_modulate;
	color += sky_cover_energy * cover.a * cover.rgb;

	vec3 ground = mix(ground_bottom_color, ground_horizon_color, lowness);
	COLOR = energy_multiplier * (above ? color : ground);
}
