// The optical depth to space, by rise (across) and height (down).
shader_type sky;

#include "air_paths.gdshaderinc"

const int STEPS = 96;

void sky() {
	vec2 share = table_share(FRAGCOORD.xy, DEPTH_TEXELS);
	float height = AIR_HEIGHT * share.y * share.y;
	float rise = mix(horizon_rise(height), 1.0, share.x * share.x);
	float reach = travel_to(AIR_HEIGHT, 1.0, height, rise);
	vec4 depth = vec4(0.0);
	for (int i = 0; i < STEPS; i++) {
		float along = (float(i) + 0.5) / float(STEPS);
		Air air = air_at(height_along(height, rise, reach * along * along), 0.0);
		depth += vec4(air.extinction, air.mie.g / AEROSOL_ALBEDO) * (2.0 * along * reach / float(STEPS));
	}
	COLOR = depth.rgb;
	ALPHA = depth.a;
}
