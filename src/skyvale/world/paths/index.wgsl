// The paths near a place. A grid of cells lists the segments that pass them. It repeats across the
// world, so a cell may also list some that lie kilometres away.

const PATH_CELL = 8.0; // Metres.
const PATH_REACH = 4.0; // Metres from its edge, within which a path is always found.
const PATH_FRAY = 0.3; // Metres by which worn ground commonly strays past that edge.
const PATH_CELLS_ACROSS = 512; // A power of two.

struct Segment { start: vec2f, end: vec2f, half_width: f32, is_track: f32 }

struct PathIndex {
    firsts: array<u32, PATH_CELLS_ACROSS * PATH_CELLS_ACROSS + 2>,
    segments: array<Segment>,
}

var<storage> path_index: PathIndex;

struct Beside {
    offset: vec2f, // From the path's middle line.
    past_edge: f32, // Metres; below 0 on the path.
    half_width: f32,
}

// The nearest of each kind.
struct NearPaths { trodden: Beside, track: Beside }

fn paths_in_cell(cell: vec2i, xz: vec2f) -> NearPaths {
    let at = cell & vec2i(PATH_CELLS_ACROSS - 1);
    let slot = at.y * PATH_CELLS_ACROSS + at.x;
    var trodden = vec4f(1e4, 0.0, 1e4, 1.0);
    var track = trodden;
    let end = path_index.firsts[slot + 1];
    for (var index = path_index.firsts[slot]; index < end; index++) {
        let segment = path_index.segments[index];
        let along = segment.end - segment.start;
        let to_place = xz - segment.start;
        let offset = to_place - along * saturate(dot(to_place, along) / (dot(along, along) + 1e-9));
        let beside = vec4f(offset, length(offset) - segment.half_width, segment.half_width);
        trodden = select(trodden, beside, segment.is_track == 0.0 && beside.z < trodden.z);
        track = select(track, beside, segment.is_track > 0.0 && beside.z < track.z);
    }
    return NearPaths(Beside(trodden.xy, trodden.z, trodden.w), Beside(track.xy, track.z, track.w));
}

fn path_cell(xz: vec2f) -> vec2i {
    return vec2i(floor(xz / PATH_CELL));
}

fn paths_near(xz: vec2f) -> NearPaths {
    return paths_in_cell(path_cell(xz), xz);
}

// Whether a thing that needs `room` metres round its foot would stand on a path.
fn is_in_the_way(xz: vec2f, room: f32) -> bool {
    let needed = min(room + PATH_FRAY, PATH_REACH + PATH_CELL);
    var past_edge = 1e4;
    for (var turn = 0; turn < select(1, 9, needed > PATH_REACH); turn++) {
        let near = paths_in_cell(path_cell(xz) + (vec2i(turn, turn / 3) + 1) % 3 - 1, xz);
        past_edge = min(past_edge, min(near.trodden.past_edge, near.track.past_edge));
    }
    return past_edge < needed;
}
