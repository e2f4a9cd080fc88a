// Drops and flakes. Each has a place in a box that repeats through the world and drifts with the
// air, and the copy nearest the eye is drawn. Larger boxes hold fewer and larger ones, for farther off.
#import "render/frame/air.wgsl"
#import "render/frame/lamps.wgsl"
#import "render/frame/shelter.wgsl"
#import "render/frame/wind.wgsl"
#import "render/weather/streaks.wgsl"

const BOXES = 5u;
const IN_A_BOX = 65536u;
const FALL_PERIOD = 256.0; // Seconds in which each falls through its box a whole number of times.
const MEAN_GUST = 0.46;

struct Falling {
    boxes: array<vec4f, BOXES>, // Where each has drifted to, in its own widths; and its width.
    drift: vec2f, // m/s in a mean gust.
    gusting: f32, // How much faster it drifts, in m/s, for each unit of `gust`.
    surge: f32, // The metres by which that puts it ahead.
    radii: vec2f, // The least and the greatest, in metres.
    speeds: vec2f, // Of their fall.
    clock: f32, // The share of FALL_PERIOD.
    share: f32, // Of IN_A_BOX, that there are.
    swirl: f32, // m/s.
    growth: f32, // Of the radii from one box to the next.
    seconds: f32, // Of the exposure.
    opacity: f32,
    brightness: f32, // The share of the sky's light that one shows.
    forwards: f32, // The mean cosine of what one scatters.
    seed: u32,
}
var<uniform> falling: Falling;

// The integral of a gust's push over time is that gust a quarter of a wavelength upwind.
fn surge_at(xz: vec2f) -> vec3f {
    let ahead = winds.now.direction * (falling.surge * (gust_behind(winds.now, xz, 0.25) - MEAN_GUST));
    return vec3f(ahead.x, 0.0, ahead.y);
}

fn four_units(bits: u32) -> vec4f {
    return vec4f(to_unit(hash(bits)), to_unit(hash(bits + 1u)), to_unit(hash(bits + 2u)), to_unit(hash(bits + 3u)));
}

struct Motion { offset: vec3f, velocity: vec3f }

// Neighbours turn together in eddies some metres wide, and each flutters by itself.
fn swirl_at(position: vec3f, own: vec4f) -> Motion {
    let eddies = TAU * (position.yzx * vec3f(0.13, 0.11, 0.17) + position.zxy * vec3f(0.07, 0.19, 0.05) + fract(vec3f(59.0, 71.0, 47.0) * falling.clock));
    let laps = round(FALL_PERIOD * (0.5 + own.w * vec3f(0.9, 0.5, 0.7)));
    let flutter = TAU * (own.xyz + fract(laps * falling.clock));
    let rates = TAU / FALL_PERIOD * laps;
    let reach = falling.swirl * vec3f(1.0, 0.5, 1.0);
    let offset = 0.25 * sin(eddies) + 0.5 * sin(flutter) / rates;
    return Motion(reach * offset, reach * (0.4 * cos(eddies) + 0.5 * cos(flutter)));
}

// A drop is a fisheye lens, which shows mostly sky. A flake is white.
fn falling_light(position: vec3f) -> vec3f {
    let V = normalize(view.position - position);
    let around = surroundings(position);
    let sunlit = cascade_shadow_in_air(position) * terrain_shadow(position) * cloud_shadow_at(position) * past_ground(0u, position);
    let lobe = 0.3 + 0.7 * scattering_lobe(-dot(V, lights.each[0].direction), falling.forwards);
    let sky = falling.brightness * max(around.sky_above, sky_in_weather(sky_haze_color(-V), position, -V, 0.3)) + 0.3 * around.land;
    return sky + 0.3 * lobe * sunlit * light_color(0u) + lamplight_in_air(position, V, falling.forwards);
}

@compute @workgroup_size(64)
fn list_falling(@builtin(global_invocation_id) id: vec3u) {
    let box = falling.boxes[id.y];
    let bits = hash(id.x + IN_A_BOX * (id.y + BOXES * falling.seed));
    let own = four_units(bits);
    let size = own.w * own.w * own.w; // Most are small.
    let laps = max(round(mix(falling.speeds.x, falling.speeds.y, own.w) * FALL_PERIOD / box.w), 1.0);
    let in_box = own.xyz + box.xyz - vec3f(0.0, fract(laps * falling.clock), 0.0);
    let middle = view.eye - surge_at(view.eye.xz);
    let from_middle = fract(in_box - middle / box.w + 0.5) - 0.5;
    let carried = middle + box.w * from_middle;

    // Each fades in and out: as the rate passes its own number, and at its box's inner and outer limit.
    let inner = select(0.12, 0.06, id.y == 0u);
    let away = length(from_middle);
    let presence = saturate(20.0 * (falling.share * f32(IN_A_BOX) / f32(id.x + 1u) - 1.0)) * ramp(0.5, 0.38, away) * ramp(inner, 1.8 * inner, away);
    if presence <= 0.0 {
        return;
    }
    let swirl = swirl_at(carried, four_units(bits + 4u));
    let position = carried + surge_at(carried.xz) + swirl.offset;
    if !sphere_in_view(position, 1.0) {
        return;
    }
    let drift = falling.drift + winds.now.direction * falling.gusting * (gust(winds.now, position.xz) - MEAN_GUST);
    let half = 0.5 * falling.seconds * (vec3f(drift.x, -laps * box.w / FALL_PERIOD, drift.y) + swirl.velocity);
    let radius = mix(falling.radii.x, falling.radii.y, size) * pow(falling.growth, f32(id.y));
    var streak = streak_between(position - half, position + half, radius);

    // Its disc is spread over the streak's area.
    let disc = PI * square(streak.radius);
    let length = distance(streak.start.xy, streak.end.xy);
    streak.radius = clamp(1.6 * streak.radius, THINNEST_STREAK, WIDEST_STREAK);
    streak.taper = ramp(2.0, 6.0, length / streak.radius);
    let area = streak.radius * (16.0 / 15.0 * length + PI / 3.0 * streak.radius);
    let below = abs(half.y) + streak.radius / pixels_per_metre(position) + 0.03;
    let open = open_above(position - vec3f(0.0, below, 0.0)); // So that no part pierces a roof.
    let depth = min(falling.opacity * disc / area, 2.5) * presence * open * ramp(0.15, 0.5, distance(position, view.eye));
    streak.added = depth * vec4f(max(through_weather(falling_light(position), position), vec3f(0.0)) / streak_unit(), 1.0);
    list_streak(streak);
}
