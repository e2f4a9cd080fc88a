shader_type sky;

float width(float x) { return fwidth(x); }

void sky() {
	float last = 3.0 + floor(FRAGCOORD.x / 2.0);
	for (int i = 0; i < 2000; i++) {
		if (i == 1) continue;
		if (float(i) > last) break;
		COLOR.r += width(2.0 * FRAGCOORD.x);
		COLOR.g = float(i);
	}
	for (int i = 0; i < 2000 && float(i) < last; i++) COLOR.b += dFdx(FRAGCOORD.x);
}
