// The clouds as a signed distance, in kilometres, with y over their base and xz moving with them.

#include "cloud_layout.gdshaderinc"

// About the share of the sky that clouds hide, and of the ground that they shade.
uniform float cloud_cover : hint_range(0.0, 1.0) = 0.25;
// The height of their level base, in metres.
uniform float cloud_base : hint_range(0.0, 6000.0) = 2000.0;
// From the base to the highest tops: 400 m makes stratus, and 4,000 m the towers of a storm.
uniform float cloud_thickness : hint_range(200.0, 6000.0) = 1700.0;
// Which part of the cloud field is overhead, in metres.
uniform vec2 cloud_offset = vec2(0.0);
// The direction from `cloud_gap_origin` in which there is a gap at time 0. Zero is for none.
uniform vec3 cloud_gap = vec3(0.0);
uniform vec3 cloud_gap_origin = vec3(0.0);
uniform sampler2D cloud_map : filter_linear, repeat_enable;
uniform sampler2D cloud_billows : filter_linear, repeat_enable;

const float CLOUD_EXTINCTION = 60.0; // Per kilometre, deep inside.
// Even a thin shred has a definite edge: this share of the density sets in this much sooner.
const float VEIL = 0.018;
const float VEIL_SHARPNESS = 10.0;
const float CLOUD_SAG = 0.25; // How far below the base a cloud may hang.
// Turns that keep the tables' rows from lining up with the world's axes or with each other.
const mat2 MAP_TURN = mat2(vec2(0.891, 0.454), vec2(-0.454, 0.891));
const mat3 BILLOW_TURN = mat3(vec3(0.36, 0.48, -0.8), vec3(-0.8, 0.6, 0.0), vec3(0.48, 0.64, 0.6));

const float SHEET_SHRINK = -1.6; // At this the heaps have merged.
const float NO_GAP = -4.0;
const float FRONT_SCALE = 5.0; // Kilometres that the deck's front travels while it is overhead.
const float FRONT_WIDTH = 4.0; // Either way.
const float SCUD_DEPTH = 0.22; // Under the base.

// What stays the same all along a ray, until `under_front` changes it for one place.
struct Weather {
	float shrink; // Added to the map's distances.
	float overcast; // 0 for separate heaps, 1 for one sheet.
	float sunny; // 0 once the last gaps have closed.
	float gap_radius;
	vec2 gap_centre;
	vec2 gap_lean;
	vec2 shift;
	float boil; // How far the billows have risen.
	float top;
	float lumps; // The height of billows, which is less in a thin layer.
	float ragged; // From 0 to 1: how much rain tears the base.
	vec2 downwind;
	float front; // How far downwind of the air's origin the deck has come.
};

Weather weather_now() {
	float cover = clamp(cloud_cover, 0.0, 1.0);
	// Fitted so that the cover is the share of the ground in shade, under a sun 27° high.
	float shrink = 0.11 - 0.91 * cover + 1.15 * exp(-8.6 * sqrt(cover)) - 0.8 * pow(cover, 16.0);
	float overcast = smoothstep(0.55, 0.97, cover);
	float sunny = 1.0 - smoothstep(0.85, 1.0, cover);
	vec2 lean = cloud_gap.xz / max(cloud_gap.y, 1e-3);
	float gap_radius = cloud_gap.y > 0.0 ? mix(0.75, NO_GAP, smoothstep(0.6, 0.9, cover)) : NO_GAP;
	vec2 centre = lean * ((cloud_base - cloud_gap_origin.y) * 1e-3) + cloud_gap_origin.xz * 1e-3;
	float boil = 2e-4 * length(WIND_OFFSET);
	float top = clamp(1e-3 * cloud_thickness, 0.05, 12.0);
	float lumps = min(pow(top / CLOUD_LAYER, 0.3), 1.0);
	float ragged = 1.0 - exp(-0.12 * RAIN);
	vec2 downwind = normalize(WIND + vec2(1e-6, 0.0));
	// Half way, the front is over the world's origin. At either end it is out of sight.
	float front = FRONT_SCALE * tan(0.995 * PI * (OVERCAST - 0.5)) - 1e-3 * dot(WIND_OFFSET, downwind);
	return Weather(
		shrink, overcast, sunny, gap_radius, centre, lean, cloud_offset * 1e-3, boil, top, lumps, ragged, downwind, front);
}

// The weather at a place. A deck closes the sky from upwind.
Weather under_front(Weather weather, vec2 place) {
	if (OVERCAST > 0.0) {
		float deck = smoothstep(-FRONT_WIDTH, FRONT_WIDTH, weather.front - dot(place, weather.downwind));
		weather.shrink = mix(weather.shrink, SHEET_SHRINK, deck);
		weather.overcast = mix(weather.overcast, 1.0, deck);
		weather.sunny *= 1.0 - smoothstep(0.6, 1.0, deck);
		weather.gap_radius = mix(weather.gap_radius, NO_GAP, deck);
	}
	return weather;
}

// The same at a height in the layer. The top of a sheet is in the sun, as any heap is.
Weather at_height(Weather weather, float height) {
	float beneath = 1.0 - smoothstep(0.15, 0.4, height / weather.top);
	weather.overcast *= beneath;
	weather.sunny = mix(1.0, weather.sunny, beneath);
	return weather;
}

vec3 among_clouds(vec3 world_position) {
	return 1e-3 * (world_position - vec3(WIND_OFFSET.x, cloud_base, WIND_OFFSET.y));
}

