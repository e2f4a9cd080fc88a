// Drawing the clouds. A ray strides by its distance from them, and notes the pieces of cloud that
// hide the most. Each of those is then lit once, at the mean depth from which its light comes.

#include "cloud_light.gdshaderinc"
#include "curtains.gdshaderinc"

#define VIEW_STRIDES (ROUGH ? 24 : 72 + 24 * QUALITY * (1 + QUALITY))
#define THICKEST_PIECE (QUALITY < 2 ? 1.0 : 0.4)
#define SHADOW_STRIDES (10 + 4 * QUALITY)

const float CLOUD_REACH = 70.0;
const float DAMP_AIR = 0.026; // Per kilometre: dust swells in the moist air under clouds.
const float DRY_OVER_CLOUDS = 0.35; // The share of that which is left above them.
const float AIR_SEEN = 12.0; // Kilometres: the light of deep air comes from about this far.
const float THROUGH_HEAPS = 0.1; // Of the light, that a heap scatters on towards its own shadow.
const float OPAQUE = 0.015; // A ray with less than this left has ended.

// Four pieces of cloud along a ray.
struct Pieces {
	vec4 hidden; // The share of the ray that each one stops.
	vec4 travel;
	float clear; // The share that nothing stops.
};

// Under a straight ray the ground falls away by this times the square of the travel.
float bend_of(vec3 direction) {
	return 0.5 * (1.0 - direction.y * direction.y) / PLANET_RADIUS;
}

vec3 along_ray(vec3 eye, vec3 direction, float travel) {
	return eye + travel * direction + vec3(0.0, bend_of(direction) * travel * travel, 0.0);
}

// Where a ray sinks below a level and where it rises above it, either of which may lie behind the
// eye. For a ray that stays above it, both are 0.
vec2 crossings(vec3 eye, vec3 direction, float level) {
	float bend = max(bend_of(direction), 1e-9);
	float climb = level - eye.y;
	float squared = direction.y * direction.y + 4.0 * bend * climb;
	// Of the two forms of a quadratic's roots, each is taken where nothing cancels.
	float sum = 0.5 * (abs(direction.y) + sqrt(max(squared, 1e-12)));
	vec2 roots = direction.y > 0.0 ? vec2(-sum / bend, climb / sum) : vec2(-climb / sum, sum / bend);
	return squared > 0.0 ? roots : vec2(0.0);
}

// Where a ray first enters the clouds' layer, and where it leaves.
vec2 layer_span(Weather weather, vec3 eye, vec3 direction) {
	float bottom = -CLOUD_SAG - SCUD_DEPTH * sqrt(weather.ragged);
	vec2 low = crossings(eye, direction, bottom);
	vec2 high = crossings(eye, direction, weather.top);
	vec2 span = eye.y < bottom ? vec2(low.y, high.y) : vec2(high.x, low.x > 0.0 ? low.x : high.y);
	return clamp(span, 0.0, CLOUD_REACH);
}

// 1 for the first of the least values, and 0 for the others.
vec4 least_of(vec4 values) {
	vec4 is_least = step(values, vec4(min(min(values.x, values.y), min(values.z, values.w))));
	vec3 earlier = is_least.x + vec3(0.0, is_least.yy) + vec3(0.0, 0.0, is_least.z);
	return is_least * vec4(1.0, max(1.0 - earlier, 0.0));
}

