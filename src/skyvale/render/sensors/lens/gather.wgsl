// The blurred picture at half size. Each cell spreads its light evenly over its own disc; a pixel
// collects the discs that reach it, by whether they lie before, on or behind its own surface.

#import "render/sensors/lens/optics.wgsl"

var cells: texture_2d<u32>;
var<storage, read> tile_blurs: array<u32>;  // The largest of each level, in quarter pixels.
var blurred_out: texture_storage_2d<rgba16float, write>;
var veil_out: texture_storage_2d<rgba16float, write>;
var opacity_out: texture_storage_2d<rgba16float, write>;

const FILL = 0.25;  // The weight of a guess at hidden background, against light that does arrive.

struct Gathered {
    before: Layer,
    own: Layer,
    behind: Layer,
    veil: Layer,  // All that lies before the focus, for sharp pixels.
    opening: f32,  // The part of the aperture that looks past the pixel's own surface.
}

// A blur in cells, less what the cells' soft rims and the final enlargement add to its variance.
fn radius_in_cells(blur: f32, side: f32) -> f32 {
    return sqrt(max((blur * blur - 3.0) / (side * side) - 0.42, 0.4));
}

// The surface that a texel stands for: the nearest of its four pixels that is mostly soft, or else
// the softest.
fn surface_blur(texel: vec2i) -> f32 {
    var nearest = 1e9;
    var softest = 0.0;
    for (var k = 0; k < 4; k++) {
        let blur = blur_at(min(2 * texel + vec2i(k & 1, k >> 1u), optics.size - 1));
        nearest = select(nearest, min(nearest, blur), softness(blur) > 0.5);
        softest = select(softest, blur, abs(blur) > max(abs(softest), SHARP));
    }
    return select(softest, nearest, nearest < 1e9);
}

fn largest_blur_near(texel: vec2i, level: i32) -> f32 {
    let home = tile_of(texel >> vec2u(u32(level)));
    let last = tile_of(level_size(level) - 1);
    var largest = 0u;
    for (var k = 0; k < 9; k++) {
        let tile = clamp(home + vec2i(k % 3, k / 3) - 1, vec2i(0), last);
        largest = max(largest, tile_blurs[tile_slot(tile, level)]);
    }
    return 0.25 * f32(largest);
}

// Past the picture's border lies its mirror image, which returns the light that leaves.
fn mirrored(cell: vec2i, size: vec2i) -> vec2i {
    let inside = max(cell, -1 - cell);
    return max(min(inside, 2 * size - 1 - inside), vec2i(0));
}

fn cell_at(cell: vec2i, level: i32) -> Cell {
    return unpacked_cell(textureLoad(cells, level_origin(level) + mirrored(cell, level_size(level)), 0));
}

// The luminance from which something near a texel is a highlight: well above the second brightest
// of eight places round it. They lie so far out that two are past any outline within its disc.
fn highlight_near(texel: vec2i, own_blur: f32) -> f32 {
    let level = level_of(own_blur);
    var brightest = vec2f(1e-6);
    var arm = vec2f(2.0 * own_blur, 0.0);
    for (var k = 0; k < 8; k++) {
        let cell = vec2i(floor((2.0 * vec2f(texel) + 1.0 + arm) / f32(cell_side(level))));
        let light = luminance(cell_at(cell, level).color.rgb);
        brightest = max(brightest, vec2f(light, min(light, brightest.x)));
        arm = sqrt(0.5) * vec2f(arm.x - arm.y, arm.x + arm.y);
    }
    return 3.0 * brightest.y;
}

fn gather_level(so_far: Gathered, texel: vec2i, own_blur: f32, highlight: f32, level: i32) -> Gathered {
    var sum = so_far;
    let side = f32(cell_side(level));
    let place = (2.0 * vec2f(texel) + 1.0) / side - 0.5;
    let own_radius = radius_in_cells(own_blur, side);
    let own_density = select(0.0, 1.0 / disc_area(own_radius), level == level_of(own_blur));
    let per_highlight = 1.0 / highlight;
    let largest = largest_blur_near(texel, level);
    let reach = select(-1.0, radius_in_cells(largest, side) + 0.75, largest > 0.0);

    for (var y = i32(ceil(place.y - reach)); f32(y) <= place.y + reach; y++) {
        let rise = f32(y) - place.y;
        let half_chord = sqrt(max(reach * reach - rise * rise, 0.0));
        for (var x = i32(ceil(place.x - half_chord)); f32(x) <= place.x + half_chord; x++) {
            let cell = cell_at(vec2i(x, y), level);
            let apart = length(vec2f(f32(x) - place.x, rise) + cell.offset);
            let radius = radius_in_cells(cell.blur, side);
            let share = max(cell.cover, 0.0) * disc_cover(radius, apart) / disc_area(radius);
            let before = separation(cell.blur, own_blur, own_blur);
            let behind = separation(own_blur, cell.blur, own_blur);
            // What a blurred outline uncovers was never drawn. Where the background is too sharp to
            // spread there by itself, the part of it that is in view fills in, less its highlights.
            let in_view = disc_cover(own_radius, apart) * own_density;
            let calm = saturate(2.0 - luminance(cell.color.rgb) * per_highlight);
            let fills = select(0.0, FILL * calm, abs(cell.blur) < abs(own_blur));
            sum.before = add_light(sum.before, cell.color, share * before * softness(cell.blur));
            sum.own = add_light(sum.own, cell.color, share * (1.0 - before - behind));
            sum.behind = add_light(sum.behind, cell.color, (share + fills * in_view * abs(cell.cover)) * behind);
            sum.veil = add_light(sum.veil, cell.color, share * softness(min(cell.blur, 0.0)));
            sum.opening += in_view * (abs(cell.cover) * behind + cell.gaps * (1.0 - before));
        }
    }
    return sum;
}

@uneven @compute @workgroup_size(8, 8)
fn gather(@builtin(global_invocation_id) id: vec3u) {
    let texel = min(vec2i(id.xy), level_size(0) - 1);
    let own_blur = surface_blur(texel);
    let highlight = highlight_near(texel, own_blur);
    var sum = Gathered();
    for (var level = 0; level < optics.levels; level++) {
        sum = gather_level(sum, texel, own_blur, highlight, level);
    }
    // The small terms decide only where a layer is empty.
    let opening = min(sum.opening + 1e-4, 1e8 * sum.behind.share);
    let surface = add_light(sum.own, mean_color(sum.behind), opening);
    let hidden = saturate(sum.before.share);
    let shown = (1.0 - hidden) * saturate(1e6 * surface.share);
    let all_layers = add_light(Layer(shown * mean_color(surface), shown), mean_color(sum.before), hidden);
    textureStore(blurred_out, texel, mean_color(all_layers));

    let opacity = saturate(sum.veil.share);
    textureStore(veil_out, texel, opacity * mean_color(sum.veil));
    textureStore(opacity_out, texel, vec4f(opacity));
}
