// The rings that raindrops raise on water.
#import "gpu/library/math.wgsl"
#import "gpu/library/noise.wgsl"
#import "render/frame/shelter.wgsl"
#import "render/frame/weather.wgsl"

const RING_CELL = 0.32; // Metres. Each cell of each layer holds one ring at a time.
const RING_LAYERS = 4u;
const RING_WAVELENGTH = 0.035;
const RING_SECONDS = 0.65;
const RING_LIVES = 512u; // After which the clock starts again.
const RING_SLOPE = 0.3;

struct Raindrops {
    clock: f32, // In lives.
    share: f32, // Of the cells, that a drop has hit.
}
var<uniform> raindrops: Raindrops;

@hook fn rain_rings(position: vec3f, metres: f32) -> vec3f {
    let share = raindrops.share * open_above(position);
    var slope = vec2f(0.0);
    for (var layer = 0u; layer < RING_LAYERS; layer++) {
        let at = position.xz / RING_CELL + f32(layer) * vec2f(0.37, 0.61);
        let cell = hash_cell(vec2i(floor(at)), layer);
        let lives = raindrops.clock + to_unit(cell);
        let drop = unpack4x8unorm(hash(cell + u32(lives) % RING_LIVES));
        let offset = RING_CELL * (fract(at) - 0.35 - 0.3 * drop.xy);
        let age = fract(lives);
        let outside = (length(offset) - mix(0.15, 0.27, drop.z) * RING_CELL * sqrt(age)) / RING_WAVELENGTH;
        let height = square(1.0 - age) * square(saturate(1.0 - square(outside / 0.8))) * f32(drop.w < share);
        slope += offset / max(length(offset), 1e-4) * (height * sin(TAU * outside));
    }
    let shown = smooth_ramp(1.2, 0.3, metres / RING_WAVELENGTH);
    return vec3f(2.0 * RING_SLOPE * shown * slope, 0.06 * square(RING_SLOPE) * share * (1.0 - 0.9 * shown));
}
