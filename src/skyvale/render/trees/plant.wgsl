// Planting the scene's own trees.
#import "render/trees/settle.wgsl"

var<storage, read> given: array<vec2u>; // Species and, from bit 16, rank; seed.
var traits_out: texture_storage_2d<rgba32uint, write>;

@compute @workgroup_size(64)
fn plant(@builtin(global_invocation_id) thread: vec3u) {
    let words = given[min(thread.y * TREES_A_ROW + thread.x, planting.count - 1u)];
    let place = textureLoad(places, thread.xy, 0);
    let rank = unpack2x16unorm(words.x).y;
    textureStore(traits_out, thread.xy, traits_of(place.xz, place.w, words.x & 255u, rank, hash(words.y + 1u)));
}
