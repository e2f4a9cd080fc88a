// Reading the mirror: the view from under one level of water.
#import "render/frame/view.wgsl"
#import "render/water/reflections.wgsl"

struct Mirror {
    level: f32,
    strength: f32, // It fades out where too little water needs it.
    sea_level: f32, // The sea counts as lying here, wherever its waves are.
}
var<uniform> mirror: Mirror;
var<uniform> mirror_view: View;
var mirror_color: texture_2d<f32>;
var mirror_depth: texture_2d<f32>;
var linear_clamp: sampler;

// Where the mirror shows a point, from 0 to 1 across its picture.
fn to_mirror(position: vec3f) -> vec2f {
    return pixel_in(mirror_view, position - mirror_view.position, 1e-3) / mirror_view.size;
}

fn on_mirror(position: vec3f) -> vec3f {
    return vec3f(position.x, mirror.level, position.z);
}

@hook fn mirror_share(position: vec3f, is_sea: bool, cover: f32) -> f32 {
    // Swash runs over sand that stands above the mirror, and would mirror that.
    let lift = position.y - mirror.level;
    let open = select(1.0, ramp(0.0, 0.2, cover - lift - 0.7 * max(lift, 0.0)), is_sea);
    return open * mirror.strength * ramp(0.5, 0.2, abs(select(position.y, mirror.sea_level, is_sea) - mirror.level));
}

@hook fn mirror_reach(position: vec3f) -> f32 {
    let texel = vec2u(saturate(to_mirror(on_mirror(position))) * (mirror_view.size - 1.0));
    let beyond = textureLoad(mirror_depth, texel, 0).x / max(view_depth(on_mirror(position)), 1e-3) - 1.0;
    return clamp(beyond, 0.02, 50.0) * distance(position, view.position);
}

@hook fn in_mirror(position: vec3f, reach: f32, R: vec3f) -> vec4f {
    let uv = to_mirror(on_mirror(position) + reach * R);
    return ramp(0.56, 0.5, abs(uv.y - 0.5)) * vec4f(textureSampleLevel(mirror_color, linear_clamp, uv, 0.0).rgb, 1.0);
}
