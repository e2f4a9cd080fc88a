// The sphere unfolded into the square from -1 to 1, as Godot does it: +Z in the middle, -Z in the
// corners. An image of `side` texels has a border that continues it, so taps cross the folds.

const MAP_BORDER: f32 = 2.0;
const MOST_IMAGES = 16;

// An image's place in a texture is the uv of its centre, then the uv from there to its corner.
fn map_uv(place: vec4f, point: vec2f) -> vec2f {
    return place.xy + place.zw * point;
}

fn side_of(value: vec2f) -> vec2f {
    return select(vec2f(-1.0), vec2f(1.0), value >= vec2f(0.0));
}

// `direction` may have any length.
fn square_point(direction: vec3f) -> vec2f {
    let size = abs(direction);
    let point = direction.xy / max(size.x + size.y + size.z, 1e-30);
    return select(point, (1.0 - abs(point.yx)) * side_of(point), direction.z < 0.0);
}

// Past an edge, the square continues as that edge's mirror image.
fn wrapped_point(point: vec2f) -> vec2f {
    let outside = abs(point) > vec2f(1.0);
    let folded = select(point, 2.0 * side_of(point) - point, outside);
    return select(folded, -folded, outside.yx);
}

// The point on the octahedron |x| + |y| + |z| = 1, which is not of unit length.
fn octahedron_point(point: vec2f) -> vec3f {
    let z = 1.0 - abs(point.x) - abs(point.y);
    return vec3f(point + min(z, 0.0) * side_of(point), z);
}

fn square_direction(point: vec2f) -> vec3f {
    return normalize(octahedron_point(wrapped_point(point)));
}

// The solid angle of a small patch at `point`, as a share of the largest.
fn patch_weight(point: vec2f) -> f32 {
    let corner = octahedron_point(wrapped_point(point));
    let reversed_depth = inverseSqrt(3.0 * dot(corner, corner));
    return reversed_depth * reversed_depth * reversed_depth;
}

// `texel` counts from the border's corner, and its centre is at +0.5.
fn texel_point(texel: vec2f, side: f32) -> vec2f {
    return (texel - MAP_BORDER) * (2.0 / side) - 1.0;
}

// A tap in a texture that holds one image and nothing else.
fn tap_image(picture: texture_2d<f32>, linear: sampler, point: vec2f) -> vec4f {
    let reach = 0.5 - MAP_BORDER / f32(textureDimensions(picture).x);
    return textureSampleLevel(picture, linear, 0.5 + reach * point, 0.0);
}

// Some drivers truncate to half floats, which would darken each step of a chain.
fn nearest_half(value: vec4f) -> vec4f {
    let normal = bitcast<vec4f>((bitcast<vec4u>(value) + 0x1000u) & vec4u(0xFFFFE000u));
    return select(normal, round(value * 0x1p24f) * 0x1p-24f, abs(value) < vec4f(0x1p-14f));
}