// A ray that ends at `reach` takes the strides of one that goes on, so that no ridge shows in a cloud.
Pieces find_pieces(Weather weather, vec3 eye, vec3 direction, vec2 span, float reach) {
	Pieces found = Pieces(vec4(0.0), vec4(0.0), 1.0);
	// Strides are whole paces, so that neighbouring rays sample at the same depths.
	float pace = (0.9 + 0.3 * span.x) / float(VIEW_STRIDES);
	float travel = span.x;
	float hidden = 0.0;
	float moment = 0.0;
	vec2 last = vec2(0.0, 1.0);
	float end = min(span.y, reach);
	bool ended = span.x >= end;
	for (int i = 0; i < VIEW_STRIDES && !ended; i++) {
		// The last strides lengthen, so that every ray gets through the layer.
		float spent = smoothstep(0.5, 1.0, float(i + 1) / float(VIEW_STRIDES));
		float needed = spent * (span.y - travel) / float(VIEW_STRIDES - i);
		float least = max(needed, 0.3 * (travel - span.x) / float(VIEW_STRIDES));
		float stride = min(pace * max(floor(max(0.75 * last.x, least) / pace), 1.0), reach - travel);
		vec2 next = cloud_surface(weather, along_ray(eye, direction, travel + stride), DETAIL);
		// An edge is never sharper than a pixel.
		next += vec2(-0.35, 1.0) * max(min(5.0 * PIXEL_ANGLE * travel, 0.2) - next.y, 0.0);

		float depth = stride_depth(last, next, stride);
		float stopped = found.clear * (1.0 - exp(-depth));
		vec2 outside = max(vec2(last.x, next.x), 0.0) / max(abs(last.x - next.x), 1e-6);
		float entry = min(outside.x, 1.0);
		float within = max(1.0 - entry - outside.y, 0.0);
		moment += stopped * (travel + stride * (entry + within / (2.0 + 0.5 * depth)));
		hidden += stopped;
		found.clear -= stopped;
		travel += stride;
		last = next;

		ended = travel >= end || found.clear < OPAQUE || i == VIEW_STRIDES - 1;
		if (ended || hidden > (next.x > 0.06 ? 0.0 : THICKEST_PIECE)) {
			vec4 replaced = least_of(found.hidden) * step(found.hidden, vec4(hidden));
			found.hidden = mix(found.hidden, vec4(hidden), replaced);
			found.travel = mix(found.travel, vec4(moment / max(hidden, 1e-9)), replaced);
			hidden = 0.0;
			moment = 0.0;
		}
	}
	return found;
}

// The light of deep air in a direction, where the clear sky has the light `clear`.
vec3 air_light_of(Weather weather, Daylight day, vec3 eye, vec3 direction, vec3 clear) {
	float travel = min(max(-eye.y, 0.3) / max(direction.y, 1e-3), AIR_SEEN);
	Weather there = at_height(under_front(weather, eye.xz + travel * direction.xz), eye.y);
	return mix(clear, under_sheet(weather, day, direction), there.overcast);
}

// The light that clouds and their rain add along `reach` kilometres, and the share that passes them.
vec4 clouds_along(Weather weather, Daylight day, vec3 direction, float reach, vec3 air_light) {
	vec3 eye = among_clouds(POSITION);
	vec2 span = layer_span(weather, eye, direction);
	Pieces pieces = find_pieces(weather, eye, direction, span, reach);

	// The air between has the mean extinction of all the heights from the eye to the clouds.
	float lower = eye_height() - max(eye.y - weather.top, 0.0);
	float climb = max(max(0.3 - eye.y, eye.y - weather.top), 0.3);
	vec4 between = depth_to_space(lower, 1.0) - depth_to_space(lower + climb, 1.0);
	float damp = DAMP_AIR * mix(1.0, DRY_OVER_CLOUDS, smoothstep(0.0, weather.top, eye.y));
	vec3 haze = between.rgb / climb + damp;
	vec3 to_space = depth_to_space(eye_height(), max(direction.y, 0.0)).rgb;
	vec3 all_haze = 1.0 - exp(-to_space - damp * span.y);
	// In twilight the glow is far off and high up, and the near air gives little of it.
	float twilight = smoothstep(-0.3, -0.2, LIGHT0_DIRECTION.y) - smoothstep(-0.04, 0.06, LIGHT0_DIRECTION.y);
	float unlit = twilight * (1.0 - at_height(under_front(weather, eye.xz), eye.y).overcast);

	// A piece too faint to be worth lighting takes the colour of the others, or of the air.
	vec4 light = 1e-4 * vec4(air_light, 1.0);
	for (int i = 0; i < 4 && any(greaterThan(pieces.hidden, vec4(0.002))); i++) {
		vec4 chosen = least_of(-pieces.hidden);
		float travel = dot(chosen, pieces.travel);
		vec3 own = cloud_light(weather, day, along_ray(eye, direction, travel), direction, travel);
		vec3 passed = exp(-haze * travel);
		vec3 veil = min((1.0 - passed) / all_haze, 1.0);
		vec3 hazy = own * mix(passed, passed.ggg, 0.85) + air_light * veil * mix(vec3(1.0), veil, unlit);
		hazy = mix(hazy, air_light, smoothstep(0.5 * CLOUD_REACH, CLOUD_REACH, travel));
		light += dot(chosen, pieces.hidden) * vec4(hazy, 1.0);
		pieces.hidden *= 1.0 - chosen;
	}
	float shows = max(pieces.clear - OPAQUE, 0.0) / (1.0 - OPAQUE);
	vec4 clouds = vec4(light.rgb * ((1.0 - shows) / light.a), shows);
	if (RAIN + SNOW > 0.0) {
		vec4 rain = curtains(weather, day, eye, direction, reach);
		clouds = vec4(rain.rgb, 0.0) + rain.a * clouds;
	}
	return clouds;
}

