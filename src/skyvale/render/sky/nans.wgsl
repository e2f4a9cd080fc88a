// Counts the texels in which a sky gave NaN, by the places of nans.py.
#import "render/sky/inputs.wgsl"

override NAN_PLACE: u32 = 0;

var<storage, read_write> nan_counts: array<atomic<u32>, 8>;

@hook fn count_nan(is_nan: bool) {
    if is_nan {
        atomicAdd(&nan_counts[NAN_PLACE], 1u);
    }
}
