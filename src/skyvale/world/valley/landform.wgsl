// The land before water works on it: ranges, ribs, cliff bands and crags.
#import "world/valley/layout.wgsl"

var ridges: texture_2d<f32>;
var troughs: texture_2d<f32>;
var source: texture_2d<f32>;

// The height `out` metres from a crest. Ice has plucked a wall under high crests; from its foot a
// gentler slope runs out to the floor. `sheer` is from 0 to 1.
fn flank(crest: f32, out: f32, sheer: f32) -> f32 {
    let wall = max(crest - 480.0, 0.0) * 0.8;
    let steepness = mix(0.95, 1.75, sheer);
    let foot = crest - wall;
    let left = saturate(1.0 - (out - wall / steepness) * 0.56 / (1.3 * foot));
    return max(crest - out * steepness, 0.0) * f32(out * steepness < wall)
        + foot * pow(left, 1.3) * f32(out * steepness >= wall);
}

fn planned_ridges(xz: vec2f, sheer: f32) -> f32 {
    // Cols part the crests into summits, except round the main peak, whose own are planned.
    let free = smoothstep(1900.0, 3000.0, distance(xz, plan.peak + vec2f(plan.side * 250.0, 200.0)));
    let summits = 1.0 + free * (0.1 - 0.3 * abs(land_noise(xz, 1700.0, 16u)));
    var height = 0.0;
    for (var i = 0u; i < plan.ridge_count; i++) {
        let crest = beside(segment_of(ridges, i), xz);
        height = max(height, flank(crest.y * summits, crest.x, sheer));
    }
    return height;
}

// Crests follow the zero lines of noise, and grow higher with distance so that they show.
fn distant_ranges(xz: vec2f) -> f32 {
    let reach = distance(xz, vec2f(0.0, -2500.0));
    let bent = xz + 1100.0 * vec2f(land_noise(xz, 5200.0, 1u), land_noise(xz, 5200.0, 2u));
    let crest = saturate(1.0 - abs(land_noise(bent, 9000.0, 3u)));
    let spur = saturate(1.0 - abs(land_noise(bent, 3300.0, 4u)));
    let summit = 1500.0 + 0.04 * min(reach, 24000.0) + 400.0 * land_noise(xz, 4200.0, 5u);
    return summit * crest * crest * (0.55 + 0.45 * spur * spur) * smoothstep(4500.0, 9500.0, reach);
}

@compute @workgroup_size(8, 8)
fn raise_ranges(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    let xz = place_of(at);
    let bend = bend_at(xz);
    let mountains = max(planned_ridges(xz + bend, saturate(0.6 + 0.6 * land_noise(xz, 1900.0, 13u))), distant_ranges(xz));

    // The glacier's trough, y = a·x^1.7 (Graf 1970), cuts off the spurs that reach into it.
    var trough = 1e5;
    var bottom = vec2f(0.0);
    let wide = 1.0 / (1.0 + length(xz) / 9000.0);
    for (var i = 0u; i < plan.trough_count; i++) {
        let axis = beside(segment_of(troughs, i), xz + bend);
        trough = min(trough, axis.y + 0.009 * pow(max(axis.x * wide - 90.0, 1.0), 1.7));
        let weight = 1.0 / (1.0 + axis.x * axis.x * axis.x * 1e-8);
        bottom += weight * vec2f(axis.y, 1.0);
    }
    let floor_height = bottom.x / bottom.y;
    let land = floor_height + mountains * (1.0 - floor_height / 1400.0);
    let moraines = 7.0 * land_noise(xz, 310.0, 10u) + 12.0;
    leave_height(at, smooth_min(land, trough, 1.0 + 0.4 * min(land, 300.0)) + moraines);
}

// Each finer scale of ribs follows the flanks of the last, so the furrows branch.
@compute @workgroup_size(8, 8)
fn cut_ribs(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    let xz = place_of(at);
    let height = height_of(at);
    let gradient = gradient_of(at, max(i32(0.2 * scale.metres / grid.cell), 1));
    let slope = length(gradient);
    let across = vec2f(gradient.y, -gradient.x) / max(slope, 1e-4);

    let ribs = ribs_at(xz, across, scale.metres);
    let rugged = mix(smoothstep(30.0, 700.0, scale.metres), 1.0, bareness(height, slope));
    let depth = scale.strength * scale.metres * min(slope, 0.9) * (0.2 + 0.8 * rugged);
    leave_height(at, height + depth * ribs.y * (ribs.x - 0.1));
}

