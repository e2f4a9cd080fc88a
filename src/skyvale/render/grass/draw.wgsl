// Rasterises strokes, a thread each, and the plane that grass stands on where there is no terrain.
#import "render/frame/shapes.wgsl"
#import "render/grass/plants.wgsl"
#import "render/grass/stroke.wgsl"

const THINNEST = 0.56; // Samples. A line of this radius has no gaps, whichever way it runs.

var<storage, read> strokes: array<Stroke>;
var<uniform> stroke_count: vec4u;

@uneven @compute @workgroup_size(64)
fn draw_strokes(@builtin(global_invocation_id) id: vec3u) {
    let slot = id.y * 256u + id.x;
    let count = min(stroke_count.w, arrayLength(&strokes));
    let stroke = strokes[min(slot, count - 1u)];
    let radii = unpack2x16float(stroke.radii);
    let drawn = max(radii + 0.1 * meadow.sample_width, vec2f(THINNEST * meadow.sample_width));
    let widest = max(drawn.x, drawn.y);
    let first_look = unpack4x8unorm(stroke.looks.x).xyz;
    let look_change = unpack4x8unorm(stroke.looks.y).xyz - first_look;

    // Rows are counted along the longer side, which is y here, from the centre of pixel (0, 0).
    let steep = abs(stroke.end.y - stroke.start.y) >= abs(stroke.end.x - stroke.start.x);
    let from_centre = stroke.start + view.centre - 0.5;
    let start = select(from_centre.yx, from_centre, steep);
    let run = select((stroke.end - stroke.start).yx, stroke.end - stroke.start, steep) + vec2f(0.0, 1e-4);
    let last = select(view.size.yx, view.size, steep) - 1.0;
    let low = max(ceil(min(start - drawn.x, start + run - drawn.y)), vec2f(0.0));
    let high = min(max(start + drawn.x, start + run + drawn.y), last);
    let slope = run.x / run.y;
    let half_span = widest * sqrt(1.0 + slope * slope);
    let per_length = run / dot(run, run);
    let sideways = normalize(vec2f(run.y, -run.x)) * select(-1.0, 1.0, steep);
    let reversed_depth = view.near / stroke.depths;
    let shows = slot < count && min(stroke.depths.x, stroke.depths.y) > NEAREST_STROKE && low.x <= high.x && max(radii.x, radii.y) > 0.0;
    let tissue = stroke.instance >> 24u;
    let is_floret = tissue >= TISSUE_DRIFT && tissue < TISSUE_PETAL;
    let bulge = select(0.0, 1.0 / view.focal, tissue >= TISSUE_STEM && tissue < TISSUE_PETAL);
    let last_row = select(-1.0, high.y, shows);

    let team = f32(stroke.looks.y >> 24u);
    var p = vec2f(0.0, low.y + f32(stroke.looks.x >> 24u) - team);
    var row_end = -1.0;
    loop {
        // One loop for rows and columns keeps neighbouring threads in step.
        let row_done = p.x + 1.0 > row_end;
        p.y += select(0.0, team, row_done);
        if p.y > last_row {
            break;
        }
        let middle = start.x + slope * (p.y - start.y);
        p.x = select(p.x + 1.0, max(ceil(middle - half_span), low.x), row_done);
        row_end = min(middle + half_span, high.x);
        let offset = p - start;
        let along = dot(offset, per_length);
        let s = saturate(along);
        let apart = length(offset - s * run);
        let radius = mix(radii.x, radii.y, s);
        let edge = mix(drawn.x, drawn.y, s);
        let coverage = saturate(min(radius - apart + 0.5 * meadow.sample_width, 2.0 * radius) / meadow.sample_width);
        let look = first_look + look_change * s;
        let touch = Touch(look.xy, look.z, select(0.5 + 0.5 * dot(offset, sideways) / edge, s, is_floret), coverage);
        let inside = apart <= edge && p.x <= row_end;
        let pixel = vec2u(vec2i(select(p.yx, p, steep)));
        let near = select(0.0, mix(reversed_depth.x, reversed_depth.y, s) * (1.0 + bulge * (edge - apart)), inside);
        raster_write(Fragment(pixel, vec2f(), near, make_id(KIND_GRASS, stroke.instance, pack_touch(touch)), vec4u()));
    }
}

// It lies a centimetre low, so that a floor of the user's at y = 0 hides it.
fn plane_fragment(pixel: vec2u, ray: vec3f) -> Fragment {
    let reversed_depth = view.near * ray.y / (-0.01 - view.position.y);
    let shown = select(0.0, reversed_depth, all(vec2f(pixel) < view.size) && reversed_depth > view.near / 1e5);
    return Fragment(pixel, vec2f(), shown, make_id(KIND_GRASS, TISSUE_SOIL << 24u, ID_MASK), vec4u());
}

@compute @workgroup_size(8, 8)
fn draw_plane(@builtin(global_invocation_id) id: vec3u) {
    raster_write(plane_fragment(id.xy, pixel_ray(vec2f(id.xy) + 0.5)));
}
