// Beds, fractures and ledges. From here on a sample holds its height, its scree and its sand.
#import "world/lands/chance.wgsl"
#import "world/sheet.wgsl"

const MAX_BEDS = 16;

struct Rock {
    bare: f32,
    joints: f32,
    blocks: f32,
    bedding: f32,
    ledges: f32,
    gullies: f32,
    rubble: f32,
}

struct Setting { heading: vec2f, dip: vec2f }

// Heights here are those that the streams left, before the beds steepen them.
struct Beds {
    each: array<vec4f, MAX_BEDS>,  // Its middle, its depth, its real thickness, and 1 for a cliff.
    count: i32,
    ends: vec2f,  // The bottom and the top of the stack.
    steepening: vec2f,  // Below and above it.
    buried: f32,
    rounding: f32,  // Metres over which creep rounds the edge of a soft bed.
    rills: vec2f,  // As in `Creep`.
}

var<uniform> rock: Rock;
var<uniform> setting: Setting;
var<uniform> beds: Beds;

// Metres along the land's heading, and across it.
fn headed(xz: vec2f) -> vec2f {
    return vec2f(dot(xz, setting.heading), xz.y * setting.heading.x - xz.x * setting.heading.y);
}

// 1 where a form of this size has samples enough to show, and 0 where it has too few.
fn shows(metres: f32) -> f32 {
    return smoothstep(2.5, 5.0, metres / grid.cell);
}

// Two unrelated reliefs, from about -1 to 1, that are plane within each block between fractures.
fn blocks_at(xz: vec2f, metres: f32, layer: u32) -> vec2f {
    let p = headed(xz) * vec2f(0.6, 1.0) / metres;
    let sharpness = min(1.4 * metres / grid.cell, 24.0);  // A fracture is two samples wide.
    var total = vec3f();
    for (var i = 0; i < 9; i++) {
        let cell = vec2i(floor(p)) + vec2i(i % 3, i / 3) - 1;
        let random = lattice_random(cell, grid.seed + layer) - 0.5;
        let offset = p - vec2f(cell) - 0.5 - 0.9 * random.xy;
        let tilt = more_random(random.zw + 0.5) - 0.5;
        let planes = 1.6 * random.zw + 2.0 * vec2f(dot(offset, tilt), offset.x * tilt.y - offset.y * tilt.x);
        total += exp2(-sharpness * dot(offset, offset)) * vec3f(planes, 1.0);
    }
    return total.xy / total.z * shows(metres);
}

// Metres by which a face stands out.
fn fractured(xz: vec2f) -> vec2f {
    let small = 0.31 * rock.joints;
    return rock.blocks * (rock.joints * blocks_at(xz, rock.joints, 10u) + small * blocks_at(xz, small, 11u));
}

// A hard bed stands as a cliff that follows the fractures, and a soft one lies back, smooth.
@compute @workgroup_size(8, 8)
fn lay_beds(@builtin(global_invocation_id) id: vec3u) {
    let xz = place_of(vec2i(id.xy));
    let soil = source_cubic(xz);
    let slope = max(soil.z, 0.0);
    let standing = fractured(xz);
    let rounding = slope * beds.rounding + 0.01;
    let below = smooth_min(soil.x, beds.ends.x, rounding);
    let above = soil.x - smooth_min(soil.x, beds.ends.y, rounding);
    var height = below * beds.steepening.x + above * beds.steepening.y;
    var steepening = select(beds.steepening.x, beds.steepening.y, soil.x > beds.ends.y);
    let buried = beds.buried * smoothstep(-0.25, 0.45, land_noise(xz, 420.0, 18u) + 0.4 * land_noise(xz, 110.0, 19u));
    for (var i = 0; i < beds.count; i++) {
        let bed = beds.each[i];
        let level = soil.x + slope * select(standing.x, standing.y, (i & 2) == 0);
        let depth = max(bed.y, slope * max(2.2 * grid.cell, buried));  // Or the grid would make a saw of it.
        let hard = saturate(0.5 + (level - bed.x) / depth);
        let soft = (smooth_min(soil.x, bed.x + 0.5 * bed.y, rounding) - smooth_min(soil.x, bed.x - 0.5 * bed.y, rounding)) / bed.y;
        height += bed.z * mix(soft, mix(hard, smoothstep(0.0, 1.0, hard), 0.6), bed.w);
        steepening = mix(steepening, min(bed.z / bed.y, 1.2), smooth_ramp(0.7, 0.4, abs(soil.x - bed.x) / bed.y));
    }
    let steep = smoothstep(0.7, 1.2, slope * steepening / tan(radians(rock.bare)));
    // Some rock is massive, and some is rotten and full of gullies.
    let rotten = smoothstep(-0.5, 0.4, land_noise(xz, 700.0, 12u));
    height += soil.y * steepening * mix(beds.rills.x, beds.rills.y, steep) * mix(0.35, 1.0, rotten);
    textureStore(new_sheet, id.xy, vec4f(height, 0.0, 0.0, mix(standing.x, 0.4 * standing.y, rotten)));
}

// What turns an even slope into steps, for beds about `thickness` thick.
fn ledge_at(level: f32, thickness: f32, rise: f32, layer: u32) -> f32 {
    let place = level / thickness + 0.3 * sin(1.7 * level / thickness + f32(layer));  // They differ.
    let random = lattice_random(vec2i(i32(floor(place)), 0), grid.seed + layer);
    let half = clamp(1.1 * rise / thickness, mix(0.08, 0.3, random.x), 0.5);
    let middle = mix(half, 1.0 - half, random.y);
    let step = ramp(middle - half, middle + half, fract(place)) - fract(place);
    return thickness * step * smoothstep(0.0, 0.5, random.z);
}

// Where the ground is too steep for soil, tilted beds make ledges and fractures make buttresses.
@compute @workgroup_size(8, 8)
fn break_rock(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    let xz = place_of(at);
    var here = sheet_at(at);
    let reach = max(i32(14.0 / grid.cell), 1);
    let gradient = gradient_of(at, reach);
    let near = gradient_of(at, 1);
    let slope = min(length(gradient), 1.5 * length(near));  // The flat top of a cliff is not steep.
    let thin = 0.25 * land_noise(xz, 330.0, 13u) + min(bulge_of(at, 2 * reach), 0.2);  // Soil, on spurs.
    let bare = smoothstep(0.8, 1.2, slope / tan(radians(rock.bare)) + thin);
    let buttress = here.w * min(slope, 1.2) * smooth_ramp(3.0, 1.5, slope);
    let level = here.x + buttress - dot(setting.dip, xz) + 0.12 * rock.bedding * land_noise(xz, 6.0 * rock.bedding, 14u);
    let rise = length(near - setting.dip) * grid.cell;
    let ledges = ledge_at(level, rock.bedding, rise, 15u) + 0.7 * ledge_at(level, 0.29 * rock.bedding, rise, 16u);
    let bedded = mix(0.3, 1.0, smoothstep(-0.45, 0.35, land_noise(xz, 8.0 * rock.bedding, 17u)));
    // It leaves no wall along the top of a cliff, and no ditch along its foot.
    let way = vec2i(round(2.0 * f32(reach) * gradient / (length(gradient) + 1e-3)));
    let ends = vec2f(height_of(at - way), height_of(at + way));
    let play = 1.0 + max(here.x - max(ends.x, ends.y), 0.0);
    let broken = here.x + bare * (buttress + bedded * rock.ledges * ledges);
    here.x = clamp(broken, min(ends.x, here.x) - play, max(ends.y, here.x) + play);
    textureStore(new_sheet, at, here);
}
