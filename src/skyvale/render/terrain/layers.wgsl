// A biome's layers of ground: tints on the turf, coats with a surface of their own, and stipples.
#import "render/terrain/atlas.wgsl"
#import "world/habitat.wgsl"

const MOST_LAYERS = 32;

// How many layers there are of each kind. On a software driver, a loop of a known length is far faster.
@varied override TINTS: u32 = 0u;
@varied override COATS: u32 = 0u;
@varied override STIPPLES: u32 = 0u;
@varied override RIPPLES: bool = false; // Whether any coat has them.

struct Layer {
    habitat: Habitat,
    color: vec3f, // Or a tint.
    beyond: f32,
    grains: vec4f, // How much it has of a smooth one, and of those of stones, litter and rock.
    mottling: f32,
    roughness: f32,
    grass: f32,
    label: u32,
    dryness: f32,
    bedrock: f32,
    is_soil: f32,
    stones: f32,
    ripples: f32,
}

struct Layers {
    field_size: f32,
    field_seed: u32,
    scars: f32,
    terracettes: f32,
    gullies: f32,
    outcrops: f32,
    each: array<Layer, MOST_LAYERS>, // The tints, the coats, and then the stipples.
}

var<uniform> layers: Layers;
var mottle_tile: texture_2d<f32>;
var linear_repeat: sampler;

@default fn field_of(xz: vec2f) -> Field {
    return Field();
}

fn site_at(position: vec3f, normal: vec3f, covers: vec4f, scree: f32, sand: f32) -> Site {
    let above_snow = position.y - bedrock_at(position.xz).snow_line;
    return Site(
        position.xz, position.y, above_snow, above_any_water(position), normal.y, covers.w, covers.y, scree, sand,
        normal.z, field_of(position.xz),
    );
}

// What frays the borders of patches. `fine` is a tap of `mottle_tile`, from -0.5 to 0.5.
fn fray_of(fine: vec4f) -> f32 {
    return 3.0 * fine.w;
}

const FRAY_METRES = 47.0; // Across that tap's tile.

fn fray_place(position: vec3f) -> vec2f {
    return position.zx + position.y * vec2f(0.3, 0.5);
}

fn blurred(layer: Layer, blur: f32) -> f32 {
    return saturate(2.0 * blur * layer.habitat.patches_a_metre);
}

// How much of a layer shows. Patches smaller than `blur` metres give way to their mean.
fn layer_share(layer: Layer, site: Site, fray: f32, blur: f32) -> f32 {
    let suits = suitability(layer.habitat, site, fray);
    return suits.x * mix(suits.y, layer.habitat.patch_share, blurred(layer, blur));
}

fn shows_at(layer: Layer, range: f32) -> f32 {
    return smooth_ramp(layer.beyond, 2.7 * layer.beyond + 1e-3, range);
}
