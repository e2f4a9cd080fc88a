// A pyramid of the greatest heights: tier n has one texel for 2^n × 2^n cells of the atlas.
// Tiers 1 and up lie side by side in one texture, whose sides are rounded up to the top tier's.
#import "render/terrain/atlas.wgsl"

const TOP_TIER = 8u;

fn ceiling_texel(block: vec2i, tier: u32) -> vec2i {
    let width = i32(ceil(round(1.0 / ground.texel.x) / f32(1u << TOP_TIER))) << TOP_TIER;
    return block + vec2i(width - (width >> (tier - 1u)), 0);
}
