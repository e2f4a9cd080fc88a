// Three numbers from 0 to 1 for a lattice point (Jarzynski and Olano 2020, "pcg3d").
vec3 random3(ivec3 point) {
	uvec3 v = uvec3(point) * 1664525u + 1013904223u;
	v.x += v.y * v.z;
	v.y += v.z * v.x;
	v.z += v.x * v.y;
	v ^= v >> 16u;
	v.x += v.y * v.z;
	v.y += v.z * v.x;
	v.z += v.x * v.y;
	return vec3(ivec3(v >> 8u)) / 16777216.0;
}
