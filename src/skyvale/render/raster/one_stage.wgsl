// Depths and ids in one stage, with the wide words of solids.wgsl.
#import "render/raster/rasterize.wgsl"

var<storage, read_write> raster_wide_depths: array<atomic<u64>>;
var<storage, read_write> raster_wide_ids: array<atomic<u64>>;

@hook fn raster_store(texel: u32, key: u32, id: vec2u) {
    if key >= atomicLoad(&raster_depths[2u * texel + 1u]) {
        let high = u64(key) << 32u;
        atomicMax(&raster_wide_depths[texel], high | u64(id.y));
        atomicMax(&raster_wide_ids[texel], high | u64(id.x));
    }
}
