// Snow on meshes and loose stones, as they are lit. Trees have their own, in render/scatter/.
#import "render/frame/year.wgsl"

const CLEAR_OF_WALLS = 0.15; // Metres along the normal, at which a surface asks what is above it.
const ROOF_DRIFTS = 0.16; // Their `drift_height`, which shows only in the shading.

@hook fn snowed(surface: Surface, position: vec3f, pixel: vec2u) -> Surface {
    let kind = id_at(pixel_index(pixel)).x >> ID_BITS;
    if (kind != KIND_MESH && kind != KIND_STONE) || snow_load(position.y) == 0.0 {
        return surface;
    }
    let open = open_above(position + CLEAR_OF_WALLS * surface.normal);
    let load = snow_load(position.y) * smooth_ramp(0.05, 0.5, open);
    // A dusting lies only on what is level, and a full load on slopes of 60°.
    let sharp = ramp(8.0, 30.0, pixels_per_metre(position));
    let lumps = sharp * (0.7 * clumps_at(3.0 * position) + 0.3 * clumps_at(13.0 * position) - 0.5);
    let lies = surface.normal.y - mix(1.1, 0.48, sqrt(load)) + 0.3 * lumps;
    let share = smooth_ramp(-0.03, 0.04, lies) * ramp(0.0, 0.1, load);
    var snowy = capped(surface, share);
    let pixel_metres = 1.0 / pixels_per_metre(position);
    let drifted = snow_surface(position, snowy.normal, ROOF_DRIFTS * load, pixel_metres, 2.0 * pixel_metres);
    snowy.normal = normalize(mix(surface.normal, drifted.normal, share) + 1e-6);
    return snowy;
}
