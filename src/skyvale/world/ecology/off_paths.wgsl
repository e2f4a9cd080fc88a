// Keeps what is scattered off a terrain's paths.
#import "world/ecology/scatter.wgsl"
#import "world/paths/index.wgsl"

@hook fn is_off_paths(xz: vec2f, room: f32) -> bool {
    return !is_in_the_way(xz, room);
}
