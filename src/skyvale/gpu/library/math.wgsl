// Small shared maths.

const PI = 3.14159265;
const TAU = 6.28318531;
const FAR = 1e9; // The depth of the sky, in metres.
const HALF_MAX = 65504.0; // The largest value of an rgba16float texture.

fn luminance(color: vec3f) -> f32 {
    return dot(color, vec3f(0.2126, 0.7152, 0.0722));
}

fn square(x: f32) -> f32 {
    return x * x;
}

// 0 at `low` and 1 at `high`, clamped; `high` may be the smaller.
fn ramp(low: f32, high: f32, x: f32) -> f32 {
    return saturate((x - low) / (high - low));
}

// A mip level that blends two only near the change from one to the next. Elsewhere a tap reads one.
fn brilinear(mip: f32) -> f32 {
    return floor(mip) + ramp(0.35, 0.65, fract(mip));
}

fn smooth_ramp(low: f32, high: f32, x: f32) -> f32 {
    let t = ramp(low, high, x);
    return t * t * (3.0 - 2.0 * t);
}

// The size of an indirect dispatch of `groups` workgroups, in rows, as a side ends at 65,535.
fn groups_in_rows(groups: u32, across: u32) -> array<u32, 3> {
    return array(min(groups, across), (groups + across - 1u) / across, 1u);
}

// A unit vector as a point of [-1, 1]² (Cigolle et al. 2014), with +Y in the middle.
fn direction_to_octahedron(direction: vec3f) -> vec2f {
    let p = direction.xz / max(abs(direction.x) + abs(direction.y) + abs(direction.z), 1e-20);
    let folded = (1.0 - abs(p.yx)) * select(vec2f(-1.0), vec2f(1.0), p >= vec2f(0.0));
    return select(folded, p, direction.y >= 0.0);
}

fn octahedron_to_direction(p: vec2f) -> vec3f {
    let y = 1.0 - abs(p.x) - abs(p.y);
    let fold = max(-y, 0.0);
    let xz = p + select(vec2f(fold), vec2f(-fold), p >= vec2f(0.0));
    return normalize(vec3f(xz.x, y, xz.y));
}

// Point `index` of `count` spread evenly over the unit disc (Vogel 1979), turned by `angle`.
fn disc_point(index: u32, count: u32, angle: f32) -> vec2f {
    let turn = 2.39996323 * f32(index) + angle;
    return sqrt((f32(index) + 0.5) / f32(count)) * vec2f(cos(turn), sin(turn));
}
