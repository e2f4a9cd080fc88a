// Where the valley has scree, gravel and rivers.
#import "world/valley/erosion.wgsl"

// Scree and wetness, a byte each.
var<storage, read_write> covers: array<u32>;

@compute @workgroup_size(8, 8)
fn lay_deposits(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    let xz = place_of(at);
    let height = height_of(at);
    let slope = length(gradient_of(at, 1));
    let spur = bulge_of(at, max(i32(90.0 / grid.cell), 1));
    let ragged = 0.6 * land_noise(xz, 130.0, 40u) + 0.4 * land_noise(xz, 42.0, 41u);
    let upstream = drained(cone_grid, xz + 22.0 * vec2f(ragged, land_noise(xz, 170.0, 45u)));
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

    covers[index_of(at)] = pack4x8unorm(vec4f(scree, 1.04 - river / 70.0, 0.0, 0.0));
}
