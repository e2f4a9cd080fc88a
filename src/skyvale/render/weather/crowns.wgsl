#import "render/weather/shelter_map.wgsl"

const CROWN_DRIP = 0.25; // The share of rain or snow that falls through a whole crown.
const CROWN_DEPTH = 3.0; // Metres of crown that stop the rest.

@hook fn past_crowns(position: vec3f) -> f32 {
    let crowns = overhead_in(shelter_maps.crowns, position);
    return mix(1.0, CROWN_DRIP, dot(saturate(crowns.heights / CROWN_DEPTH), crowns.weights));
}
