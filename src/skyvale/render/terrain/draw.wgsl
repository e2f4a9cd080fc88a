// Writes the terrain's depths and ids, before anything else is drawn into a view.
#import "render/common/ids.wgsl"
#import "render/common/solids.wgsl"
#import "render/common/view.wgsl"
#import "render/terrain/trace.wgsl"

// A thread climbs a column of `rows` pixels. In an upright view, a ray gets at least as far as
// the one below it, and so starts where that one ended (Cohen-Or et al. 1996).
struct Climb { rows: u32 }

var<uniform> climb: Climb;

@uneven @compute @workgroup_size(32, 2)
fn draw(@builtin(global_invocation_id) id: vec3u) {
    let size = vec2u(view.size);
    let top = id.y * climb.rows;
    var row = select(top, min(top + climb.rows, size.y), id.x < size.x);
    var reached = 0.0;  // Metres over the map.
    var tier = TOP_TIER;
    while row > top {
        row--;
        let pixel = vec2f(vec2u(id.x, row)) + 0.5;
        let ray = pixel_ray(pixel);
        let nearest = min(dot(view.nearest, vec3f(pixel, 1.0)), 1.0);
        let first = select(MISSED, view.near / nearest, nearest > 0.0);
        let spread = max(length(ray.xz), 1e-9);
        let depth = trace_ground(view.position, ray, max(first, reached / spread), tier);
        if depth < MISSED {
            set_solid(row * size.x + id.x, view.near / depth, make_id(KIND_TERRAIN, 0u, 0u));
        }
        // Rays of a column are not quite in one upright plane: step back a little.
        reached = depth * spread * (1.0 - 0.1 / view.focal);
        row = select(top, row, depth < MISSED);
        tier = 1u;
    }
}
