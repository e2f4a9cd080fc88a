// What all kinds of land use to make a coarse grid finer.
#import "world/grid.wgsl"

struct Scale {
    metres: f32,
    strength: f32,
}

var<uniform> scale: Scale;
var<uniform> source_grid: Grid;  // The coarser one.

fn smooth_min(a: f32, b: f32, width: f32) -> f32 {
    let overlap = max(width - abs(a - b), 0.0);
    return min(a, b) - overlap * overlap / (4.0 * width);
}

fn catmull_rom(t: f32) -> vec4f {
    return 0.5 * vec4f(
        t * (t * (2.0 - t) - 1.0),
        t * t * (3.0 * t - 5.0) + 2.0,
        t * (t * (4.0 - 3.0 * t) + 1.0),
        t * t * (t - 1.0),
    );
}

// Ribs and furrows `metres` apart along `across`: phasor noise (Tricard et al. 2019) with a
// triangular profile. Gives their height, from -0.5 to 0.5, and how distinct they are, up to 1.
fn ribs_at(xz: vec2f, across: vec2f, metres: f32) -> vec2f {
    let p = xz / metres;
    var phasor = vec2f(0.0);
    var total = 1e-6;
    for (var i = 0; i < 9; i++) {
        let cell = vec2i(floor(p)) + vec2i(i % 3, i / 3) - 1;
        let random = lattice_random(cell, grid.seed + u32(metres));
        let offset = p - vec2f(cell) - 0.15 - 0.7 * random.xy;
        let reach = max(1.0 - dot(offset, offset) / 1.3, 0.0);
        let phase = 6.2831853 * (dot(offset, across) * (0.7 + 0.6 * random.w) + random.z);
        phasor += reach * reach * vec2f(cos(phase), sin(phase));
        total += reach * reach;
    }
    let wave = 0.5 - abs(atan2(phasor.y, phasor.x + 1e-7)) / 3.1415927;
    let sure = saturate(1.6 * length(phasor) / total);
    return vec2f(wave, sure);
}
