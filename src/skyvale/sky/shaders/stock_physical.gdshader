// Draws what Godot's PhysicalSkyMaterial draws: single scattering after Hoffman and Preetham,
// "Rendering Outdoor Light Scattering in Real Time" (2002). The uniforms have its properties' names.
shader_type sky;
#ifndef NO_DEBANDING
render_mode use_debanding;
#endif

group_uniforms rayleigh;
uniform float rayleigh_coefficient = 2.0;
uniform vec3 rayleigh_color : source_color = vec3(0.3, 0.405, 0.6);

group_uniforms mie;
uniform float mie_coefficient = 0.005;
uniform float mie_eccentricity : hint_range(-1.0, 1.0) = 0.8;
uniform vec3 mie_color : source_color = vec3(0.69, 0.729, 0.812);

group_uniforms;
uniform float turbidity = 10.0;
uniform float sun_disk_scale = 1.0;
uniform vec3 ground_color : source_color = vec3(0.1, 0.07, 0.034);
uniform float energy_multiplier = 1.0;
uniform sampler2D night_sky : source_color, filter_linear, hint_default_black;

// Metres of sea-level air and of haze that would be as thick as the sky straight up.
const float AIR_DEPTH = 8400.0;
const float HAZE_DEPTH = 1250.0;

float henyey_greenstein(float cosine, float g) {
	return (1.0 - g * g) / (4.0 * PI * pow(1.0 + g * (g - 2.0 * cosine), 1.5));
}

vec3 daylight(vec3 view, vec3 night) {
	float sun_height = LIGHT0_DIRECTION.y;
	float sunlight = LIGHT0_ENERGY * max(0.757 * sun_height, 0.0);
	float day = min(exp(sun_height), 1.0);

	vec3 air = 1e-4 * (rayleigh_coefficient + day - 1.0) * rayleigh_color;
	vec3 haze = 4.34e-4 * turbidity * mie_coefficient * mie_color;
	float rise = max(view.y, 0.0);
	float air_masses = 1.0 / (rise + 0.15 * pow(3.885 + 54.5 * rise, -1.253));
	vec3 through = exp(-air_masses * (AIR_DEPTH * air + HAZE_DEPTH * haze));

	float facing = dot(view, LIGHT0_DIRECTION);
	float forwards = 0.5 * facing + 0.5;
	float air_phase = 3.0 / (16.0 * PI) * (1.0 + forwards * forwards);
	float haze_phase = henyey_greenstein(facing, mie_eccentricity);
	vec3 source = sunlight * (air_phase * air + haze_phase * haze) / (air + haze);

	float dusk = clamp(pow(1.0 - sun_height, 5.0), 0.0, 1.0);
	vec3 glow = pow(source * (1.0 - through), vec3(1.5));
	glow *= mix(vec3(1.0), sqrt(source * through), dusk);
	glow *= mix(ground_color, vec3(1.0), smoothstep(-0.1, 0.1, view.y));

	float width = sun_disk_scale * LIGHT0_SIZE;
	float rim = cos(width);
	float core = cos(0.5 * width);
	float disc = core > rim ? smoothstep(rim, core, facing) : 0.0;
	vec3 beyond = through * (sunlight * disc * LIGHT0_COLOR + night);
	return pow(glow + beyond, vec3(1.0 / (1.2 * (1.0 + day))));
}

void sky() {
	vec3 night = texture(night_sky, SKY_COORDS).rgb;
	COLOR = energy_multiplier * (LIGHT0_ENABLED ? daylight(EYEDIR, night) : night);
}
