// Every part of every plant is drawn as strokes: tapering lines on the screen, with round ends.
//
// A pixel's id holds all that shading needs. Its instance is the plant's name and the tissue, and
// its part is a `Touch`.

const NEAREST_STROKE = 0.02; // Metres. One with an end nearer than this is not drawn.

struct Stroke {
    start: vec2f, // Pixels from the view's axis, so that it holds for any jitter.
    end: vec2f,
    depths: vec2f,
    // At each end, bytes for the normal on the octahedron and the place along the plant. The top
    // bytes are the thread's place in its team, and the size of that.
    looks: vec2u,
    radii: u32, // Two half floats, in pixels.
    instance: u32,
}

struct Touch {
    normal: vec2f, // On the octahedron, from 0 to 1.
    along: f32, // From 0 at the plant's root to 1 at its tip.
    across: f32, // From 0 to 1; for a part of a head, from its foot to its end.
    coverage: f32, // The share of the sample that the part really covers.
}

// Of coverage, this power is met by blending with what is behind, and the rest by the sward's mean.
const BLENDED_COVERAGE = 0.65;
const TOUCH_STEPS = vec4f(127.0, 127.0, 63.0, 15.0);

fn pack_touch(touch: Touch) -> u32 {
    let steps = floor(saturate(vec4f(touch.normal, touch.along, touch.across)) * TOUCH_STEPS + 0.5);
    let low = i32(dot(steps, vec4f(1.0, 128.0, 16384.0, 1048576.0)));
    return u32(low | (i32(touch.coverage * 31.0 + 0.5) << 24u));
}

fn unpack_touch(part: u32) -> Touch {
    let steps = vec4i((vec4u(part) >> vec4u(0u, 7u, 14u, 20u)) & vec4u(TOUCH_STEPS));
    let values = vec4f(steps) / TOUCH_STEPS;
    return Touch(values.xy, values.z, values.w, f32(part >> 24u) / 31.0);
}
