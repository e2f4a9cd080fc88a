// Choosing an exposure from one small copy of the frame. Every statistic is a smooth mean, so a
// slow pan changes the exposure slowly, and is summed in a fixed order, so runs agree to the bit.

#import "render/post/metered.wgsl"
#import "render/post/tone.wgsl"

var thumbnail: texture_2d<f32>;
var<storage, read_write> reading_out: Reading;

const THREADS = 256u;
var<workgroup> partial_sums: array<vec2f, THREADS>;

const DAY_SHOWN = 0.195;  // The display light of a day's typical pixel.
const HIGHLIGHTS_SHOWN = 0.84;  // The most for broad highlights, which leaves room for their peaks.
const HIGHLIGHT_RANGE = 24.0;  // Light beyond this many times the typical, the sun's, may clip.
const NIGHT_STOPS = 3.3;  // How much darker than day the darkest scene is shown.
const GLARE_STOPS = 0.5;  // How much brighter the brightest is.

// The weighted power mean of luminance, cut off at `ceiling` and as a share of it.
fn power_mean(thread: u32, power: f32, ceiling: f32) -> f32 {
    let size = textureDimensions(thumbnail);
    var sum = vec2f(0.0);
    for (var y = thread / 16u; y < size.y; y += 16u) {
        for (var x = thread % 16u; x < size.x; x += 16u) {
            let texel = textureLoad(thumbnail, vec2u(x, y), 0);
            let cover = select(1.0, texel.a, TRANSPARENT);
            let light = luminance(texel.rgb) / max(cover, 1e-4);
            // What enters the frame fades in, and pure black is a backdrop, not a subject.
            let uv = (vec2f(vec2u(x, y)) + 0.5) / vec2f(size);
            let inside = sqrt(uv * (1.0 - uv));
            let weight = inside.x * inside.y * cover * saturate(light * 1e7);
            sum += weight * vec2f(pow(clamp(light / ceiling, 1e-20, 1.0), power), 1.0);
        }
    }
    workgroupBarrier();
    partial_sums[thread] = sum;
    workgroupBarrier();
    if thread < 16u {
        for (var k = thread + 16u; k < THREADS; k += 16u) {
            partial_sums[thread] += partial_sums[k];
        }
    }
    workgroupBarrier();
    // A frame with nothing to read, stars on black perhaps, counts as day.
    var total = 1e-6 * vec2f(pow(min(DAY_LIGHT / ceiling, 1.0), power), 1.0);
    for (var k = 0u; k < 16u; k++) {
        total += partial_sums[k];
    }
    return pow(total.x / total.y, 1.0 / power);
}

// The grey that the tone mapper shows as `shown`, by bisection.
fn light_shown_as(shown: f32) -> f32 {
    var stops = -4.0;
    for (var stride = 8.0; stride > 1e-3; stride *= 0.5) {
        stops += select(-stride, stride, tone_mapped(vec3f(exp2(stops))).g < shown);
    }
    return exp2(stops);
}

@default fn within_night(gain: f32) -> f32 {
    return gain;
}

@default fn beside_lamps(gain: f32, thread: u32, under_day: f32) -> f32 {
    return gain;
}

@compute @workgroup_size(256)
fn meter(@builtin(local_invocation_index) thread: u32) {
    // A first mean finds the sun's threshold; the second is not swayed by the sun.
    let ceiling = HIGHLIGHT_RANGE * HALF_MAX * power_mean(thread, 0.125, HALF_MAX);
    let typical = ceiling * power_mean(thread, 0.25, ceiling);
    let highlights = ceiling * power_mean(thread, 4.0, ceiling);

    // The eye adapts only in part: dusk stays darker than noon, and snow brighter than grass.
    let under_day = log2(DAY_LIGHT / typical);
    let limit = select(GLARE_STOPS, NIGHT_STOPS, under_day > 0.0);
    let shown = DAY_SHOWN * exp2(-limit * tanh(clamp(0.45 * under_day / limit, -8.0, 8.0)));
    let for_typical = light_shown_as(shown) / typical;
    let for_highlights = light_shown_as(HIGHLIGHTS_SHOWN) / highlights;
    let excess = for_typical / for_highlights;
    let gain = within_night(for_typical * pow(1.0 + pow(excess, 4.0), -0.25)); // A smooth minimum.
    let dimmed = beside_lamps(gain, thread, under_day);
    if thread == 0u {
        reading_out.gain = dimmed;
        reading_out.night = smoothstep(4.0, 8.0, under_day);
    }
}