vec3 in_world(vec3 point) {
	return 1e3 * point + vec3(WIND_OFFSET.x, cloud_base, WIND_OFFSET.y);
}

vec2 billows(vec3 point) {
	vec3 texel = fract(point) * BILLOW_SIDE;
	float slice = floor(texel.z);
	vec2 uv = vec2(texel.x, texel.y + slice * (BILLOW_SIDE + 1.0)) + 0.5;
	vec4 pair = texture(cloud_billows, uv / (BILLOW_SIDE * vec2(1.0, BILLOW_SIDE + 1.0)));
	return mix(pair.xy, pair.zw, texel.z - slice);
}

// The distance to the clouds' surface, and the depth under it at which they are at their densest.
// `detail` adds that many finer sizes of billow.
vec2 cloud_surface(Weather everywhere, vec3 point, int detail) {
	Weather weather = under_front(everywhere, point.xz);
	vec2 place = point.xz + weather.shift;
	vec4 cubic = texture(cloud_map, MAP_TURN * place / CLOUD_TILE);
	float level = clamp(point.y / weather.top, -0.3, 1.1);
	float height = level * CLOUD_LAYER; // As in a layer of the usual thickness.
	float heaps = cubic.x + level * (cubic.y + level * (cubic.z + level * cubic.w));
	// Air that is forced over a summit condenses there, and trails off in its lee.
	float peak = 1e-3 * (land_height(in_world(point).xz - 250.0 * weather.downwind) - cloud_base);
	float cap = smoothstep(0.0, 0.5, peak) * smoothstep(0.7, 0.0, point.y - peak) * min(2.0 * cloud_cover, 0.45);
	float from_gap = distance(point.xz, weather.gap_centre + weather.gap_lean * point.y);
	float plain = max(heaps + weather.shrink - cap, 0.6 * (weather.gap_radius - from_gap));
	// A sheet's top swells over the heaps that it is made of.
	float swell = weather.overcast * 0.3 * min(weather.top, 1.0) * smoothstep(-0.9, 1.4, cubic.x);
	plain = max(plain, (point.y - weather.top + swell) / weather.lumps + 0.2 - 0.1 * weather.overcast);

	vec3 turned = BILLOW_TURN * vec3(place.x - 0.3 * point.y, 1.2 * point.y - weather.boil, place.y);
	vec2 large = billows(turned / 2.0);
	// Eddies draw the small billows out into shreds.
	vec2 small = detail > 0 ? billows(turned.yzx / 0.47 + vec3(0.3, -0.2, 0.15) * large.y) : vec2(0.0);
	if (detail > 1) {
		small += vec2(0.3, 0.5) * billows(turned.zxy / 0.15 + vec3(0.3, 0.15, -0.22) * small.y);
	}
	// Rising tops are firm and round. Near the base, far out and in patches, the cloud frays.
	float frayed = clamp(1.12 - 2.3 * height + 0.9 * large.y + 1.6 * max(plain, -0.3), 0.0, 1.0);
	frayed = max(frayed, weather.overcast * mix(0.8, 0.2 + 0.9 * large.y, smoothstep(0.15, 0.4, level)));
	// A slope tears what blows across it.
	frayed = min(max(frayed, smoothstep(0.25, 0.0, point.y - peak)), 1.0);
	float firm = 0.5 * large.x + 0.11 * small.x;
	float torn = 0.24 * large.x + 0.22 * large.y + 0.2 * small.y + 0.02 * small.x - 0.08;
	float sides = weather.lumps * (plain + mix(firm, torn, frayed));
	float floor_level = 0.05 * large.y + 0.04 * small.y + 0.07 * large.x + 0.03 * small.x;
	floor_level += (weather.overcast + weather.ragged) * (0.08 * large.x + 0.16 * large.y);
	float under = mix(2.6, 1.3, weather.overcast) * (weather.lumps * floor_level - point.y - 0.02);
	if (RAIN > 0.0) {
		// Shreds of scud form in the wet air under the base.
		float scud = abs(point.y + SCUD_DEPTH + 0.1 * large.x) - 0.35 * large.y - 0.22 * small.y + 0.2 * large.x;
		under = min(under, scud + 0.3 - 0.27 * sqrt(weather.ragged));
	}
	// What has broken away from a cloud is evaporating.
	float softness = 0.02 * exp2(frayed * (1.8 + 2.6 * frayed)) + 3.0 * clamp(plain + 0.03 - 0.08 * height, 0.0, 0.25);
	return vec2(max(sides, under), weather.lumps * softness);
}

// The optical depth of a stride over which the distance changes evenly. Integrating the density's
// ramp exactly keeps edges smooth however the strides fall, so they need no jitter.
float stride_depth(vec2 from, vec2 to, float stride) {
	vec2 inside = -vec2(from.x / from.y, to.x / to.y);
	vec2 ramp = clamp(inside, 0.0, 1.0);
	vec2 onset = clamp(VEIL_SHARPNESS * inside, 0.0, 1.0);
	vec2 integral = ramp * ramp * (inside - ramp * (2.0 / 3.0));
	integral += VEIL * onset * (inside - onset * (0.5 / VEIL_SHARPNESS));
	float change = inside.y - inside.x;
	float mean = abs(change) < 1e-3 ? ramp.x * ramp.x + VEIL * onset.x : (integral.y - integral.x) / change;
	return CLOUD_EXTINCTION * stride * mean;
}