// Hard beds stand as cliffs and soft ones as ledges. All beds share one dip.
@compute @workgroup_size(8, 8)
fn bed_strata(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    let xz = place_of(at);
    let height = height_of(at);
    let slope = length(gradient_of(at, 2));
    let bed = (height - dot(plan.dip, xz)) / scale.metres + 0.3 * land_noise(xz, 5.0 * scale.metres, 11u);
    let step = gradient_noise(vec2f(bed, (xz.x + xz.y) / (14.0 * scale.metres)), grid.seed + 12u);
    let exposed = smoothstep(0.45, 0.95, slope) * smoothstep(40.0, 400.0, height);
    leave_height(at, height + scale.strength * scale.metres * step * exposed);
}

// Bare rock breaks into buttresses and towers: the upper envelope of leaning pyramids.
@compute @workgroup_size(8, 8)
fn break_crags(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    let xz = place_of(at);
    let height = height_of(at);
    let reach = max(i32(0.3 * scale.metres / grid.cell), 1);
    let slope = length(gradient_of(at, reach)) + 1.5 * max(bulge_of(at, reach), 0.0);
    let p = vec2f(0.87 * xz.x + 0.5 * xz.y, 0.87 * xz.y - 0.5 * xz.x) / scale.metres;
    var top = -1.0;
    for (var i = 0; i < 9; i++) {
        let cell = vec2i(floor(p)) + vec2i(i % 3, i / 3) - 1;
        let random = lattice_random(cell, grid.seed + u32(scale.metres) + 1u);
        let offset = p - vec2f(cell) - random.xy;
        let facing = normalize(vec2f(random.w - 0.501, 0.35));
        let out = max(abs(dot(offset, facing)), abs(offset.x * facing.y - offset.y * facing.x));
        top = max(top, 0.7 * random.z - max(0.7 * out, 2.2 * out - 0.6));
    }
    let broken = smoothstep(-0.7, 0.6, land_noise(xz, 7.0 * scale.metres, 14u));
    let relief = scale.strength * scale.metres * bareness(height, slope) * broken;
    leave_height(at, height + relief * (top - 0.12));
}

// Rock splits along joints into slabs: each becomes the plane that touches the ground at its middle.
@compute @workgroup_size(8, 8)
fn split_slabs(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    let strike = normalize(plan.dip);
    let to_joints = mat2x2f(0.6 * strike.x, -strike.y, 0.6 * strike.y, strike.x) * (grid.cell / scale.metres);
    let p = to_joints * (place_of(at) / grid.cell);
    var nearest = vec2f(9.0);  // Distances to the two nearest middles.
    var slab = vec4f();
    for (var i = 0; i < 9; i++) {
        let cell = vec2i(floor(p)) + vec2i(i % 3, i / 3) - 1;
        let random = lattice_random(cell, grid.seed + u32(scale.metres) + 2u);
        let offset = vec2f(cell) + random.xy - p;
        let out = length(offset);
        slab = select(slab, vec4f(offset, random.zw - 0.5), out < nearest.x);
        nearest = vec2f(min(out, nearest.x), clamp(out, nearest.x, nearest.y));
    }
    let metres = (slab.x / 0.6 * strike + slab.y * vec2f(-strike.y, strike.x)) * scale.metres;
    let middle = at + vec2i(round(metres / grid.cell));
    let reach = max(i32(0.3 * scale.metres / grid.cell), 1);
    let gradient = gradient_of(middle, reach) * (1.15 + 0.7 * slab.z);
    let plane = height_of(middle) + dot(gradient, place_of(at) - place_of(middle)) + 0.25 * slab.w * scale.metres;
    let height = height_of(at);
    let inside = saturate((nearest.y - nearest.x) * scale.metres / (2.5 * grid.cell));
    let change = clamp(plane - height, -0.4 * scale.metres, 0.2 * scale.metres);
    let split = scale.strength * smoothstep(-0.6, 0.5, land_noise(place_of(at), 9.0 * scale.metres, 15u));
    leave_height(at, height + split * inside * change * bareness(height, length(gradient_of(at, reach))));
}

