// The air, and the layout of its tables (Hillaire 2020, "A Scalable and Production Ready Sky and
// Atmosphere Rendering Technique"). Lengths are kilometres, heights are over the world's y = 0,
// and `rise` is the sine of a direction's angle over the local horizontal.

const float PLANET_RADIUS = 6372.0;
const float AIR_HEIGHT = 90.0;
const float GROUND_ALBEDO = 0.12;

// Per kilometre, for sRGB's primaries, 1,400 m above the sea (850 hPa).
const vec3 RAYLEIGH = vec3(5.0e-3, 10.7e-3, 23.8e-3);
const float RAYLEIGH_HEIGHT = 8.0;
const vec3 OZONE = vec3(2.25e-3, 1.68e-3, 0.1e-3);
const float OZONE_PEAK = 23.6;
const float OZONE_REACH = 15.0;
const vec3 AEROSOL_COLOR = vec3(0.8, 1.0, 1.33); // An Ångström exponent of 1.6.
const float AEROSOL_HEIGHT = 1.2;
const float AEROSOL_ALBEDO = 0.94;

const vec2 DEPTH_TEXELS = vec2(256.0, 64.0);
const vec2 SCATTERING_TEXELS = vec2(48.0, 24.0);
const vec2 VIEW_TEXELS = vec2(64.0, 64.0); // Of each light's half of the table.

// The optical depth from a point to space, and in alpha the aerosol's part of the green one.
uniform sampler2D air_depths : filter_linear, repeat_disable;

// Tables have their first and last values at the centres of their outer texels.
vec2 table_uv(vec2 share, vec2 texels) {
	return (0.5 + clamp(share, 0.0, 1.0) * (texels - 1.0)) / texels;
}

vec2 table_share(vec2 pixel, vec2 texels) {
	return (pixel - 0.5) / (texels - 1.0);
}

float eye_height() {
	return clamp(1e-3 * POSITION.y, 0.0, 0.5 * AIR_HEIGHT);
}

float horizon_rise(float height) {
	return -sqrt(max(height * (2.0 * PLANET_RADIUS + height), 0.0)) / (PLANET_RADIUS + height);
}

vec4 depth_to_space(float height, float rise) {
	float horizon = horizon_rise(height);
	vec2 share = sqrt(max(vec2((rise - horizon) / (1.0 - horizon), height / AIR_HEIGHT), 0.0));
	return texture(air_depths, table_uv(share, DEPTH_TEXELS));
}

// The share of a light half a degree wide that arrives, if the aerosol lets a share `nudged` of what
// it scatters go on.
vec3 from_space(float height, float rise, float nudged) {
	vec4 depth = depth_to_space(height, rise);
	float risen = smoothstep(-0.005, 0.005, rise - horizon_rise(height));
	return risen * exp(nudged * AEROSOL_ALBEDO * AEROSOL_COLOR * depth.a - depth.rgb);
}

// A light's colour is what the ground gets of it from overhead. This gives its colour in space.
vec3 white_balance() {
	return exp(depth_to_space(0.0, 1.0).rgb);
}

// Half floats cannot hold the twenty stops between sunset and night, so a light is made this many
// stops brighter as it sinks. The sky still darkens all the way.
float twilight_stops(float rise) {
	return 11.5 * (1.0 - smoothstep(-0.29, 0.085, rise));
}

float henyey_greenstein(float cosine, float g) {
	float spread = 1.0 + g * g - 2.0 * g * cosine;
	return (1.0 - g * g) / (4.0 * PI * spread * sqrt(spread));
}
