// Far bushes and boulders, as balls that stand on the ground and cast shadows. Paint would be
// foreshortened to streaks. Each cell of a grid holds one, which a layer keeps or not. Of four grids,
// the two whose balls are a few pixels wide are drawn.
#import "render/terrain/grain.wgsl"

const STIPPLE_CELL = 0.8; // Metres, in the finest grid.
const STIPPLE_STEP = 3.0;
const STIPPLE_RARITIES = vec4f(2.0, 1.45, 2.1, 3.0); // For each grid, cells to a ball at the most.
const STIPPLE_RADII = vec2f(0.08, 0.3); // In cells.
const STIPPLE_FROM = 40.0; // Cells from the camera, at which they start to rise.
const STIPPLE_STEPS = 3u;

// How much of the pixel it covers, its rank from 0 to 1, and the way out from its middle.
struct Dot { cover: f32, rank: f32, out: vec3f }

// The ball of the cell that a ray from the spot is over after `along` cells, if the ray meets it.
fn dot_on(spot: Spot, way: vec3f, along: f32, metres: f32, swollen: f32) -> Dot {
    let turn = mat2x2f(0.8, 0.6, -0.6, 0.8);
    let here = spot.position.xz * turn / metres;
    let cell = floor(here + along * way.xz * turn);
    let chance = unpack4x8unorm(hash_cell(vec2i(cell), u32(metres + 0.5)));
    let whole = mix(STIPPLE_RADII.x, STIPPLE_RADII.y, square(chance.z));
    let radius = whole * swollen;
    let aside = turn * (cell + 0.5 + (chance.xy - 0.5) * (1.0 - 2.0 * whole) - here);
    let middle = vec3f(aside.x, 0.35 * radius - dot(aside, spot.normal.xz) / spot.normal.y, aside.y);
    let miss = way * max(dot(middle, way), 0.0) - middle;
    let pixel = spot.pixel / metres;
    let seen = max(radius, 0.5 * pixel); // One that is smaller than a pixel is spread over it.
    let cover = saturate((seen - length(miss)) / pixel + 0.5) * square(radius / seen);
    return Dot(cover, chance.w, miss / seen);
}

// `rag` is about 0, and roughens their outlines. `bedrock` is the colour of the rock here.
fn stippled(under: Surface, spot: Spot, site: Site, to_eye: vec3f, fray: f32, rag: f32, bedrock: vec3f) -> Surface {
    let range = distance(spot.position, view.eye);
    let light = lights.each[0].direction;
    let stride = min(0.3 / max(dot(to_eye, spot.normal), 0.01), 1.9) / f32(STIPPLE_STEPS - 1u);
    var front = Dot();
    var shadow = Dot();
    var rarities = vec2f();
    let zoom = log2(range / (STIPPLE_FROM * STIPPLE_CELL)) / log2(STIPPLE_STEP);
    let first = clamp(floor(zoom) - 1.0, 0.0, 2.0);
    let mean = clamp(zoom - 1.8, 0.0, 3.0) * (0.04 + 0.05 * stride); // The cover of those that have faded.
    for (var i = 0u; i < 2u; i++) {
        let size = first + f32(i);
        let metres = STIPPLE_CELL * pow(STIPPLE_STEP, size);
        let rarity = STIPPLE_RARITIES[u32(size)];
        let swollen = smooth_ramp(0.0, 0.4, zoom - size) * (1.0 + rag);
        let apart = ramp(2.0, 1.7, zoom - size) * ramp(0.9, 0.4, spot.pixel / metres);
        for (var step = 0u; step < STIPPLE_STEPS; step++) {
            let met = dot_on(spot, to_eye, stride * f32(step), metres, swollen);
            if apart * met.cover > front.cover {
                front = Dot(apart * met.cover, met.rank, met.out);
                rarities.x = rarity;
            }
        }
        let met = dot_on(spot, light, 0.25, metres, swollen);
        if apart * met.cover > shadow.cover {
            shadow = Dot(apart * met.cover, met.rank, met.out);
            rarities.y = rarity;
        }
    }
    // Light comes through a bush, so its shading leans well towards the ground's.
    let normal = normalize(front.out + to_eye * sqrt(saturate(1.0 - dot(front.out, front.out))) + 1.3 * spot.normal);
    var surface = under;
    for (var index = TINTS + COATS; index < TINTS + COATS + STIPPLES; index++) {
        let layer = layers.each[index];
        let share = layer_share(layer, site, fray, spot.blur) * shows_at(layer, range);
        let ranks = fract(vec2f(front.rank, shadow.rank) + 0.382 * f32(index)) * rarities;
        let kept = saturate(8.0 * (1.125 * share - ranks));
        let color = mix(layer.color, bedrock, layer.bedrock) * exp2(2.0 * layer.mottling * (fract(37.0 * front.rank) - 0.5) * front.cover);
        var ball = plain_surface(color, normalize(mix(spot.normal, normal, front.cover)), layer.roughness, layer.label);
        ball.specular = 0.1;
        surface.sunlight *= 1.0 - 0.9 * kept.y * shadow.cover - 0.5 * share * mean;
        surface = overlay(surface, ball, mix(share * mean, 1.0, kept.x * front.cover));
    }
    return surface;
}
