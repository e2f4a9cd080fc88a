// Far rain and snow, which hang in curtains under the thickest cloud. Lengths are kilometres.

#include "cloud_light.gdshaderinc"

#define CURTAIN_STRIDES (ROUGH ? 4 : 10 + 6 * QUALITY)

const float CURTAIN_REACH = 24.0;
const float CURTAIN_LIGHT = 0.62; // Of the air's round it: a shaft stands in its own cloud's shade.

// Nearer than this, what falls is drops and an even veil, and a visibility that was asked for holds.
float nearest_curtain() {
	return max(0.7, 0.8e-3 * VISIBILITY);
}

// The light that curtains add along `reach` kilometres under the base, and the share that passes.
vec4 curtains(Weather weather, Daylight day, vec3 eye, vec3 direction, float reach) {
	// Extinction per kilometre in a shaft. That of rain goes as its rate to the power 2/3.
	float extinction = 0.3 * pow(RAIN + 1e-6, 0.67) + 0.8 * SNOW;
	// Drops fall at about 7 m/s and flakes at 1, and both lag behind the faster wind up there.
	vec2 slant = 0.3 * WIND / mix(7.0, 3.0, SNOW / (RAIN + SNOW));
	float to_base = -eye.y / (abs(direction.y) > 1e-4 ? direction.y : 1e-4);
	float first = max(nearest_curtain(), eye.y > 0.0 ? (direction.y < 0.0 ? to_base : CURTAIN_REACH) : 0.0);
	float last = min(reach, direction.y > 0.0 ? min(to_base, CURTAIN_REACH) : CURTAIN_REACH);
	float growth = pow(CURTAIN_REACH / min(first, CURTAIN_REACH), 1.0 / float(CURTAIN_STRIDES));
	float depth = 0.0;
	float start = first;
	for (int i = 0; i < CURTAIN_STRIDES && start < last; i++) {
		float end = min(start * growth, last);
		vec3 point = eye + 0.5 * (start + end) * direction;
		vec2 source = point.xz - slant * point.y;
		float cell = -cloud_bulk(weather, source);
		vec2 streaks = billows(vec3((source + weather.shift) / 3.1, 0.02 * point.y + 0.5));
		float shaft = smoothstep(0.05, 0.45, cell + 0.45 * streaks.y + 0.2 * streaks.x);
		float fades_in = smoothstep(first, 2.0 * first, 0.5 * (start + end));
		depth += (end - start) * shaft * fades_in * under_front(weather, source).overcast;
		start = end;
	}
	float passed = exp(-extinction * depth);
	return vec4((1.0 - passed) * CURTAIN_LIGHT * under_sheet(weather, day, direction), passed);
}
