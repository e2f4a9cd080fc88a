// The clouds' plain shapes, seen from above. RGBA are the coefficients of a cubic in height,
// from 0 at the base to 1 at the top of the layer, that gives the signed distance to them.
shader_type sky;

#include "cloud_layout.gdshaderinc"
#include "noise.gdshaderinc"

const vec4 HEIGHTS = vec4(0.0, 0.25, 0.6, 1.0);
const int SIZES = 3;
const int CELLS[SIZES] = {4, 7, 13};
const float RADII[SIZES] = {0.95, 0.55, 0.27};
const int TURRETS = 8;

// The cubic through four values at HEIGHTS, by Newton's divided differences.
vec4 cubic_through(vec4 values) {
	vec3 first = (values.yzw - values.xyz) / (HEIGHTS.yzw - HEIGHTS.xyz);
	vec2 second = (first.yz - first.xy) / (HEIGHTS.zw - HEIGHTS.xy);
	float third = second.y - second.x;
	float linear = first.x - HEIGHTS.y * (second.x - third * HEIGHTS.z);
	return vec4(values.x, linear, second.x - third * (HEIGHTS.y + HEIGHTS.z), third);
}

// A cloud is a heap of balls: the large ones high in the middle, the small ones low round it.
// An old one, whose `age` is near 1, has slumped into a flat raft.
vec4 heap(vec2 offset, ivec2 cell, int seed, float radius, float age) {
	vec4 nearest = vec4(9.0);
	for (int turret = 0; turret < TURRETS; turret++) {
		vec3 chance = random3(ivec3(cell, seed + turret));
		float outward = float(turret) / float(TURRETS - 1);
		vec2 across = offset - (chance.xy - 0.5) * vec2(1.3, 0.8) * (radius * (0.6 + (3.4 + 1.4 * age) * outward));
		float size = radius * mix(0.8, 0.36, sqrt(outward)) * (0.75 + 0.5 * chance.z);
		float lift = mix(0.62, 0.0, age);
		vec4 above = HEIGHTS * CLOUD_LAYER - size * mix(lift, -0.1, outward) * min(1.3 * radius, 1.0);
		above = max(above * (1.0 + 1.1 * max(0.8 - radius, 0.0) + 1.7 * age), -0.3 * above);
		vec4 to_ball = sqrt(0.7 * dot(across, across) + above * above) - size;
		nearest = min(nearest, to_ball);
	}
	return nearest;
}

void sky() {
	vec4 nearest = vec4(9.0);
	for (int size = 0; size < SIZES; size++) {
		int cells = CELLS[size];
		vec2 place = SCREEN_UV * float(cells);
		for (int neighbour = 0; neighbour < 9; neighbour++) {
			ivec2 cell = ivec2(place) + ivec2(neighbour % 3, neighbour / 3) - 1;
			ivec2 wrapped = (cell + cells) % cells;
			vec3 chance = random3(ivec3(wrapped, 16 * size));
			vec2 offset = (place - vec2(cell) - chance.xy) * (CLOUD_TILE / float(cells));
			// The weak ones appear only as the cover grows.
			float weakness = 0.4 * max(0.55 - chance.z, 0.0) / 0.55;
			// Thermals come in families, with clear sky between.
			vec2 region = TAU * (vec2(cell) + chance.xy) / float(cells);
			weakness += 0.09 * (sin(region.x + sin(region.y)) + sin(2.0 * region.y - region.x));
			float age = smoothstep(0.35, 0.9, fract(31.0 * chance.x) + 0.3 * sin(region.x + region.y));
			float radius = RADII[size] * (0.6 + 0.55 * chance.z);
			nearest = min(nearest, heap(offset, wrapped, 16 * size + 1, radius, age) + weakness);
		}
	}
	vec4 cubic = cubic_through(nearest);
	COLOR = cubic.xyz;
	ALPHA = cubic.w;
}
