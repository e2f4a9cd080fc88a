// The sea's work: cliffs, stacks and reefs where it cuts, and beaches where it lays sand down.
#import "world/lands/rock.wgsl"

struct Shore {
    bays: f32,
    coves: f32,
    cliff: f32,
    bevel: f32,
    beach: f32,
    stacks: f32,
    sunk: f32,
}

var<uniform> shore: Shore;

const BERM = 3.2;  // Metres above the sea, to which storms heap sand.
const STACK_SPACING = 120.0;

// The height of sand `inland` metres from the waterline. Under water it is the profile that waves
// keep, with the depth as the distance to the power of 2/3 (Dean 1977).
fn sand_height(inland: f32) -> f32 {
    let out = max(-inland, 0.0);
    return BERM * (1.0 - exp(-max(inland, 0.0) / 70.0)) - 0.14 * (pow(out + 10.0, 2.0 / 3.0) - pow(10.0, 2.0 / 3.0));
}

// Metres inside the stack of this cell, if it has one, and its share of the cliff's height.
fn stack_at(xz: vec2f, inland: f32) -> vec2f {
    let p = headed(xz) / STACK_SPACING;
    let random = lattice_random(vec2i(floor(p)), grid.seed + 20u);
    let offset = STACK_SPACING * (fract(p) - 0.35 - 0.3 * random.xy);
    let left = smooth_ramp(-260.0, -60.0, inland) * f32(random.z < shore.stacks);
    let radius = mix(-20.0, mix(12.0, 32.0, random.w), left);
    return vec2f(radius - length(offset * vec2f(1.0, 1.3)), mix(0.35, 0.9, random.w));
}

// The share of its height that a cliff has reached, `inland` metres from its foot.
fn cliff_share(inland: f32, height: f32) -> f32 {
    let width = max(height / tan(radians(shore.cliff)), 2.5 * grid.cell);
    let bevel = saturate(inland / (width + 3.0 * shore.bevel * height));
    return mix(smooth_ramp(0.0, width, inland), bevel * (2.0 - bevel), min(2.0 * shore.bevel, 0.9));
}

@compute @workgroup_size(8, 8)
fn cut_shore(@builtin(global_invocation_id) id: vec3u) {
    let xz = place_of(vec2i(id.xy));
    let here = sheet_at(vec2i(id.xy));
    let land = here.x;
    let headlands = 0.17 * shore.bays * land_noise(xz, 0.7 * shore.bays, 21u);
    let points = 0.08 * shore.bays * land_noise(xz, 0.27 * shore.bays, 22u);
    let coast = headed(xz).x + 2500.0 * land_noise(xz, 14000.0, 23u) * smoothstep(2000.0, 12000.0, length(xz));
    // Waves find the weak rock, and leave points between the coves.
    let coves = 0.9 - 2.0 * abs(land_noise(xz, 5.5 * shore.coves, 24u));
    let rough = shore.coves * (0.3 * land_noise(xz, 1.6 * shore.coves, 25u) * shows(shore.coves) - coves);
    let inland = coast + headlands + points + rough + 1.5 * here.w;
    // Sand smooths the line, so it fills the bays and leaves the headlands in the water.
    let sand = sand_height(coast + 0.8 * headlands + 0.35 * points + shore.beach);

    let rocks = blocks_at(xz, 23.0, 26u).x;
    let reef = 0.7 + 0.045 * min(inland, 0.0) + 1.3 * rocks + 2.5 * land_noise(xz, 170.0, 27u) - 1.2;
    let bed = max(sand, min(reef, land));
    let stack = stack_at(xz, inland);
    let tall = max(land - bed, 0.0);
    let rise = max(cliff_share(inland, tall), stack.y * smooth_ramp(0.0, 4.0 + 0.14 * tall, stack.x + 4.0 * rocks) * shows(40.0));
    // A valley that is lower than the beach is drowned behind it.
    let height = bed + tall * rise + min(land - bed, 0.0) * smoothstep(-100.0, 150.0, inland);
    let sandy = smooth_ramp(0.8, 0.1, height - sand) * smooth_ramp(0.98 * BERM, 0.9 * BERM, min(sand, height + 1.0));
    let stony = smooth_ramp(5.0, 2.5, height) * smooth_ramp(40.0, 10.0, inland) * (1.0 - sandy);
    textureStore(new_sheet, id.xy, vec4f(height, stony, sandy, 0.3 * here.w));
}
