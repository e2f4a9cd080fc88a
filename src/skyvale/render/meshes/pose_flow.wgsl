// How far a posed vertex has moved, as motion.wgsl reads it.
#import "render/meshes/pose.wgsl"

var shifts_out: texture_storage_2d<rgba32uint, write>;

@hook fn store_shift(batch: Batch, index: u32, position: vec3f) {
    let shift = position - posed_vertex(batch, index, 1u).position;
    textureStore(shifts_out, texel_of(batch.vertex + index), vec4u(bitcast<vec3u>(shift), 0u));
}
