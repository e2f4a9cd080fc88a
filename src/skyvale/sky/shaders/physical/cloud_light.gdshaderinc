// How bright the clouds are.

#include "daylight.gdshaderinc"
#include "cloud_shape.gdshaderinc"

// The radiance map is blurred before it is used, so rough clouds will do for it. A bake is always
// of the highest quality.
#define ROUGH (AT_CUBEMAP_PASS && QUALITY < 2)
#define NEAR_STRIDES (ROUGH ? 0 : 1 + QUALITY / 2)
#define FAR_STRIDES (ROUGH ? 3 : 4 + QUALITY)
#define DETAIL (ROUGH ? 0 : min(1 + QUALITY, 2))

// How thick the high, thin clouds are.
uniform float cirrus : hint_range(0.0, 2.0) = 0.4;
// About the share of the sky in rafts of small cloudlets, between the cumulus and the cirrus.
uniform float altocumulus : hint_range(0.0, 1.0) = 0.0;

const float SHEET_DEPTH = 0.81; // A sheet passes 1 / (1 + this × its kilometres) of the daylight.
const float RAIN_DEPTH = 0.05; // For each mm/h, it holds this much more water.
const float LIGHT_SPREAD = 0.02; // Kilometres: no shadow in a cloud is sharper.
const float CIRRUS_HEIGHT = 8.5;
const float RAFTS_OVER_BASE = 2.8;

// The CIE's overcast sky, three times as bright overhead as at the horizon.
vec3 under_sheet(Weather weather, Daylight day, vec3 direction) {
	float passes = 1.0 / (1.0 + SHEET_DEPTH * weather.top * (1.0 + RAIN_DEPTH * (RAIN + SNOW)));
	// Water absorbs a little red, which tells over the long paths in a rain cloud.
	vec3 tint = mix(vec3(0.94, 1.005, 1.03), vec3(0.84, 1.01, 1.16), weather.ragged);
	return tint * day.entering * (passes * through_sheet(direction));
}

// Under a low sun clouds far outshine the land, and a tone curve would bleach them. So they are
// dimmed, and most in blue.
vec3 gilding(Daylight day) {
	return exp2(golden(day.direction) * vec3(-0.5, -0.8, -1.25));
}

// A clear sky has no high clouds either. The least cover brings them, before any cumulus.
float high_share() {
	return smoothstep(0.0, 0.0002, cloud_cover);
}

// How far a ray goes to a level above the eye.
float travel_to(float height, vec3 direction) {
	float climb = max(height - eye_height(), 0.0);
	float rise = max(direction.y, 0.0);
	return 2.0 * climb / (rise + sqrt(rise * rise + 2.0 * climb / PLANET_RADIUS) + 1e-6);
}

// The light of the altocumulus, and the share of the sky behind that it hides.
vec4 raft_light(Weather weather, Daylight day, vec3 direction) {
	float height = 1e-3 * cloud_base + max(RAFTS_OVER_BASE, weather.top);
	float travel = travel_to(height, direction);
	vec2 place = (among_clouds(POSITION).xz + weather.shift + travel * direction.xz) * MAP_TURN;
	vec2 field = billows(vec3(place * vec2(0.017, 0.026), 0.15));
	vec2 patches = billows(vec3(place * vec2(0.075, 0.11) + 0.2 * field, 0.75));
	float raft = 1.1 * field.y + 0.4 * patches.y - 0.35 * patches.x + 1.2 * altocumulus - 0.6;
	// Shear rolls the layer into rows, and those break into cells that merge far away.
	float rows = 0.08 * sin(place.x * 7.0 + 9.0 * field.x + 6.0 * patches.y);
	vec3 cell = vec3(place * 0.55 + 0.2 * patches, 0.45);
	vec2 cells = billows(cell);
	float sunward = billows(cell + vec3(0.03 * day.direction.xz * MAP_TURN, 0.0)).x;
	float resolved = 1.0 - smoothstep(0.15, 0.9, PIXEL_ANGLE * travel / max(direction.y, 0.02));
	float grain = resolved * (rows - 0.6 * cells.x + 0.25 * cells.y);
	float water = max(0.36 * tanh(3.0 * raft) + grain * smoothstep(-0.25, 0.0, raft), 0.0);
	float depth = 5.0 * water * water / (0.4 + max(direction.y, 0.0));

	float cosine = dot(direction, day.direction);
	vec3 arriving = day.color * light_arriving(day.direction, height, day.direction.y + travel * cosine / PLANET_RADIUS);
	float lit = (0.62 + 1.6 * henyey_greenstein(cosine, 0.65)) / (1.0 + 0.16 * depth);
	lit *= 1.0 + resolved * clamp(1.2 * (sunward - cells.x), -0.35, 0.35);
	float shown = high_share() * smoothstep(0.0, 0.3, height - eye_height()) * exp(-0.016 * travel);
	return vec4(arriving * gilding(day) * lit + 0.8 * day.sky, shown * (1.0 - exp(-depth)));
}

