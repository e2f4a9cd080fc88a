// Draws one layer of glass: what lies behind the layer before, and before the solids.
#import "render/meshes/see_through.wgsl"

// Depths within this share are one surface. Triangles overlap a little along their edges.
const SAME_DEPTH = 1e-4;

struct Peel { layer: u32 }
var<uniform> peel: Peel;
var layer_before: texture_2d<f32>;
var solids_behind: texture_2d<f32>;

@hook fn is_in_layer(fragment: Fragment) -> bool {
    let depth = view.near / fragment.reversed_depth;
    let before = select(textureLoad(layer_before, fragment.pixel, 0).x, 0.0, peel.layer == 0u);
    return depth > before * (1.0 + SAME_DEPTH) && depth < textureLoad(solids_behind, fragment.pixel, 0).x * (1.0 + SAME_DEPTH);
}
