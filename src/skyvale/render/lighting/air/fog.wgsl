// Godot's fog on geometry.
#import "render/frame/air.wgsl"
#import "render/frame/shade.wgsl"
#import "render/frame/view.wgsl"

struct Fog {
    color: vec3f,
    density: f32,
    by_depth: u32,
    depth_begin: f32,
    depth_end: f32,
    depth_curve: f32,
    height: f32,
    height_density: f32,
    aerial_perspective: f32,
    sun_scatter: f32,
}
var<uniform> fog_settings: Fog;

@hook fn through_fog(color: vec3f, position: vec3f) -> vec3f {
    let fog = fog_settings;
    let reach = length(line_of_sight(position));
    let direction = line_of_sight(position) / reach;
    let ramped = smooth_ramp(fog.depth_begin, max(fog.depth_end, fog.depth_begin + 1e-3), reach);
    let by_depth = pow(max(ramped, 1e-9), fog.depth_curve) * fog.density;
    let by_reach = select(1.0 - exp(-reach * fog.density), by_depth, fog.by_depth != 0u);
    let by_height = 1.0 - exp(min(0.0, (position.y - fog.height) * fog.height_density));
    var glow = mix(fog.color, sky_haze_color(direction), fog.aerial_perspective);
    for (var index = 0u; index < 4u; index++) {
        let towards = saturate(dot(direction, lights.each[index].direction));
        glow += fog.sun_scatter * PI * light_color(index) * not_set(index) * square(square(square(towards)));
    }
    return mix(color, glow, saturate(max(by_reach, by_height)));
}
