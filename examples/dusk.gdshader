// A dusk with drifting clouds. Open it with: skyvale view dusk.gdshader
shader_type sky;
render_mode use_half_res_pass;

group_uniforms air;
uniform vec3 zenith_color : source_color = vec3(0.16, 0.27, 0.52);
uniform vec3 horizon_color : source_color = vec3(0.96, 0.68, 0.52);
uniform float glow : hint_range(0.0, 2.0) = 0.6;

group_uniforms clouds;
uniform float cover : hint_range(0.0, 1.0, 0.01) = 0.45;
uniform int detail : hint_range(1, 6) = 5;
uniform vec2 drift = vec2(0.03, 0.01);
uniform vec3 lit_color : source_color = vec3(1.0, 0.78, 0.62);
uniform vec3 shade_color : source_color = vec3(0.42, 0.38, 0.5);

float lattice(ivec2 cell) {
	uint bits = uint(cell.x) * 2654435761u + uint(cell.y) * 2246822519u;
	bits = (bits ^ (bits >> 15u)) * 3266489917u;
	return float(bits >> 8u) / 16777216.0;
}

float billows(vec2 place) {
	float sum = 0.0;
	float weight = 0.5;
	for (int octave = 0; octave < detail; octave++) {
		ivec2 cell = ivec2(floor(place));
		vec2 share = smoothstep(0.0, 1.0, fract(place));
		float near = mix(lattice(cell), lattice(cell + ivec2(1, 0)), share.x);
		float far = mix(lattice(cell + ivec2(0, 1)), lattice(cell + ivec2(1, 1)), share.x);
		sum += weight * mix(near, far, share.y);
		place = mat2(vec2(1.7, 1.2), vec2(-1.2, 1.7)) * place;
		weight *= 0.5;
	}
	return sum + weight;
}

void sky() {
	float height = max(EYEDIR.y, 0.0);
	float sunward = max(dot(EYEDIR, LIGHT0_DIRECTION), 0.0);
	vec3 sunlight = LIGHT0_COLOR * LIGHT0_ENERGY;
	if (AT_HALF_RES_PASS) {
		float thickness = billows(2.0 * EYEDIR.xz / (height + 0.15) + drift * TIME) + cover - 1.0;
		vec3 lit = lit_color * (0.8 + glow * pow(sunward, 8.0));
		COLOR = mix(lit, shade_color, smoothstep(0.0, 0.3, thickness));
		ALPHA = smoothstep(0.0, 0.15, thickness) * smoothstep(0.0, 0.12, height);
	} else {
		vec3 air = mix(zenith_color, horizon_color, exp(-5.0 * height));
		air += sunlight * glow * vec3(1.0, 0.6, 0.3) * (0.2 * pow(sunward, 6.0) + pow(sunward, 150.0));
		air += sunlight * 8.0 * smoothstep(0.9998, 0.9999, sunward);
		COLOR = mix(air, HALF_RES_COLOR.rgb, HALF_RES_COLOR.a);
		COLOR *= mix(1.0, 0.12, smoothstep(0.0, 0.06, -EYEDIR.y));
	}
}
