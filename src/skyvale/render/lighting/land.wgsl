// All of the land together, as it lights a thing from below.
#import "render/frame/shade.wgsl"

struct LandLight { albedo: vec3f }

var<uniform> land_light: LandLight;

@hook fn land_albedo() -> vec3f {
    return land_light.albedo;
}
