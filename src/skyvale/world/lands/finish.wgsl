// The last touches, and the maps that a terrain takes.
#import "world/drainage.wgsl"
#import "world/lands/rock.wgsl"

const NEEDLE = 0.2;  // Cells, by which a sample may stand above its third highest neighbour.

var<storage, read_write> fours: array<vec4f>;  // Heights.
var<storage, read_write> screes: array<u32>;  // These two have a byte a sample.
var<storage, read_write> sands: array<u32>;

// Bumps `scale.strength` metres high on soil, rills on bare slopes, and rubble where it can lie.
@compute @workgroup_size(8, 8)
fn weather(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    let xz = place_of(at);
    var here = sheet_at(at);
    let slope = length(gradient_of(at, 2));
    let open = 1.0 - saturate(here.y + here.z);
    let patches = land_noise(xz, 260.0, 60u);
    let bumps = land_noise(xz, 70.0, 61u) * shows(70.0) + 0.3 * land_noise(xz, 23.0, 62u) * shows(23.0) * smoothstep(-0.1, 0.5, patches);
    // They are lowest on level ground, where they would pond water.
    here.x += open * scale.strength * bumps * mix(0.15, 1.6, smoothstep(0.0, 0.3, slope)) * saturate(0.7 + 1.2 * patches);
    let rotten = smoothstep(-0.4, 0.5, patches) * smoothstep(0.45, 0.7, slope);
    here.x += open * rotten * rock.gullies * gullies_at(at, scale.metres);
    let resting = smoothstep(0.25, 0.5, slope + 0.1 * patches) * smooth_ramp(1.1, 0.8, slope);
    here.y = max(here.y, rock.rubble * resting * (1.0 - here.z));
    textureStore(new_sheet, at, here);
}

// A needle of one or two samples falls, and a hole of that size fills. Sand has none.
@compute @workgroup_size(8, 8)
fn level_needles(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    var here = sheet_at(at);
    var highest = vec3f(-FAR);  // Of the eight neighbours, in order.
    var lowest = vec2f(FAR);
    for (var i = 0; i < 8; i++) {
        let height = height_of(at + neighbour(i));
        highest = max(highest, min(vec3f(height), vec3f(FAR, highest.xy)));
        lowest = min(lowest, max(vec2f(height), vec2f(-FAR, lowest.x)));
    }
    here.x = mix(clamp(here.x, lowest.y, highest.z + NEEDLE * grid.cell), here.x, here.z);
    textureStore(new_sheet, at, here);
}

// A thread takes four samples of a row.
@compute @workgroup_size(8, 8)
fn take_maps(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy) * vec2i(4, 1);
    let step = vec2i(1, 0);
    let four = transpose(mat4x4f(sheet_at(at), sheet_at(at + step), sheet_at(at + 2 * step), sheet_at(at + 3 * step)));
    let word = index_of(at) >> 2u;
    fours[word] = four[0];
    screes[word] = pack4x8unorm(four[1]);
    sands[word] = pack4x8unorm(four[2]);
}
