// The cells of a grid on the ground whose things a ray may meet. Stones and undergrowth follow from
// their cells alone, so a ray grows those that it passes, and nothing is sown round its origin.
#import "render/frame/ground.wgsl"
#import "render/frame/trace.wgsl"

const STEEPEST_APPROACH = 4.0; // The slope up to which ground cannot rise unnoticed over a stride.

// It goes column by column along x or z, whichever the ray runs more along. Places are in cells.
struct CellWalk {
    cell: vec2i,
    metres: f32,
    tallest: f32, // Metres.
    band: f32, // From a cell's middle, along each axis, that its thing may reach.
    along_x: bool,
    start: vec2f, // These two have the leading axis first.
    heading: vec2f, // A metre of the ray.
    farthest: f32, // Metres.
    column: f32,
    rows: vec2f, // The next in this column, and the last.
}

// A quick test, which may pass a cell whose thing the ray misses.
@default fn may_meet(cell: vec2i) -> bool {
    return true;
}

// Whether the ray comes within `radius` of an upright line, before it has met anything.
fn passes_over(xz: vec2f, radius: f32) -> bool {
    let way = view.forward.xz;
    let offset = xz - view.position.xz;
    let aside = offset - way * clamp(dot(offset, way) / (dot(way, way) + 1e-12), 0.0, met.distance);
    return dot(aside, aside) < radius * radius;
}

// The ray is nowhere lower than this, within `radius` of an upright line.
fn lowest_near(xz: vec2f, radius: f32) -> f32 {
    let level = length(view.forward.xz) + 1e-6;
    let along = dot(xz - view.position.xz, view.forward.xz) / level - sign(view.forward.y) * radius;
    return view.position.y + view.forward.y * clamp(along / level, 0.0, met.distance);
}

// Things are at most `tallest` metres high, `widest` in radius, and `farthest` from the origin.
fn cell_walk(metres: f32, tallest: f32, widest: f32, farthest: f32) -> CellWalk {
    let along_x = abs(view.forward.x) >= abs(view.forward.z);
    let start = select(view.position.zx, view.position.xz, along_x) / metres;
    var heading = select(view.forward.zx, view.forward.xz, along_x) / metres;
    heading.x = select(heading.x, 1e-6, abs(heading.x) < 1e-6);
    let band = widest / metres + 0.5;
    let column = floor(start.x - sign(heading.x) * (band + 0.5));
    return CellWalk(vec2i(0), metres, tallest, band, along_x, start, heading, farthest, column, vec2f(1.0, 0.0));
}

// Goes on to the next column. False if the ray ends before it.
fn next_column(walk: ptr<function, CellWalk>) -> bool {
    let own = *walk;
    let column = own.column + sign(own.heading.x);
    let end = min(met.distance, own.farthest);
    let middle = (column + 0.5 - own.start.x) / own.heading.x;
    let span = middle + vec2f(-own.band, own.band) / abs(own.heading.x);
    let passed = clamp(span, vec2f(0.0), vec2f(end));
    let xz = view.position.xz + clamp(middle, 0.0, end) * view.forward.xz;
    let normal = ground_normal(xz);
    let uneven = own.band * own.metres * (0.1 + 1.8 * length(normal.xz) / normal.y);
    let lowest = view.position.y + min(passed.x * view.forward.y, passed.y * view.forward.y);
    let gap = lowest - ground_height(xz) - own.tallest - uneven;
    let row = own.start.y + middle * own.heading.y - 0.5;
    let slope = abs(own.heading.y / own.heading.x);
    let aside = (own.band - 0.5) * length(vec2f(1.0, slope)) + 0.5 * (1.0 + slope);
    let closing = STEEPEST_APPROACH * own.metres + max(-view.forward.y, 0.0) / abs(own.heading.x);
    let goes_on = span.x < end;
    (*walk).rows = select(vec2f(1.0, 0.0), vec2f(ceil(row - aside), row + aside), gap < 0.0 && goes_on);
    (*walk).column = column + sign(own.heading.x) * floor(max(gap, 0.0) / closing);
    return goes_on;
}

// False at the end. Otherwise `cell` is the next that `may_meet` passes.
fn next_cell(walk: ptr<function, CellWalk>) -> bool {
    var found = false;
    var goes_on = met.distance > 0.0;
    while goes_on && !found {
        while goes_on && (*walk).rows.x > (*walk).rows.y {
            goes_on = next_column(walk);
        }
        let place = vec2i(vec2f((*walk).column, (*walk).rows.x));
        (*walk).cell = select(place.yx, place, (*walk).along_x);
        (*walk).rows.x += 1.0;
        found = goes_on && may_meet((*walk).cell);
    }
    return found;
}
