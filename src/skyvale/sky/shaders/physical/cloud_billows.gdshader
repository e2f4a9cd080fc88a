// A cube of noise that repeats, as slices stacked down the table with a spare row each. R is round
// billows and G is smooth wisps; B and A are those of the next slice, so one tap reads both.
shader_type sky;

#include "cloud_layout.gdshaderinc"
#include "noise.gdshaderinc"

const int OCTAVES = 3;
const int CELLS[OCTAVES] = {4, 9, 19};
const vec2 WEIGHTS[OCTAVES] = {vec2(1.0, 1.0), vec2(0.52, 0.75), vec2(0.25, 0.55)};

// The squared distance to the nearest of scattered points (Worley 1996), about its mean, and
// a sum of soft blobs of either sign round the same points.
vec4 octave(vec3 point, int cells) {
	vec3 place = point * float(cells);
	float next_slice = float(cells) / BILLOW_SIDE;
	vec2 nearest = vec2(1.0);
	vec2 blobs = vec2(0.0);
	for (int neighbour = 0; neighbour < 27; neighbour++) {
		ivec3 cell = ivec3(place + vec3(0.0, 0.0, 0.5 * next_slice));
		cell += ivec3(neighbour % 3, neighbour / 3 % 3, neighbour / 9) - 1;
		vec3 chance = random3((cell + cells) % cells + 32 * cells);
		vec3 offset = place - vec3(cell) - chance;
		vec2 deep = offset.z + vec2(0.0, next_slice);
		vec2 squared = dot(offset.xy, offset.xy) + deep * deep;
		vec2 blob = max(1.0 - squared, 0.0);
		nearest = min(nearest, squared);
		blobs += blob * blob * (fract(97.0 * chance.x) - 0.5);
	}
	return vec4(nearest.x - 0.3, blobs.x, nearest.y - 0.3, blobs.y);
}

void sky() {
	vec2 texel = floor(FRAGCOORD.xy);
	float slice = floor(FRAGCOORD.y / (BILLOW_SIDE + 1.0));
	vec3 point = vec3(texel.x, texel.y - slice * (BILLOW_SIDE + 1.0), slice) / BILLOW_SIDE;
	vec4 sum = vec4(0.0);
	for (int i = 0; i < OCTAVES; i++) {
		sum += WEIGHTS[i].xyxy * octave(point, CELLS[i]);
	}
	COLOR = sum.rgb;
	ALPHA = sum.a;
}
