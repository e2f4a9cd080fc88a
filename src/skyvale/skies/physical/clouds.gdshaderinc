// Drawing the clouds. A ray strides by its distance from them, and each cloud that it passes
// through is lit once, at the mean depth from which its light comes.

#include "cloud_light.gdshaderinc"

#define VIEW_STRIDES (ROUGH ? 24 : 72 + 64 * QUALITY)
#define LIT_AT_ONCE (QUALITY < 2 ? 1.0 : 0.15) // At most this opacity shares one lighting.
#define SHADOW_STRIDES (10 + 4 * QUALITY)

const int MOST_CLOUDS = 12; // Along one ray.
const float CLOUD_REACH = 70.0;
const float DAMP_AIR = 0.014; // Per kilometre: dust swells in the moist air under clouds.
const float OPAQUE = 0.015; // A ray with less than this left has ended.

// The sky with its clouds, and the share of what lies behind them that shows.
vec4 clouded_sky(vec3 direction) {
	Weather weather = weather_now();
	Daylight day = daylight_at(1e-3 * cloud_base + CLOUD_LAYER);
	vec3 behind = clear_sky(direction);
	vec3 air_light = mix(behind, under_sheet(day, direction), weather.overcast);
	vec3 eye = among_clouds(POSITION);

	// Under a straight ray the ground falls away by the square of the travel.
	float bend = 0.5 * (1.0 - direction.y * direction.y) / PLANET_RADIUS;
	vec2 climbs = max(vec2(-CLOUD_SAG, CLOUD_LAYER) - eye.y, 0.0);
	vec2 span = 2.0 * climbs / max(direction.y + sqrt(direction.y * direction.y + 4.0 * bend * climbs), 1e-6);
	float far = min(span.y, CLOUD_REACH);

	// The air between has the mean extinction of all the heights from the eye to the clouds.
	float climb = max(0.3 - eye.y, 0.3);
	vec3 haze = (depth_to_space(eye_height(), 1.0) - depth_to_space(eye_height() + climb, 1.0)).rgb / climb;
	haze += DAMP_AIR;
	vec3 all_haze = 1.0 - exp(-depth_to_space(eye_height(), max(direction.y, 0.0)).rgb - DAMP_AIR * far);

	vec3 light = vec3(0.0);
	float clear = 1.0;
	float travel = span.x;
	// Strides are whole paces, so that neighbouring rays sample at the same depths.
	float pace = (0.9 + 0.3 * span.x) / float(VIEW_STRIDES);
	int strides = 0;
	vec2 last = vec2(0.0, 1.0);
	for (int cloud = 0; cloud < MOST_CLOUDS && travel < far && clear > OPAQUE; cloud++) {
		float hidden = 0.0;
		float moment = 0.0;
		for (int i = 0; i < VIEW_STRIDES && travel < far && clear > OPAQUE; i++) {
			// The last strides lengthen, so that every ray gets through the layer.
			float spent = smoothstep(0.5, 1.0, float(strides + 1) / float(VIEW_STRIDES));
			float needed = spent * (far - travel) / float(max(VIEW_STRIDES - strides, 1));
			float stride = pace * max(floor(max(0.75 * last.x, needed) / pace), 1.0);
			float reach = travel + stride;
			vec3 point = eye + reach * direction + vec3(0.0, bend * reach * reach, 0.0);
			vec2 next = cloud_surface(weather, point, DETAIL);
			// An edge is never sharper than a pixel.
			next += vec2(-0.35, 1.0) * max(min(7.0 * PIXEL_ANGLE * reach, 0.2) - next.y, 0.0);
			float depth = stride_depth(last, next, stride);
			float stopped = clear * (1.0 - exp(-depth));
			vec2 outside = max(vec2(last.x, next.x), 0.0) / max(abs(last.x - next.x), 1e-6);
			float entry = min(outside.x, 1.0);
			float within = max(1.0 - entry - outside.y, 0.0);
			moment += stopped * (travel + stride * (entry + within / (2.0 + 0.5 * depth)));
			hidden += stopped;
			clear -= stopped;
			travel = reach;
			last = next;
			strides++;
			if (hidden > (next.x > 0.03 ? 0.01 : LIT_AT_ONCE)) {
				break;
			}
		}
		float seen_at = moment / max(hidden, 1e-6);
		vec3 point = eye + seen_at * direction + vec3(0.0, bend * seen_at * seen_at, 0.0);
		vec3 own = cloud_light(weather, day, point, direction, seen_at);
		vec3 passed = exp(-haze * seen_at);
		vec3 hazy = own * mix(passed, passed.ggg, 0.5) + air_light * min((1.0 - passed) / all_haze, 1.0);
		light += hidden * mix(hazy, air_light, smoothstep(0.5 * CLOUD_REACH, CLOUD_REACH, seen_at));
	}
	float shows = max(clear - OPAQUE, 0.0) / (1.0 - OPAQUE);
	// Near the horizon, and beyond the rays' reach, what shows of the sky is air under clouds.
	float open = smoothstep(0.0, 0.15, direction.y) * sunny_share();
	behind = mix(air_light, behind + cirrus_light(weather, day, direction), open);
	light = light * ((1.0 - shows) / max(1.0 - clear, 1e-6)) + shows * behind;

	// Far, hazy land fills the lower half.
	vec3 land = GROUND_ALBEDO * day.level * (1.0 - 0.7 * clamp(cloud_cover, 0.0, 1.0));
	float nearness = 1.0 - exp(14.0 * min(direction.y, 0.0));
	return vec4(mix(light, land, nearness), shows * sunny_share() * smoothstep(-0.001, 0.001, direction.y));
}

// The share of a light that gets through the clouds to a point.
float through_clouds(vec3 world_position, vec3 light) {
	Weather weather = weather_now();
	vec3 start = among_clouds(world_position);
	vec3 slope = light / max(light.y, 0.03);
	float lowest = max(start.y, 0.0);
	float climb = max(0.75 * CLOUD_LAYER - lowest, 0.0) / float(SHADOW_STRIDES);
	float depth = 0.0;
	vec2 last = vec2(1e3, 1.0);
	for (int i = 0; i <= SHADOW_STRIDES; i++) {
		float height = lowest + climb * (float(i) + 0.5);
		vec2 next = vec2(cloud_surface(weather, start + slope * (height - start.y), 0).x, 0.2);
		depth += stride_depth(last, next, climb * length(slope));
		last = next;
	}
	// Heaps that are lost in the haze cast no shadow, so a low sun still reaches the land.
	float seen = 1.0 - smoothstep(0.2 * CLOUD_REACH, 0.6 * CLOUD_REACH, (lowest - start.y) * length(slope));
	return mix(1.0, exp(-0.7 * depth), max(seen, weather.overcast)) * sunny_share();
}
