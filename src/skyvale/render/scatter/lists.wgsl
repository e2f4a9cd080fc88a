// The work that culling leaves. Lists are dispatched in rows, as a side ends at 65,535 groups.
#import "render/scatter/types.wgsl"

const GROUPS_ACROSS = 16u;

// The indirect arguments and the length of each list.
struct Lengths { chunks: vec4u, impostors: vec4u }
var<uniform> lengths: Lengths;

fn group_number(group: vec3u) -> u32 {
    return group.y * GROUPS_ACROSS + group.x;
}
