// Tiling textures that give the ground its detail. They do not depend on the terrain.
// A relief tile holds the slope along u and v, how far a texel stands proud, and its tone.
#import "gpu/library/relief_noise.wgsl"

var new_tile: texture_storage_2d<rgba8unorm, write>;
var<storage, read_write> sculpture: array<vec2f>;  // Height, in tile widths, and tone.

fn tile_uv(id: vec3u) -> vec2f {
    return (vec2f(id.xy) + 0.5) / vec2f(textureDimensions(new_tile));
}

// `cells` are powers of two.
fn tile_noise(uv: vec2f, cells: vec2i, seed: u32) -> f32 {
    return wrapped_gradient_noise(uv * vec2f(cells) + 0.37 * f32(seed), cells - 1, seed);
}

fn tile_clouds(uv: vec2f, cells: vec2i, octaves: u32, gain: f32, seed: u32) -> f32 {
    var total = 0.0;
    var weight = 1.0;
    for (var octave = 0u; octave < octaves; octave++) {
        total += weight * tile_noise(uv, cells << vec2u(octave), seed + octave);
        weight *= gain;
    }
    return total;
}

// The highest of scattered blocks with tilted tops and steep sides: its height, and its tone.
fn tile_blocks(uv: vec2f, cells: vec2i, flank: f32, seed: u32) -> vec2f {
    let p = uv * vec2f(cells);
    var top = vec2f(-2.0, 0.0);
    for (var i = 0; i < 9; i++) {
        let cell = vec2i(floor(p)) + vec2i(i % 3, i / 3) - 1;
        let place = lattice_random((cell + cells) % cells, seed);
        let form = lattice_random((cell + cells) % cells, seed + 1u) - 0.5;
        let offset = p - vec2f(cell) - place.xy;
        let a = abs(offset.x + 0.9 * form.x * offset.y);
        let b = abs(offset.y + 1.5 * form.y * offset.x);
        let out = max(max(a, b), 0.8 * (a + b));
        let face = 0.6 * place.z + 0.7 * dot(form.zw, offset) - 0.15 * out;
        let height = face - flank * max(out - 0.25 - 0.3 * place.w, 0.0);
        top = select(top, vec2f(height, form.x + form.w), height > top.x);
    }
    return top;
}

// A rock wall, with v up: pillars between joints, broken by ledges, and streaked by water.
@compute @workgroup_size(8, 8)
fn sculpt_rock(@builtin(global_invocation_id) id: vec3u) {
    let uv = tile_uv(id);
    let bent = uv + 0.004 * vec2f(tile_clouds(uv, vec2i(8), 5u, 0.55, 1u), tile_clouds(uv, vec2i(8), 5u, 0.55, 9u));
    var cells = array(vec2i(9, 4), vec2i(21, 9), vec2i(23, 31), vec2i(67, 33), vec2i(89, 113), vec2i(211, 157));
    var rock = vec2f(0.0);
    for (var i = 0u; i < 6u; i++) {
        let blocks = tile_blocks(bent, cells[i], 2.8, 20u + 2u * i);
        let share = clamp(0.75 - 0.09 * f32(i) + 0.8 * tile_noise(uv, vec2i(8) << vec2u(i / 3u), 40u + i), 0.1, 1.0);
        rock += share * blocks * vec2f(0.8 / f32(max(cells[i].x, cells[i].y)), 0.15);
    }
    let beds = tile_noise(bent, vec2i(2, 32), 47u) + 0.5 * tile_noise(bent, vec2i(4, 128), 48u);
    let bedded = saturate(0.6 + tile_noise(uv, vec2i(4), 49u));
    rock += bedded * vec2f(0.002, 0.08) * (smoothstep(-0.25, 0.25, beds) * 2.0 - 1.0);
    let streaks = tile_clouds(bent, vec2i(64, 4), 3u, 0.7, 50u) + tile_noise(uv, vec2i(8, 4), 55u);
    rock.y += 0.07 * tile_clouds(uv, vec2i(32), 4u, 0.85, 60u) - 0.3 * smoothstep(0.2, 1.3, streaks) + 0.04;
    // Open joints and partings show as dark lines.
    let joints = abs(vec2f(tile_clouds(bent, vec2i(16, 4), 3u, 0.35, 64u), beds));
    let open = saturate(0.3 + vec2f(tile_noise(uv, vec2i(16), 68u), tile_noise(uv, vec2i(16), 69u)));
    rock -= dot(open, saturate(1.0 - joints / vec2f(0.09, 0.14))) * vec2f(0.003, 0.25);
    sculpture[id.y * textureDimensions(new_tile).x + id.x] = rock;
}

