#import "render/weather/shelter_map.wgsl"

const THINNEST_ROOF = 0.02; // Metres.
const ROOF_SLOPE = 1.8; // Up to 60°, a roof does not shelter itself.

@hook fn past_roofs(position: vec3f) -> f32 {
    let map = select(shelter_maps.far_roofs, shelter_maps.near_roofs, shelter_reach(shelter_maps.near_roofs, position) == 1.0);
    let roofs = overhead_in(map, position);
    let high = max(roofs.heights.xy, roofs.heights.zw);
    let low = min(roofs.heights.xy, roofs.heights.zw);
    let rise = min(max(high.x, high.y) - min(low.x, low.y), ROOF_SLOPE / map.z);
    return saturate(1.0 - dot(vec4f(roofs.heights > vec4f(rise + THINNEST_ROOF)), roofs.weights));
}