Daylight daylight_on_clouds(Weather weather) {
	return daylight_at(1e-3 * cloud_base + weather.top);
}

// The sky with its clouds, and the share of what lies behind them that shows.
vec4 clouded_sky(vec3 direction) {
	Weather weather = weather_now();
	Daylight day = daylight_on_clouds(weather);
	vec3 eye = among_clouds(POSITION);
	vec3 behind = clear_sky(direction);
	vec3 air_light = air_light_of(weather, day, eye, direction, behind);
	vec4 clouds = clouds_along(weather, day, direction, 2.0 * CLOUD_REACH, air_light);

	// Near the horizon, and beyond the rays' reach, what shows of the sky is air under clouds.
	float travel = min(max(-eye.y, 0.0) / max(direction.y, 1e-3), CLOUD_REACH);
	float sunny = at_height(under_front(weather, eye.xz + travel * direction.xz), eye.y).sunny;
	behind += cirrus_light(weather, day, direction);
	vec4 rafts = vec4(0.0);
	if (altocumulus > 0.0) {
		rafts = raft_light(weather, day, direction);
	}
	behind = mix(air_light, mix(behind, rafts.rgb, rafts.a), smoothstep(0.0, 0.15, direction.y) * sunny);

	// Hazy land fills the lower half. From high up it is farther off.
	float shaded = max(clamp(cloud_cover, 0.0, 1.0), OVERCAST);
	vec3 land = GROUND_ALBEDO * mix(day.level, 0.7 * under_sheet(weather, day, vec3(0.0, 0.667, 0.0)), shaded);
	behind = mix(land, behind, exp(24.0 * min(direction.y, 0.0) / (1.0 + eye_height() * eye_height())));
	float open = clouds.a * (1.0 - rafts.a) * sunny * smoothstep(-0.001, 0.001, direction.y);
	return vec4(clouds.rgb + clouds.a * behind, open);
}

// As `clouds_along`, from the eye to a point.
vec4 clouds_before(vec3 world_position) {
	Weather weather = weather_now();
	vec3 eye = among_clouds(POSITION);
	vec3 direction = normalize(world_position - POSITION + 1e-9);
	float reach = 1e-3 * distance(world_position, POSITION);
	vec2 span = layer_span(weather, eye, direction);
	if (span.x >= min(span.y, reach) && (RAIN + SNOW <= 0.0 || reach < nearest_curtain())) {
		return vec4(0.0, 0.0, 0.0, 1.0);
	}
	Daylight day = daylight_on_clouds(weather);
	return clouds_along(weather, day, direction, reach, air_light_of(weather, day, eye, direction, clear_sky(direction)));
}

// The share of a light that gets through the clouds to a point.
float through_clouds(vec3 world_position, vec3 light) {
	Weather weather = weather_now();
	vec3 start = among_clouds(world_position);
	vec3 slope = light / max(light.y, 0.03);
	float lowest = max(start.y, 0.0);
	Weather there = under_front(weather, start.xz + slope.xz * (lowest - start.y));
	// Few heaps reach the top of the layer, but a sheet does.
	float climb = max(mix(0.75, 0.9, there.overcast) * weather.top - lowest, 0.0) / float(SHADOW_STRIDES);
	float depth = 0.0;
	vec2 last = vec2(1e3, 1.0);
	for (int i = 0; i <= SHADOW_STRIDES; i++) {
		float height = lowest + climb * (float(i) + 0.5);
		vec2 next = vec2(cloud_surface(weather, start + slope * (height - start.y), 0).x, 0.2 * weather.lumps);
		depth += stride_depth(last, next, climb * length(slope));
		last = next;
	}
	// Heaps that are lost in the haze cast no shadow, so a low sun still reaches the land.
	float travel = (lowest - start.y) * length(slope);
	float seen = 1.0 - smoothstep(0.2 * CLOUD_REACH, 0.6 * CLOUD_REACH, travel);
	there = at_height(there, start.y);
	float scattered = THROUGH_HEAPS * (1.0 - there.overcast);
	return mix(1.0, mix(scattered, 1.0, exp(-0.7 * depth)), max(seen, there.overcast)) * there.sunny;
}
