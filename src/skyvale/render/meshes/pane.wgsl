// The `Pane` of a see-through pixel. Its ray is bent once, and goes on for the glass's thickness, as
// in KHR_materials_volume's notes for rasterisers.
#import "render/meshes/finish.wgsl"

var panes_out: texture_storage_2d<rgba32uint, write>;

@hook fn store_pane(pixel: Pixel, spot: Spot, surface: Surface) {
    let glass = load_glass(spot.instance.mesh);
    let m = spot.instance.rows;
    let scale = sqrt((dot(m[0].xyz, m[0].xyz) + dot(m[1].xyz, m[1].xyz) + dot(m[2].xyz, m[2].xyz)) / 3.0);
    // The far side of a volume adds only its gloss.
    let metres = scale * glass.thickness * sample_slot(spot, SLOT_THICKNESS).g * f32(spot.side > 0.0);
    let entry = spot.corners * spot.footprint[0];
    let exit = entry + metres * refract(normalize(entry), surface.normal, 1.0 / glass.ior);
    let shift = pixel_in(view, exit, view.near) - pixel_in(view, entry, view.near);

    var alpha = glass.alpha * select(1.0, sample_slot(spot, SLOT_ALBEDO).a, has_alpha_texture(spot.instance.mesh));
    if HAS_COLORS {
        alpha *= (load_attributes(spot.face, 1u).vectors * spot.footprint[0]).a;
    }
    // A facet that is tilted by alpha turns a ray by about that times the index less 1.
    let frost = square(surface.roughness) * min(2.0 * (glass.ior - 1.0), 1.0);
    let pane = Pane(select(1.0, alpha, glass.blends), exp(-glass.absorption * metres), clamp(shift, -view.size, view.size), frost);
    if pixel.live {
        textureStore(panes_out, pixel.at, pack_pane(pane));
    }
}
