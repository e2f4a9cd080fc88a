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

// The nearest of scattered, tilted facets: its height in cells, and its tone.
fn tile_facets(uv: vec2f, cells: i32, seed: u32) -> vec2f {
    let p = uv * f32(cells);
    var sum = vec3f();
    for (var i = 0; i < 9; i++) {
        let cell = vec2i(floor(p)) + vec2i(i % 3, i / 3) - 1;
        let place = lattice_random((cell + cells) % cells, seed);
        let form = lattice_random((cell + cells) % cells, seed + 1u) - 0.5;
        let offset = p - vec2f(cell) - place.xy;
        let squeezed = dot(offset, place.zw - 0.5);
        let weight = exp2(-min(900.0 / f32(cells), 22.0) * (dot(offset, offset) + 2.0 * squeezed * squeezed));
        sum += (weight + 1e-30) * vec3f(dot(form.xy, offset) + 0.3 * form.z, form.w, 1.0);
    }
    return sum.xy / sum.z;
}

// Weathered rock: the scars where flakes have come away, fine cracks, pits and crystals.
@compute @workgroup_size(8, 8)
fn sculpt_rock(@builtin(global_invocation_id) id: vec3u) {
    let uv = tile_uv(id);
    let bent = uv + 0.003 * vec2f(tile_clouds(uv, vec2i(8), 6u, 0.6, 1u), tile_clouds(uv, vec2i(8), 6u, 0.6, 9u));
    var cells = array(7, 15, 29, 61, 117, 233);
    var rock = vec2f(0.0);
    for (var i = 0u; i < 6u; i++) {
        let share = clamp(0.7 - 0.06 * f32(i) + 0.9 * tile_noise(uv, vec2i(8) << vec2u(i / 3u), 40u + i), 0.05, 1.1);
        rock += share * tile_facets(bent, cells[i], 20u + 2u * i) * vec2f(1.25 / f32(cells[i]), 0.13);
    }
    rock.y += 0.06 * tile_clouds(uv, vec2i(16), 6u, 0.9, 60u);
    let joints = abs(vec2f(tile_clouds(bent, vec2i(8, 4), 4u, 0.4, 64u), tile_clouds(bent, vec2i(4, 8), 4u, 0.4, 52u)));
    let open = saturate(1.5 * vec2f(tile_noise(uv, vec2i(16), 68u), tile_noise(uv, vec2i(16), 69u)));
    rock -= dot(open, saturate(1.0 - joints / 0.05)) * vec2f(0.001, 0.18);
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

// The cosine and sine of stripes that lie `across` apart, about one to a cell.
fn tile_stripes(uv: vec2f, cells: vec2i, across: vec2f, seed: u32) -> vec2f {
    let p = uv * vec2f(cells);
    var sum = vec2f();
    for (var i = 0; i < 9; i++) {
        let cell = vec2i(floor(p)) + vec2i(i % 3, i / 3) - 1;
        let offset = p - vec2f(cell) - 0.25 - 0.5 * lattice_random((cell + cells) % cells, seed).xy;
        let phase = 6.283 * dot(offset * vec2f(1.0, f32(cells.x) / f32(cells.y)), across);
        sum += pow(saturate(1.0 - dot(offset, offset) / 1.56) + 1e-6, 2.0) * vec2f(cos(phase), sin(phase));
    }
    return sum / max(length(sum), 0.25);
}

// Gullies that run along v, between rounded ribs. Each size runs down the sides of the larger ones,
// so they branch. The tone is low in their beds.
@compute @workgroup_size(8, 8)
fn sculpt_rills(@builtin(global_invocation_id) id: vec3u) {
    let uv = tile_uv(id);
    let bent = uv + 0.006 * vec2f(tile_clouds(uv, vec2i(8), 4u, 0.55, 140u), tile_clouds(uv, vec2i(8), 4u, 0.55, 144u));
    var slope = vec2f(0.0, 1.6);
    var land = vec2f();
    for (var i = 0u; i < 4u; i++) {
        let cells = vec2i(9, 6) << vec2u(i);
        let across = normalize(vec2f(slope.y, -slope.x));
        let stripes = tile_stripes(bent, cells, across, 150u + i);
        let depth = saturate(0.65 + 1.1 * tile_noise(uv, vec2i(8, 4) << vec2u(i), 160u + i)) * pow(0.85, f32(i));
        let rib = sqrt(0.505 + 0.5 * stripes.x);
        slope -= 0.25 * depth * stripes.y / rib * across;
        land += depth * vec2f(0.5 * (rib - 0.64) / f32(cells.x), 0.33 * (min(rib, 0.6) - 0.48) * pow(0.8, f32(i)) * 2.0);
    }
    sculpture[id.y * textureDimensions(new_tile).x + id.x] = land;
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
