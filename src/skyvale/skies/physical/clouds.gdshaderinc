// Drawing the clouds. A ray strides by its distance from them, and each cloud that it passes
// through is lit once, at the mean depth from which its light comes.

#include "daylight.gdshaderinc"
#include "cloud_shape.gdshaderinc"

#define ROUGH (AT_CUBEMAP_PASS && QUALITY < 2)
#define VIEW_STRIDES (ROUGH ? 24 : 72 + 64 * QUALITY)
#define NEAR_STRIDES (ROUGH ? 0 : 1 + QUALITY / 2)
#define FAR_STRIDES (ROUGH ? 3 : 4 + QUALITY)
#define DETAIL (ROUGH ? 0 : min(1 + QUALITY, 2))
#define LIT_AT_ONCE (QUALITY < 2 ? 1.0 : 0.15)
#define SHADOW_STRIDES (10 + 4 * QUALITY)

// How thick the high, thin clouds are. A clear sky has none.
uniform float cirrus : hint_range(0.0, 2.0) = 0.4;

const int MOST_CLOUDS = 12; // Along one ray.
const float CLOUD_REACH = 70.0;
const float DAMP_AIR = 0.014; // Per kilometre: dust swells in the moist air under clouds.
const float OPAQUE = 0.015; // A ray with less than this left has ended.

const float SHEET_PASSES = 0.42; // The share of the daylight that gets through an overcast.
const float CIRRUS_HEIGHT = 8.5;

// The CIE's overcast sky, three times as bright overhead as at the horizon.
vec3 under_sheet(Daylight day, vec3 direction) {
	return vec3(0.94, 1.005, 1.03) * day.level * (SHEET_PASSES * (3.0 + 6.0 * max(direction.y, 0.0)) / 7.0);
}

// The last gaps close before the cover is full.
float sunny_share() {
	return 1.0 - smoothstep(0.85, 1.0, cloud_cover);
}

// The light that thin streaks of ice, far above the cumulus, add to the clear sky.
vec3 cirrus_light(Weather weather, Daylight day, vec3 direction) {
	float climb = max(CIRRUS_HEIGHT - eye_height(), 0.0);
	float rise = max(direction.y, 0.0);
	float travel = 2.0 * climb / (rise + sqrt(rise * rise + 2.0 * climb / PLANET_RADIUS) + 1e-6);
	vec2 place = MAP_TURN * (among_clouds(POSITION).xz + weather.shift + travel * direction.xz);
	vec2 field = billows(vec3(place * vec2(0.008, 0.015), 0.3));
	vec2 strands = billows(vec3(place * vec2(0.012, 0.07) + 0.16 * field.y, 0.6));
	vec2 fibres = billows(vec3(place.yx * vec2(0.06, 0.2) + 0.35 * strands.y, 0.9));
	float ice = max(field.y + 0.5 * strands.y + 0.22 * fibres.y + 0.08, 0.0);
	float depth = cirrus * smoothstep(0.0, 0.2, cloud_cover) * ice * ice / (rise + 0.25);

	float cosine = dot(direction, day.direction);
	float local_rise = day.direction.y + travel * cosine / PLANET_RADIUS;
	vec3 arriving = day.color * light_arriving(day.direction, CIRRUS_HEIGHT, local_rise);
	vec3 passed = exp(depth_to_space(CIRRUS_HEIGHT, max(rise, 0.05)).rgb - depth_to_space(eye_height(), rise).rgb);
	return arriving * min(passed, 1.0) * ((0.2 + 2.0 * henyey_greenstein(cosine, 0.7)) * (1.0 - exp(-depth)));
}

// The optical depth towards the light. Only the nearest strides see small billows: further on,
// light has spread too far to carry their shadows.
float depth_to_light(Weather weather, vec3 point, vec2 here, vec3 light) {
	float depth = 0.0;
	float reached = 0.0;
	vec2 last = here;
	for (int i = 1; i <= NEAR_STRIDES; i++) {
		float reach = 0.06 * float(i) / float(NEAR_STRIDES);
		vec2 next = cloud_surface(weather, point + reach * light, 1);
		depth += stride_depth(last, next, reach - reached);
		reached = reach;
		last = next;
	}
	for (int i = 1; i <= FAR_STRIDES; i++) {
		float along = float(i) / float(FAR_STRIDES);
		float reach = 0.06 + along * (0.25 + 1.2 * along * along);
		vec2 next = cloud_surface(weather, point + reach * light, 0);
		depth += stride_depth(last, next, reach - reached);
		reached = reach;
		last = next;
	}
	return depth;
}

// The light that a cloud sends towards the eye from a point just under its surface.
vec3 cloud_light(Weather weather, Daylight day, vec3 point, vec3 direction, float travel) {
	vec2 here = cloud_surface(weather, point, min(DETAIL, 1));
	float depth = depth_to_light(weather, point, here, day.direction);
	depth += weather.overcast * 0.2 / (max(day.direction.y, 0.0) + 0.05); // The rest of the sheet.
	float above = cloud_surface(weather, point + vec3(0.0, 0.14, 0.0), 0).x;
	float upward = clamp(0.5 + (above - 0.5 * here.x) / 0.4, 0.0, 1.0);

	// Light scattered once or twice keeps its direction and makes the silver lining. The rest
	// diffuses, and reaches far deeper, but a wisp is too thin for that.
	float cosine = dot(direction, day.direction);
	float lining = PI * henyey_greenstein(cosine, 0.82) * exp(-0.45 * depth);
	float lit = (0.42 - 0.16 * min(cosine, 0.0)) * exp(-0.45 * depth);
	lit += 1.2 * henyey_greenstein(cosine, 0.5) * exp(-0.1 * depth);
	float diffused = 0.31 * inversesqrt(1.0 + 0.4 * depth) * mix(0.7, 1.3, upward);
	diffused *= 1.0 - 0.75 * exp(-0.7 * depth + 1.5 * min(here.x / here.y, 0.0));
	float local_rise = day.direction.y + travel * cosine / PLANET_RADIUS;
	vec3 arriving = day.color * light_arriving(day.direction, 1e-3 * cloud_base + point.y, local_rise);
	// The lower the light, the more of it other clouds take, and first from the lower parts.
	float slant = (1.0 - day.direction.y) / (max(day.direction.y, 0.0) + 0.06);
	arriving *= exp(-0.3 * min(cloud_cover, 0.5) * max(1.2 - point.y, 0.0) * slant);
	vec3 ambient = day.sky * mix(0.35, 1.1, upward) + day.level * 0.04;

	// A wide base is darker where the cloud is thick and where it sags, and brighter in the clefts.
	vec2 bulk = billows(BILLOW_TURN * vec3(point.xz + weather.shift, 0.0) / 11.0);
	float thinness = exp(0.9 * bulk.y + 0.5 * bulk.x + 1.5 * min(point.y, 0.3) - 0.1 - 0.28 * weather.overcast);
	vec3 heaped = (arriving * diffused + ambient) * mix(1.0, thinness, smoothstep(10.0, 60.0, depth) * (1.0 - upward));
	vec3 soft = mix(heaped, under_sheet(day, direction) * thinness, weather.overcast);
	return arriving * (0.7 * lining + lit) * sunny_share() + soft;
}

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
