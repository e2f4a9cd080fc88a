// Lists the tiles in which a plant may show.
#import "render/grass/plants.wgsl"
#import "render/grass/work.wgsl"

var<storage, read_write> listed_tiles: array<u32>; // The blades', then the stalks'.

fn behind_terrain(top: vec3f, radius: f32) -> bool {
    let p = project(top);
    var farthest = 0.0;
    for (var side = -1.0; side <= 1.0; side += 1.0) {
        let pixel = (p.xy + vec2f(side * radius * view.focal, 0.0)) / max(p.w, view.near) - vec2f(0.0, 2.0);
        farthest = max(farthest, solid_depth(vec2u(clamp(pixel, vec2f(0.0), view.size - 1.0))));
    }
    return p.w - 2.0 * radius > farthest && view.up.y > 0.9;
}

// z counts the blades' grids, then the stalks'.
@compute @workgroup_size(8, 8)
fn list_tiles(@builtin(global_invocation_id) id: vec3u) {
    let is_stalks = u32(id.z >= stands.each[0].grids);
    let stand = stands.each[is_stalks];
    let name = tile_name(id.xy, id.z - is_stalks * stands.each[0].grids, is_stalks);
    let place = place_of(name);
    let xz = (vec2f(place.cell) + 4.0) * place.cell_metres;
    let middle = vec3f(xz.x, ground_height(xz), xz.y);
    let rise = max(ground_normal(xz).y, 0.5);
    let ground_radius = 6.0 * place.cell_metres / rise + 0.2 * meadow.height;
    let tallest = meadow.height * select(2.6, 3.3, place.is_stalk);
    let radius = ground_radius + 0.6 * tallest;
    let top = middle + vec3f(0.0, tallest + ground_radius * sqrt(1.01 - rise * rise), 0.0);
    let shows = all(id.xy < stand.tiles) && id.z < stands.each[0].grids + stands.each[1].grids
        && distance(middle, view.eye) < place.reach + ground_radius
        && sphere_in_view(middle + vec3f(0.0, 0.45 * tallest, 0.0), radius)
        && !behind_terrain(top, radius);
    if shows {
        // Near plants have many strokes, so their tile is listed for a team of threads to share.
        let samples = view.focal / meadow.sample_width / max(distance(middle, view.position) - ground_radius, 0.1);
        let team = u32(clamp(samples / select(500.0, 110.0, place.is_stalk), 1.0, stands.largest_team));
        let first = atomicAdd(&tile_work[is_stalks].count, team);
        atomicMax(&tile_work[is_stalks].groups[1], (min(first + team, MOST_TILES) - 1u) / TILES_A_ROW + 1u);
        for (var lane = 0u; lane < team && first + lane < MOST_TILES; lane++) {
            listed_tiles[is_stalks * MOST_TILES + first + lane] = name | (lane << 24u) | (team << 28u);
        }
    }
}