// The light that thin streaks of ice, far above the cumulus, add to the clear sky.
vec3 cirrus_light(Weather weather, Daylight day, vec3 direction) {
	float rise = max(direction.y, 0.0);
	float travel = travel_to(CIRRUS_HEIGHT, direction);
	vec2 place = MAP_TURN * (among_clouds(POSITION).xz + weather.shift + travel * direction.xz);
	vec2 field = billows(vec3(place * vec2(0.008, 0.015), 0.3));
	vec2 strands = billows(vec3(place * vec2(0.012, 0.07) + 0.16 * field.y, 0.6));
	vec2 fibres = billows(vec3(place.yx * vec2(0.06, 0.2) + 0.35 * strands.y, 0.9));
	float ice = max(field.y + 0.5 * strands.y + 0.22 * fibres.y + 0.08, 0.0);
	float depth = cirrus * high_share() * smoothstep(0.0, 0.5, CIRRUS_HEIGHT - eye_height()) * ice * ice / (rise + 0.25);

	float cosine = dot(direction, day.direction);
	float local_rise = day.direction.y + travel * cosine / PLANET_RADIUS;
	vec3 arriving = day.color * light_arriving(day.direction, CIRRUS_HEIGHT, local_rise);
	vec4 between = depth_to_space(eye_height(), rise) - depth_to_space(CIRRUS_HEIGHT, max(rise, 0.05));
	float scattered = (0.2 + 2.0 * henyey_greenstein(cosine, 0.7)) * (1.0 - exp(-depth));
	return arriving * gilding(day) * exp(-max(between.rgb, 0.0)) * scattered;
}

// The optical depth towards the light. Only the nearest strides see small billows: further on,
// light has spread too far to carry their shadows. Also how squarely those billows face it.
vec2 depth_to_light(Weather weather, vec3 point, vec2 here, vec3 light) {
	float depth = 0.0;
	float reached = 0.0;
	float facing = 0.0;
	// A stride finds a firm surface only roughly. Measuring from the surface itself leaves no grain.
	float missed = clamp(here.x + 0.012, -0.05, 0.05);
	vec2 last = vec2(here.x - missed, here.y + LIGHT_SPREAD);
	for (int i = 1; i <= NEAR_STRIDES; i++) {
		float reach = 0.05 * float(i) / float(NEAR_STRIDES);
		vec2 next = cloud_surface(weather, point + reach * light, DETAIL) + vec2(-missed, LIGHT_SPREAD);
		facing += (next.x - last.x) / 0.05;
		depth += stride_depth(last, next, reach - reached);
		reached = reach;
		last = next;
	}
	for (int i = 1; i <= FAR_STRIDES; i++) {
		float along = float(i) / float(FAR_STRIDES);
		float reach = 0.06 + along * (0.25 + 1.2 * along * along);
		vec2 next = cloud_surface(weather, point + reach * light, 0) + vec2(0.0, 0.15 * reach);
		depth += stride_depth(last, next, reach - reached);
		reached = reach;
		last = next;
	}
	return vec2(depth, ROUGH ? 0.4 : facing);
}

// About -1 where a sheet is thickest, and 1 where it is thinnest.
float cloud_bulk(Weather weather, vec2 place) {
	return dot(billows(BILLOW_TURN * vec3(place + weather.shift, 0.0) / 11.0), vec2(0.75, 1.15));
}

