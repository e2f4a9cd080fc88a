// Where forest, scree and wet ground lie.
#import "landscape/water.wgsl"

const TREE_LINE = 530.0;  // Metres above the lake. Spurs carry trees some 150 m higher.

// Canopy, scree and wetness, a byte each.
var<storage, read_write> covers: array<u32>;

// The sides, in metres, of the areas whose water and rubble pass near `xz`. `loads` are on the cones' grid.
fn drained(xz: vec2f) -> vec2f {
    let p = (xz - cone_grid.corner) / cone_grid.cell;
    var total = vec2f(0.0);
    for (var i = 0; i < 16; i++) {
        let at = vec2i(floor(p)) + vec2i(i % 4, i / 4) - 1;
        let load = loads[index_in(cone_grid, at)];
        let near = max(1.0 - 0.25 * dot(vec2f(at) - p, vec2f(at) - p), 0.0);
        total += vec2f(f32(load.water), f32(load.rubble)) * near * near;
    }
    return sqrt(total / (2.0 * SHARE)) * cone_grid.cell;
}

// The sight line to the lake stays open, with one dark group of trees at its side.
fn compose(canopy: f32, xz: vec2f, ragged: f32) -> f32 {
    let ahead = -xz.y;
    let corridor = smooth_ramp(30.0, 0.0, abs(xz.x) - 0.62 * ahead - 25.0) * smooth_ramp(420.0, 330.0, ahead);
    let clearing = smooth_ramp(190.0, 150.0, length(xz * vec2f(select(1.0, 0.45, xz.x < 0.0), 1.0)) + 30.0 * ragged);
    let group = length((xz - vec2f(-plan.side * 57.0, -92.0)) / vec2f(15.0, 20.0));
    return max(canopy * (1.0 - max(corridor, clearing)), smooth_ramp(1.2, 0.8, group));
}

@compute @workgroup_size(8, 8)
fn lay_cover(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    let xz = place_of(at);
    let height = height_of(at);
    let slope = length(gradient_of(at, 1));
    let spur = bulge_of(at, max(i32(90.0 / grid.cell), 1));
    let ragged = 0.6 * land_noise(xz, 130.0, 40u) + 0.4 * land_noise(xz, 42.0, 41u);
    let upstream = drained(xz + 22.0 * vec2f(ragged, land_noise(xz, 170.0, 45u)));
    let stands = 0.7 * land_noise(xz, 640.0, 42u) + 0.45 * land_noise(xz, 260.0, 43u) + 0.4 * ragged;

    // Plants reclaim the low, old parts of a cone, between the tongues that still run,
    // and most where its toe is hemmed in by a hollow.
    let cone = cone_over(xz);
    let tongues = tongues_of(cone, xz);
    let toe = 2.2 * clamp(cone.z - height - 150.0 - 170.0 * tongues, 0.0, 170.0) * smooth_ramp(0.0, -0.06, spur);
    let alive = smoothstep(260.0, 680.0, height + 260.0 * tongues + 200.0 * stands + upstream.y - toe);
    let heaped = smoothstep(-2.5, 2.0, scree_depths[index_of(at)]);
    let chute = smoothstep(130.0, 330.0, upstream.y) * smoothstep(0.25, 0.5, slope);
    let river = river_distance(xz) + 200.0 * max(slope - 0.2, 0.0);
    let gravel = smooth_ramp(20.0, 6.0, river + 16.0 * ragged);
    let stony = 0.3 * smoothstep(0.35, 0.9, land_noise(xz, 230.0, 47u) + 0.5 * ragged + 4.0 * spur) * smoothstep(120.0, 300.0, length(xz));
    let scree = max(max(gravel, stony), max(heaped * alive * (0.87 + 0.25 * tongues), chute * smoothstep(40.0, 330.0, height)));

    let tree_line = TREE_LINE + 700.0 * clamp(spur, -0.3, 0.15) + 150.0 * stands + 70.0 * ragged;
    let mild = smoothstep(-40.0, 150.0, tree_line - height);
    let holds = smooth_ramp(1.35, 1.0, slope + 0.15 * ragged);
    let avalanche = smoothstep(90.0, 140.0, upstream.y + 0.12 * upstream.x + 40.0 * ragged - 450.0 * spur) * smoothstep(0.12, 0.3, slope);
    let shore = shore_distance(xz);
    let unfarmed = 0.6 * smoothstep(0.08, 0.4, slope) - height / 2500.0 + 0.38 * smooth_ramp(260.0, 60.0, shore) - 0.2;
    let point = smooth_ramp(130.0, 50.0, distance(in_lake(xz), plan.point + vec2f(60.0, -10.0))) + smooth_ramp(30.0, 0.0, island_distance(xz));
    let favoured = stands + unfarmed + point;
    // Scrub and lone trees creep out from the stands, and line the streams.
    let creeping = max(smoothstep(-0.55, 0.0, favoured), smooth_ramp(60.0, 20.0, river));
    let scrub = 0.27 * smoothstep(0.55, 1.3, creeping + 0.6 * land_noise(xz, 75.0, 48u) + 0.3 * ragged);
    let wooded = max(smoothstep(-0.08, 0.1, favoured), scrub);
    let dry_land = smoothstep(2.0, 7.0, shore - 22.0 * max(ragged - 0.2, 0.0));
    let canopy = wooded * mild * holds * dry_land * (1.0 - avalanche) * smooth_ramp(0.55, 0.3, scree);

    let damp = 0.8 * max(smoothstep(4.0, 40.0, upstream.x / cone_grid.cell), smooth_ramp(45.0, 0.0, shore));
    let wetness = max(damp, saturate(1.04 - river / 70.0));
    covers[index_of(at)] = pack4x8unorm(vec4f(compose(canopy, xz, ragged), scree, wetness, 0.0));
}
