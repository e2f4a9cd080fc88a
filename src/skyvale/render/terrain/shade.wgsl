// Draws the mountains' shadow map: along each row, a running maximum of the sun rays that graze
// the ground. Rows are cut into runs, so that a wide GPU has enough threads.
#import "render/terrain/atlas.wgsl"
#import "render/terrain/shade_map.wgsl"

const RUN_TEXELS = 32u;

var<storage, read_write> run_peaks: array<vec2f>;
var new_shade: texture_storage_2d<r32uint, read_write>; // Between the kernels, the ground's heights.

// A peak is its distance along the row and its height. This is its shadow's height at `along`.
fn cast_by(peak: vec2f, along: f32) -> f32 {
    return peak.y - (along - peak.x) * shade_map.fall;
}

fn higher_peak(a: vec2f, b: vec2f) -> vec2f {
    return select(a, b, b.y >= cast_by(a, b.x));
}

@compute @workgroup_size(64)
fn find_peaks(@builtin(global_invocation_id) id: vec3u) {
    let row = id.x;
    var peak = vec2f(0.0, -1e9);
    for (var column = id.y * RUN_TEXELS; column < (id.y + 1u) * RUN_TEXELS; column++) {
        let offset = shade_offset(vec2f(vec2u(column, row)));
        let xz = shade_map.centre + offset.x * shade_map.away + offset.y * vec2f(-shade_map.away.y, shade_map.away.x);
        let height = select(ground.lowest, atlas_height(atlas_place(xz).at), is_over_land(xz));
        textureStore(new_shade, vec2u(row, column), vec4u(bitcast<u32>(height)));
        peak = higher_peak(peak, vec2f(offset.x, height));
    }
    run_peaks[id.y * shade_map.side + row] = peak;
}

@compute @workgroup_size(64)
fn cast_shade(@builtin(global_invocation_id) id: vec3u) {
    let row = id.x;
    var peak = vec2f(0.0, -1e9);
    for (var run = 0u; run < id.y; run++) {
        peak = higher_peak(peak, run_peaks[run * shade_map.side + row]);
    }
    var before = shade_offset(vec2f(vec2u(id.y * RUN_TEXELS, row)) - vec2f(1.0 - f32(id.y == 0u) * 0.6, 0.0)).x;
    let here = shade_offset(vec2f(f32(row) - 0.25, f32(row) + 0.25));
    for (var column = id.y * RUN_TEXELS; column < (id.y + 1u) * RUN_TEXELS; column++) {
        let along = shade_offset(vec2f(f32(column), 0.0)).x;
        let height = bitcast<f32>(textureLoad(new_shade, vec2u(row, column)).x);
        let texel = max(along - before, 2.0 * (here.y - here.x));
        let edge = max(cast_by(peak, along), height - 3.0 * texel);
        // The edge is lowered by what a texel can miss, or lit ground would shade itself.
        let doubt = 0.15 * texel + shade_map.relief / 4096.0;
        let penumbra = doubt + shade_map.blur * clamp(along - peak.x, 0.0, 2e4);
        let shade = vec2f(edge - 1.5 * doubt - shade_map.lowest, penumbra) / shade_map.relief;
        textureStore(new_shade, vec2u(row, column), vec4u(pack2x16float(clamp(shade, vec2f(-6e4), vec2f(6e4)))));
        peak = higher_peak(peak, vec2f(along, height));
        before = along;
    }
}
