// The wind's debug view: calm is dark blue, and a full gust pale yellow.
#import "render/frame/air.wgsl"
#import "render/frame/wind.wgsl"

@hook fn painted(color: vec3f, position: vec3f) -> vec3f {
    let strength = gust(winds.now, position.xz);
    let encoded = mix(vec3f(0.0, 0.02, 0.12), vec3f(1.0, 1.0, 0.9), smooth_ramp(0.0, 0.9, strength));
    return pow(encoded, vec3f(2.2));
}
