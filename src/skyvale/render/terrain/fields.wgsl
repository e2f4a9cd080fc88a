// For a biome whose layers or undergrowth follow its fields.
#import "render/terrain/layers.wgsl"

@hook fn field_of(xz: vec2f) -> Field {
    return field_at(xz, Fields(layers.field_size, layers.field_seed));
}
