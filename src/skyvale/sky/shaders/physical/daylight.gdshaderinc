// The light of the clear sky, and of the sun and the moon through it.

#include "air.gdshaderinc"

// At 1 a low sun is warmer than it is in nature, as photographs show it.
uniform float low_sun_warmth : hint_range(0.0, 2.0) = 1.0;
// At 1 twilight is brightened to meet a moon of a 500th of the sun. At 0 it is as dim as in nature.
uniform float twilight_lift : hint_range(0.0, 1.0) = 1.0;
uniform sampler2D air_view : filter_linear, repeat_disable;

const vec3 WARMTH = vec3(0.4, -0.06, -0.5); // Stops.
const vec3 AIRGLOW = vec3(0.8e-5, 1.0e-5, 1.3e-5);

// 1 while a light is low enough to be golden. Fog would mix that with the sky's blue, into mauve.
float golden(vec3 light) {
	float clearness = VISIBILITY > 0.0 ? smoothstep(2000.0, 30000.0, VISIBILITY) : 1.0;
	return clearness * low_sun_warmth * (smoothstep(-0.09, -0.03, light.y) - smoothstep(0.1, 0.38, light.y));
}

vec3 lift_of(vec3 light) {
	return exp2(twilight_lift * twilight_stops(light.y) + golden(light) * WARMTH);
}

// The share of a light's colour that arrives at a height, where it has the rise `local_rise`.
vec3 light_arriving(vec3 light, float height, float local_rise) {
	return lift_of(light) * white_balance() * from_space(height, local_rise, 0.0);
}

// `elevation` is a share of the view table's height.
vec3 sky_lit_by(float slot, vec3 light, vec2 heading, float elevation) {
	float cosine = dot(heading, light.xz) * inversesqrt(max(dot(light.xz, light.xz), 1e-12));
	vec2 uv = table_uv(vec2(sqrt(acos(clamp(cosine, -1.0, 1.0)) / PI), elevation), VIEW_TEXELS);
	// The sky is warmed on the light's side only, so shade stays blue.
	vec3 warmth = golden(light) * WARMTH * max(0.25 + 0.75 * cosine, 0.0) * (1.0 - elevation * elevation);
	vec3 unlift = exp2((twilight_lift - 1.0) * twilight_stops(light.y) + warmth);
	return unlift * texture(air_view, vec2(uv.x, 0.5 * (uv.y + slot))).rgb;
}

// Below the horizon it gives the horizon's colour.
vec3 clear_sky(vec3 direction) {
	vec2 heading = direction.xz * inversesqrt(max(dot(direction.xz, direction.xz), 1e-12));
	float elevation = sqrt(asin(clamp(direction.y, 0.0, 1.0)) / (0.5 * PI));
	vec3 light = AIRGLOW * (twilight_lift * (1.6 - elevation));
	if (LIGHT0_ENABLED) {
		light += LIGHT0_COLOR * LIGHT0_ENERGY * sky_lit_by(0.0, LIGHT0_DIRECTION, heading, elevation);
	}
	if (LIGHT1_ENABLED) {
		light += LIGHT1_COLOR * LIGHT1_ENERGY * sky_lit_by(1.0, LIGHT1_DIRECTION, heading, elevation);
	}
	return light;
}

// How readily light enters or leaves a thick sheet of cloud, against the mean of all directions.
float through_sheet(vec3 direction) {
	return (3.0 + 6.0 * max(direction.y, 0.0)) / 7.0;
}

// What lights the clouds: the sun, until it has set for their tops, and then the moon.
struct Daylight {
	vec3 direction;
	vec3 color; // Before the air has dimmed it.
	vec3 sky; // The clear sky's mean radiance.
	vec3 level; // What a white, level surface would return under that sky and that light.
	vec3 entering; // The part of that which goes deep into a sheet of cloud.
};

Daylight daylight_at(float height) {
	bool is_night = LIGHT1_ENABLED && LIGHT0_DIRECTION.y < -0.1;
	vec3 direction = is_night ? LIGHT1_DIRECTION : LIGHT0_DIRECTION;
	vec3 color = is_night ? LIGHT1_COLOR * LIGHT1_ENERGY : LIGHT0_COLOR * LIGHT0_ENERGY;
	// Across a light's bearing and 25° up, the sky is about as bright as its mean. A direction
	// with no heading is across both lights.
	vec3 sky = clear_sky(vec3(0.0, 0.423, 0.0));
	vec3 direct = color * light_arriving(direction, height, direction.y) * max(direction.y, 0.0);
	// A sheet turns back more of a grazing light. Nor is a grey day ever golden.
	float enters = min(through_sheet(direction), 1.0);
	vec3 entering = sky + direct * enters * exp2(-golden(direction) * WARMTH);
	return Daylight(direction, color, sky, sky + direct, entering);
}