// The light that a cloud sends towards the eye from a point just under its surface.
vec3 cloud_light(Weather weather, Daylight day, vec3 point, vec3 direction, float travel) {
	Weather there = under_front(weather, point.xz);
	Weather local = at_height(there, point.y);
	float height = point.y * CLOUD_LAYER / weather.top; // As in a layer of the usual thickness.
	vec2 here = cloud_surface(weather, point, DETAIL);
	vec2 towards = depth_to_light(weather, point, here, day.direction);
	float depth = towards.x + local.overcast * 0.2 / (max(day.direction.y, 0.0) + 0.05); // The rest of the sheet.
	float above = cloud_surface(weather, point + vec3(0.0, 0.14, 0.0), 0).x;
	float upward = clamp(0.5 + (above - 0.5 * here.x) / 0.4, 0.0, 1.0);

	// Light scattered once or twice keeps its direction and makes the silver lining. The rest
	// diffuses, and reaches far deeper, but a wisp is too thin for that.
	float cosine = dot(direction, day.direction);
	float lining = PI * henyey_greenstein(cosine, 0.82) * exp(-0.45 * depth);
	float lit = 0.56 * exp(-0.45 * depth);
	lit += 1.2 * henyey_greenstein(cosine, 0.5) * exp(-0.1 * depth);
	float diffused = 0.31 * inversesqrt(1.0 + 0.4 * depth) * mix(0.85, 1.15, upward);
	diffused *= 1.0 - 0.75 * exp(-0.7 * depth + 1.5 * min(here.x / (here.y + 0.1), 0.0) - 0.04 / here.y);
	// Whole lobes are brighter on the side of the light, and tops than the thin, low parts.
	float sunward = cloud_surface(weather, point + 0.22 * day.direction, 0).x;
	float lobe = smoothstep(-0.16, 0.46, 0.9 * sunward + 0.7 * above - 0.3 * here.x);
	float sculpted = mix(0.3, 1.3, lobe) * mix(0.68, 1.2, smoothstep(-0.1, 0.8, height));
	// Firm billows have a lit side and a shaded one. Light passes through soft ones.
	sculpted *= mix(mix(0.55, 1.1, smoothstep(-0.6, 1.3, towards.y)), 1.15, smoothstep(0.03, 0.2, here.y));
	lit *= sculpted;
	diffused *= mix(1.12, sculpted, 0.5);
	float local_rise = day.direction.y + travel * cosine / PLANET_RADIUS;
	vec3 arriving = day.color * light_arriving(day.direction, 1e-3 * cloud_base + point.y, local_rise);
	// The lower the light, the more of it other clouds take, and first from the lower parts.
	float slant = (1.0 - day.direction.y) / (max(day.direction.y, 0.0) + 0.06);
	arriving *= exp(-0.3 * min(cloud_cover, 0.5) * max(1.2 - height, 0.0) * slant);
	// Light spreads in a cloud, which frays the edge of a mountain's shadow.
	vec2 mottle = billows(BILLOW_TURN * vec3(point.zx + weather.shift.yx, point.y) / 1.3);
	vec3 spread = vec3(0.15 * mottle.y, 0.02 + 0.1 * mottle.x, 0.15 * mottle.x);
	float past_land = 0.5 * (land_shadow(in_world(point + spread)) + land_shadow(in_world(point + vec3(-0.3, 1.6, -1.0) * spread)));
	arriving *= gilding(day) * past_land;
	// Tops see the sky. Bases see the land, and the grey sides of other clouds.
	vec3 ambient = day.sky * mix(0.06, 0.75, upward) + day.level * vec3(0.105, 0.095, 0.075);
	// Seen from above, a crest has the whole sky and a hollow less.
	float from_above = smoothstep(0.04, -0.08, direction.y) * smoothstep(-0.15, 0.0, above);
	if (from_above > 0.0) {
		float bump = cloud_surface(weather, point, 0).x - here.x;
		float crest = smoothstep(-0.06, 0.06, bump) * 0.4 + 0.6 * smoothstep(0.3, 1.7, height + 0.6 * above + 0.7 * (1.0 - there.overcast));
		ambient = mix(ambient, (1.6 * mix(day.sky, day.sky.ggg, 0.35) + day.level * vec3(0.045, 0.05, 0.05)) * mix(0.45, 1.15, crest), from_above);
		lit *= mix(1.0, mix(0.25, 0.8, crest), from_above);
		diffused *= mix(1.0, mix(0.35, 0.85, crest), from_above);
		local.overcast *= 1.0 - from_above;
	}

	// A wide base is darker where the cloud is thick and where it sags, and brighter in the clefts.
	float cleft = 1.5 * min(point.y, 0.3) - 0.1 - 0.28 * local.overcast;
	cleft += 0.35 * mottle.y + 0.3 * mottle.x;
	float thinness = exp((1.0 + 0.7 * weather.ragged) * (cloud_bulk(weather, point.xz) + cleft));
	float overhead = max(-cloud_surface(weather, point + vec3(0.0, 0.4, 0.0), 0).x, 0.0);
	float shaded = thinness / (1.0 + 1.6 * overhead);
	vec3 heaped = (arriving * diffused + ambient) * mix(shaded, 1.0, max(smoothstep(0.0, 0.6, upward), from_above));
	vec3 soft = mix(heaped, under_sheet(weather, day, direction) * thinness, local.overcast);
	return arriving * (0.7 * lining + lit) * local.sunny + soft;
}
