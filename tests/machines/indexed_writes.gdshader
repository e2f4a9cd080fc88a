shader_type sky;

struct Bag { vec3 items[3]; float rest; };

void doubled(inout vec3 v, int at) { v[at] *= 2.0; }

void sky() {
	int at = int(FRAGCOORD.x) % 3;
	vec3 v = vec3(1.0, 2.0, 3.0);
	v[at] = 5.0;
	v.zyx[at] += 10.0;
	doubled(v, at);

	mat3 m = mat3(1.0);
	m[at].zx = vec2(2.0, 3.0);
	m[at][at] += 4.0;

	Bag bags[2];
	bags[at % 2].items[at] = vec3(1.0);
	bags[at % 2].items[at][at] = 7.0;
	bags[at % 2].items[2 - at].y += 1.0;

	int row = int(FRAGCOORD.y) % 3;
	COLOR = row == 0 ? v : row == 1 ? m * vec3(1.0) : bags[at % 2].items[at];
}
