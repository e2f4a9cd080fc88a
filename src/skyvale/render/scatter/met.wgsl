// Shading the plants that rays have met. No culling has run, and each ray keeps its own undergrowth.
#import "render/scatter/tree.wgsl"

var met_places: texture_2d<f32>;
var met_traits: texture_2d<u32>;

@hook fn tree_record(index: u32) -> TreeRecord {
    let texel = tree_texel(index);
    if (index & UNDERGROWTH_BIT) != 0u {
        return TreeRecord(textureLoad(met_places, texel, 0), textureLoad(met_traits, texel, 0));
    }
    return TreeRecord(textureLoad(places, texel, 0), textureLoad(traits, texel, 0));
}

@hook fn load_sway(index: u32) -> Sway {
    return sway_of(load_tree(index), winds.now);
}