// Rubble from above: many small stones, and a few large ones.
@compute @workgroup_size(8, 8)
fn sculpt_stones(@builtin(global_invocation_id) id: vec3u) {
    let uv = tile_uv(id);
    let bent = uv + 0.004 * vec2f(tile_noise(uv, vec2i(32), 1u), tile_noise(uv, vec2i(32), 2u));
    var cells = array(71, 33, 13);
    var top = vec2f(-1.0);
    for (var i = 0u; i < 3u; i++) {
        let blocks = tile_blocks(bent, vec2i(cells[i]), 2.2, 70u + 2u * i);
        let stone = vec2f(0.8 * (blocks.x - 0.17 * f32(i)) / f32(cells[i]), 0.35 * blocks.y);
        top = select(top, stone, stone.x > top.x);
    }
    sculpture[id.y * textureDimensions(new_tile).x + id.x] = top;
}

// The topmost of sticks that lie every way: its height in cells, or -1, and its tone.
fn tile_sticks(uv: vec2f, cells: i32, radius: f32, seed: u32) -> vec2f {
    let p = uv * f32(cells);
    var top = vec2f(-1.0, 0.0);
    for (var i = 0; i < 9; i++) {
        let cell = vec2i(floor(p)) + vec2i(i % 3, i / 3) - 1;
        let place = lattice_random((cell + cells) % cells, seed);
        let offset = p - vec2f(cell) - place.xy;
        let way = vec2f(cos(6.283 * place.z), sin(6.283 * place.z));
        let reach = 0.3 + 0.65 * place.w;
        let out = distance(offset, way * clamp(dot(offset, way), -reach, reach)) / (radius * (0.5 + place.w));
        let height = radius * (sqrt(max(1.0 - out * out, 0.0)) + place.x);
        top = select(top, vec2f(height, place.y - 0.5), (out < 1.0) & (height > top.x));
    }
    return top;
}

// A forest's floor: layers of needles, then leaves and scales, then twigs.
@compute @workgroup_size(8, 8)
fn sculpt_litter(@builtin(global_invocation_id) id: vec3u) {
    let uv = tile_uv(id);
    let bent = uv + 0.006 * vec2f(tile_noise(uv, vec2i(16), 3u), tile_noise(uv, vec2i(16), 4u));
    var layers = array(vec2f(61.0, 0.16), vec2f(47.0, 0.1), vec2f(37.0, 0.06), vec2f(13.0, 0.035), vec2f(5.0, 0.018));
    var top = vec2f(0.0, -0.3);
    for (var i = 0u; i < 5u; i++) {
        let stick = tile_sticks(bent, i32(layers[i].x), layers[i].y, 80u + i);
        let lying = vec2f(0.0004 * f32(i) + 0.6 * stick.x / layers[i].x, 0.55 * stick.y + 0.05 * f32(i));
        top = select(top, lying, stick.x > 0.0);
    }
    let mounds = tile_clouds(uv, vec2i(8), 3u, 0.5, 90u);
    sculpture[id.y * textureDimensions(new_tile).x + id.x] = top + vec2f(0.012, 0.08) * mounds;
}

fn sculpted(at: vec2i) -> vec2f {
    let side = i32(textureDimensions(new_tile).x);
    return sculpture[(at.y & (side - 1)) * side + (at.x & (side - 1))];
}

@compute @workgroup_size(8, 8)
fn emboss(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    let side = f32(textureDimensions(new_tile).x);
    let here = sculpted(at);
    let slope = 0.5 * side * vec2f(
        sculpted(at + vec2i(1, 0)).x - sculpted(at - vec2i(1, 0)).x,
        sculpted(at + vec2i(0, 1)).x - sculpted(at - vec2i(0, 1)).x,
    );
    var proud = 0.0;
    for (var i = 0; i < 12; i++) {
        let reach = 2.0 * pow(1.27, f32(i));
        let way = vec2i(round(reach * vec2f(cos(2.4 * f32(i)), sin(2.4 * f32(i)))));
        proud += (2.0 * here.x - sculpted(at + way).x - sculpted(at - way).x) * side / reach;
    }
    textureStore(new_tile, at, 0.5 + vec4f(slope / 5.0, proud / (24.0 + 1.6e4 / side), here.y));
}

// Four unrelated cloudy patterns about 0.5, rich in fine detail.
@compute @workgroup_size(8, 8)
fn mottle(@builtin(global_invocation_id) id: vec3u) {
    var clouds: vec4f;
    for (var i = 0u; i < 4u; i++) {
        clouds[i] = tile_clouds(tile_uv(id), vec2i(8), 6u, 0.72, 100u + 8u * i);
    }
    textureStore(new_tile, id.xy, 0.5 + 0.25 * clouds);
}
