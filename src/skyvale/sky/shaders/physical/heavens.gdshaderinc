// What lies beyond the air: the sun's disc, the moon and the stars.

#include "daylight.gdshaderinc"
#include "cloud_shape.gdshaderinc"
#include "noise.gdshaderinc"

// From world directions to the stars' axes: x to the March equinox, z to the north pole.
uniform mat3 star_axes = mat3(vec3(1.0, 0.0, 0.0), vec3(0.0, 0.69, 0.725), vec3(0.0, 0.725, -0.69));

// Off for an HDRI that gets its sun and moon from the lights.
uniform bool draws_discs = true;

const float LEAST_SUN_RADIUS = 0.0046; // Radians.
const float MOON_ALBEDO = 0.2; // Of the full moon, which is brighter than matte rock.
const float MOON_GLARE = 2500.0; // The disc follows a brightened moonlight, a twentieth of the way.
const float STAR_CELLS = 32.0; // From the middle of a cube's face to its edge.
const float FAINTEST_STAR = 4.8e-10; // Irradiance: beside the full moon, six times nature's.
const vec3 GALACTIC_POLE = vec3(-0.868, -0.198, 0.456);
const vec3 GALACTIC_CENTRE = vec3(-0.055, -0.873, -0.484);

// A disc smaller than a pixel is widened and keeps its energy.
vec3 sun_disc(vec3 direction) {
	float radius = max(max(0.5 * LIGHT0_SIZE, LEAST_SUN_RADIUS), PIXEL_ANGLE);
	float outward = distance(direction, LIGHT0_DIRECTION) / radius;
	float covered = clamp(0.5 + (1.0 - outward) * radius / PIXEL_ANGLE, 0.0, 1.0);
	float limb = 0.5 + 0.75 * sqrt(max(1.0 - outward * outward, 0.0)); // Its mean is 1.
	float spread = covered * limb / (radius * radius);
	if (AT_CUBEMAP_PASS) {
		// A few pixels of a bake sum to the energy of a bell, wherever it lies, but not of a disc.
		float width = max(0.5 * radius, 0.62 * PIXEL_ANGLE);
		float steps = outward * radius / width;
		float bell = steps < 4.0 ? 0.5 * exp(-0.5 * steps * steps) / (width * width) : 0.0;
		spread = mix(bell, spread, smoothstep(2.0, 4.0, radius / PIXEL_ANGLE));
	}
	return LIGHT0_COLOR * (LIGHT0_ENERGY * lift_of(LIGHT0_DIRECTION) * spread);
}

// A ball of dust in the sun, and in alpha how much of the pixel it covers.
vec4 moon_disc(vec3 direction) {
	float radius = max(0.5 * LIGHT1_SIZE, 1e-6);
	vec3 across = (direction - LIGHT1_DIRECTION) / radius;
	float pixels = radius / PIXEL_ANGLE;
	float covered = clamp((1.0 - length(across)) * pixels + min(0.5, pixels), 0.0, 1.0);
	float facing = sqrt(max(1.0 - dot(across, across), 0.05));
	vec3 normal = normalize(across - facing * LIGHT1_DIRECTION);
	float lit = max(dot(normal, LIGHT0_DIRECTION), 0.0);
	float seas = smoothstep(-0.1, 0.2, billows(0.17 * (star_axes * across)).y);
	float shade = 2.0 * lit / (lit + facing) * (1.15 - 0.5 * seas); // Lommel and Seeliger's law.
	float dusk = 1.0 - smoothstep(0.0, 0.03, LIGHT0_DIRECTION.y);
	float radiance = LIGHT0_ENERGY * MOON_ALBEDO + MOON_GLARE * LIGHT1_ENERGY;
	return vec4(LIGHT1_COLOR * (radiance * shade * covered * dusk), covered);
}

// At most one star in each cell of a cube, with three times as many for each magnitude fainter.
vec3 stars(vec3 direction) {
	vec3 toward = star_axes * direction;
	float largest = max(max(abs(toward.x), abs(toward.y)), abs(toward.z));
	vec3 face = step(largest, abs(toward));
	vec3 cell = mix(floor(toward * (STAR_CELLS / largest)), sign(toward) * STAR_CELLS, face);
	vec3 chance = random3(ivec3(cell));
	float rank = fract(dot(chance, vec3(61.0, 83.0, 47.0)));
	vec3 offset = normalize(cell + (1.0 - face) * (0.12 + 0.76 * chance)) - toward;
	float blur = 0.52 * PIXEL_ANGLE;
	float fitting = min(blur, 0.0013); // A star must stay in its cell.
	float spread = exp(-0.5 * dot(offset, offset) / (fitting * fitting)) / (TAU * blur * blur);
	vec3 color = mix(vec3(1.25, 0.95, 0.65), vec3(0.8, 1.0, 1.45), fract(211.0 * rank));
	// Most cells are dark away from the Milky Way, which also hides the cells' even spacing.
	float crowding = 0.7 - 0.5 * sqrt(abs(dot(toward, GALACTIC_POLE)));
	float irradiance = FAINTEST_STAR * max(pow((rank + 1e-4) / crowding, -0.9) - 0.6, 0.0);
	return color * (twilight_lift * irradiance * spread);
}

vec3 milky_way(vec3 direction) {
	vec3 toward = star_axes * direction;
	float latitude = dot(toward, GALACTIC_POLE);
	float central = exp(2.5 * (dot(toward, GALACTIC_CENTRE) - 1.0));
	float mottle = billows(1.1 * toward).y + 0.7 * billows(4.3 * toward.yzx).y;
	float rift = latitude + 0.09 * mottle;
	float dust = exp(-350.0 * rift * rift) * central;
	float band = exp(0.9 * mottle - latitude * latitude / (0.014 + 0.025 * central)) * (1.0 - 0.8 * dust);
	return vec3(1.1, 1.0, 0.9) * (twilight_lift * AIRGLOW.g * band * (0.5 + 1.4 * central));
}

// `shows` is the share that passes the clouds, whose glare drowns a star sooner than that.
vec3 beyond_air(vec3 direction, float shows) {
	vec3 light = stars(direction) * (shows * shows);
	if (LIGHT1_ENABLED) {
		vec4 moon = moon_disc(direction);
		light = (light + milky_way(direction)) * (1.0 - moon.a) + moon.rgb * float(draws_discs);
	}
	light += sun_disc(direction) * float(draws_discs);
	return shows * light * white_balance() * exp(-depth_to_space(eye_height(), direction.y).rgb);
}