// A needle falls: nothing may stand far above its neighbours in every direction at once.
@compute @workgroup_size(8, 8)
fn topple(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    var ways = array(vec2f(1.0, 0.0), vec2f(0.7, 0.7), vec2f(0.0, 1.0), vec2f(-0.7, 0.7));
    var support = -1e9;
    for (var i = 0; i < 4; i++) {
        let step = vec2i(round(ways[i] * scale.metres / grid.cell));
        let ends = vec2f(height_of(at + step), height_of(at - step));
        support = max(support, 0.35 * (ends.x + ends.y) + 0.3 * max(ends.x, ends.y));
    }
    let excess = max(height_of(at) - support - scale.strength * scale.metres, 0.0);
    leave_height(at, height_of(at) - 0.8 * excess);
}

fn source_row(at: vec2i) -> vec4f {
    return vec4f(
        clamped_texel(source, at - vec2i(1, 0)).x,
        clamped_texel(source, at).x,
        clamped_texel(source, at + vec2i(1, 0)).x,
        clamped_texel(source, at + vec2i(2, 0)).x,
    );
}

fn source_rows(at: vec2i) -> mat4x4f {
    let down = vec2i(0, 1);
    return mat4x4f(source_row(at - down), source_row(at), source_row(at + down), source_row(at + 2 * down));
}

@compute @workgroup_size(8, 8)
fn refine(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    let p = (place_of(at) - source_grid.corner) / source_grid.cell;
    let across = catmull_rom(fract(p.x)) * source_rows(vec2i(floor(p)));
    leave_height(at, dot(across, catmull_rom(fract(p.y))));
}

// Fades the rim into the coarser `source` as that is drawn, so that the two meet without a step.
@compute @workgroup_size(8, 8)
fn meet_surroundings(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    let p = (place_of(at) - source_grid.corner) / source_grid.cell;
    let cell = vec2i(floor(p));
    let sides = mix(source_row(cell).yz, source_row(cell + vec2i(0, 1)).yz, fract(p.y));
    let inset = min(at, grid.sides - 1 - at);
    let own = smoothstep(0.0, scale.metres, f32(min(inset.x, inset.y)) * grid.cell);
    leave_height(at, mix(mix(sides.x, sides.y, fract(p.x)), height_of(at), own));
}

// The lake's basin, and the knoll that looks over it.
@compute @workgroup_size(8, 8)
fn shape_foreground(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    let xz = place_of(at);
    let shore = shore_distance(xz);
    let hummocks = 1.5 * land_noise(xz, 70.0, 32u) + 0.5 * land_noise(xz, 23.0, 33u);
    let away = length(xz);
    // The ice left knolls, and on them the sharp crests and kettles of its moraines.
    let heaped = land_noise(xz, 420.0, 34u);
    let moraines = (9.0 * (0.6 - abs(land_noise(xz, 140.0, 36u))) + 1.6 * hummocks) * smoothstep(-0.5, 0.3, heaped);
    let knolls = (26.0 * smoothstep(-0.1, 1.0, heaped) + moraines) * smooth_ramp(160.0, 40.0, height_of(at));
    var height = max(max(height_of(at), 4.0) + knolls + hummocks, 2.5);

    let out = length(xz * vec2f(0.6, select(0.45, 1.0, xz.y < 0.0)));
    let fall = (sqrt(out * out + 64.0) - 8.0) / 190.0;
    let tilt = -0.085 * plan.side * xz.x * exp(-away / 110.0);
    let knoll = plan.knoll_height * exp(-1.4 * fall - 0.9 * fall * fall) + tilt + 0.35 * exp(-away * away / 60.0);
    let river = river_distance(xz);
    height -= (knolls + hummocks) * smooth_ramp(100.0, 25.0, river) + 2.5 * smooth_ramp(30.0, 5.0, river);
    let own = smooth_ramp(420.0, 170.0, away);
    let swell = 0.75 * hummocks * smoothstep(0.0, 70.0, away) + mix(0.1, 0.3, smoothstep(15.0, 60.0, away)) * land_noise(xz, 12.0, 35u);
    height = mix(height, knoll + 1.0 + swell, own);

    let bank = 1.0 - exp(-max(shore, 0.0) * (1.0 / mix(380.0, 70.0, smoothstep(20.0, 160.0, river)) + 0.035 * own));
    let depth = 24.0 * (1.0 - exp(min(shore, 0.0) / 260.0 - shore * shore / 12000.0));
    leave_height(at, select(max(height, 1.2) * bank, -depth, shore < 0.0));
}
