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
const STACK_SPACING = 140.0;
const SKERRY_SPACING = 53.0;

// The height of sand `inland` metres from the waterline. Under water it is the profile that waves
// keep, with the depth as the distance to the power of 2/3 (Dean 1977).
fn sand_height(inland: f32) -> f32 {
    let out = max(-inland, 0.0);
    return BERM * (1.0 - exp(-max(inland, 0.0) / 70.0)) - 0.14 * (pow(out + 10.0, 2.0 / 3.0) - pow(10.0, 2.0 / 3.0));
}

// The height of the stack that stands in this cell of `spacing`, if one does, up to `tall`.
fn stack_at(xz: vec2f, spacing: f32, inland: f32, tall: f32, rocks: f32) -> f32 {
    let p = headed(xz) / spacing;
    let random = lattice_random(vec2i(floor(p)), grid.seed + u32(spacing));
    let offset = spacing * (fract(p) - 0.38 - 0.24 * random.xy);
    let left = smooth_ramp(-240.0, -70.0, inland) * happens(random.z, shore.stacks) * shows(0.4 * spacing);
    let radius = spacing * mix(0.14, 0.3, random.w);
    let inside = radius * (left + 0.25 * rocks * left) - length(offset * vec2f(1.0, 1.3));
    let height = min(tall, radius * mix(0.4, 2.2, more_random(random.xy).x));
    let wall = max(height / tan(radians(shore.cliff)), 2.0 * grid.cell);
    return height * (0.8 * smooth_ramp(0.0, min(wall, 0.7 * radius), inside) + 0.2 * ramp(0.0, radius, inside));
}

// The share of its height that a cliff has reached, `inland` metres from its foot. Its upper and
// lower parts break along different fractures, which `standing` gives.
fn cliff_share(inland: f32, height: f32, standing: vec2f, slumped: f32) -> f32 {
    let width = max(0.5 * height / tan(radians(shore.cliff)), 2.2 * grid.cell);
    let lower = smooth_ramp(0.0, width, inland + 2.0 * standing.x);
    let upper = smooth_ramp(0.0, width, inland + 2.0 * min(standing.x, standing.y) - 0.8 * width);
    let bevel = saturate(inland / (2.0 * width + 3.5 * slumped * height));
    return mix(0.5 * (lower + upper), bevel * (2.0 - bevel), min(2.0 * slumped, 0.9));
}

@compute @workgroup_size(8, 8)
fn cut_shore(@builtin(global_invocation_id) id: vec3u) {
    let xz = place_of(vec2i(id.xy));
    let land = height_of(vec2i(id.xy));
    let lengthwise = headed(xz) * vec2f(0.35, 1.0);  // So that bays and coves open on the sea.
    let far = 4000.0 * land_noise(xz, 14000.0, 23u) * smoothstep(2000.0, 12000.0, length(xz));
    let coast = headed(xz).x + far + 0.26 * shore.bays * land_noise(lengthwise, 0.75 * shore.bays, 21u);
    let points = 0.13 * shore.bays * land_noise(lengthwise, 0.27 * shore.bays, 22u);
    // Waves find the weak rock and leave points between the coves. Low land goes first.
    let coves = 2.6 * abs(land_noise(lengthwise, 4.0 * shore.coves, 24u)) - 0.7;
    let gullies = 0.4 * land_noise(lengthwise, 1.1 * shore.coves, 25u) * shows(shore.coves);
    let valleys = smooth_ramp(60.0, 0.0, land);
    let inland = coast + points + shore.coves * (gullies - coves - valleys);
    // Sand smooths the line, so it fills the bays and leaves the headlands in the water.
    let sand = sand_height(coast + 0.55 * points + shore.beach);

    let rocks = blocks_at(xz, 21.0, 26u).x;
    let reef = 0.04 * min(inland, 0.0) + 1.6 * rocks + 3.5 * land_noise(xz, 150.0, 27u) - 0.3;
    let bed = max(sand, min(reef, land));
    let tall = max(land - bed, 0.0);
    let slumped = shore.bevel * max(1.0 + 2.0 * land_noise(xz, 500.0, 28u), 0.1);
    let stacks = max(stack_at(xz, STACK_SPACING, inland, tall, rocks), stack_at(xz, SKERRY_SPACING, 1.7 * inland, tall, rocks));
    let rise = max(tall * cliff_share(inland, tall, fractured(xz), slumped), stacks);
    // A valley that is lower than the beach is drowned behind it.
    let height = bed + rise + min(land - bed, 0.0) * smoothstep(-100.0, 150.0, inland);
    let sandy = smooth_ramp(0.8, 0.1, height - sand) * smooth_ramp(0.98 * BERM, 0.9 * BERM, min(sand, height + 1.0));
    let stony = smooth_ramp(9.0, 4.0, height) * smooth_ramp(40.0, 10.0, inland) * smooth_ramp(3.0, 2.5, sand) * (1.0 - sandy);
    textureStore(new_sheet, id.xy, vec4f(height, stony, sandy, 0.6 * sheet_at(vec2i(id.xy)).w));
}
