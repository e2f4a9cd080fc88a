// The `Pane` of a see-through pixel.
//
// The far side of a volume is not drawn, so it is guessed: parallel where the near side is flat, and
// that of a ball as wide as the glass is thick where the near side is as round as that ball.
#import "render/meshes/finish.wgsl"

const ROUND = 0.8; // The share of the ball's curvature from which a surface counts as one.

var panes_out: texture_storage_2d<rgba32uint, write>;
var solids_behind: texture_2d<f32>;

// Per metre: how fast the normals part along two sides of a face. It is negative in a hollow.
fn curvature(spot: Spot) -> f32 {
    var normals: mat3x3f;
    for (var corner = 0u; corner < 3u; corner++) {
        let own = unpack_normal(vertex_record(spot.face[corner]).w);
        normals[corner] = unit_or(turned_normal(own, spot.instance.rows), vec3f(0.0));
    }
    let first = spot.corners[1] - spot.corners[0];
    let second = spot.corners[2] - spot.corners[0];
    let parting = dot(normals[1] - normals[0], first) + dot(normals[2] - normals[0], second);
    return parting / max(dot(first, first) + dot(second, second), 1e-30);
}

// Pixels from a pixel to the one that shows what its ray meets after `metres` of glass.
fn refracted_shift(pixel: vec2u, spot: Spot, N: vec3f, metres: f32, ior: f32, frost: f32) -> vec2f {
    let entry = spot.corners * spot.footprint[0];
    let ray = normalize(entry);
    let inside = refract(ray, N, 1.0 / ior);
    let cosine = max(-dot(inside, N), 0.1);
    let roundness = smooth_ramp(0.0, ROUND, 0.5 * metres * curvature(spot));
    let exit = entry + inside * (metres * mix(1.0 / cosine, cosine, roundness));
    // A ball turns a ray by as much again where it leaves, and a slab turns it back.
    let onwards = normalize(mix(ray, 2.0 * dot(ray, inside) * inside - ray, roundness));
    // The solid straight behind tells how far it goes, but its outline must not show in a frosted ball.
    let behind = max(textureLoad(solids_behind, pixel, 0).x - dot(exit, view.forward), 0.0);
    let gap = mix(behind, length(exit), smooth_ramp(0.0, 0.02, frost) * step(0.5, roundness));
    let here = vec2f(pixel) + 0.5;
    let shift = pixel_in(view, exit + onwards * (gap / max(dot(onwards, view.forward), 0.1)), view.near) - here;
    // What lies outside the picture is not known, so a long shift is pressed in before its edge.
    let room = select(here, view.size - here, shift > vec2f(0.0));
    return select(vec2f(0.0), room * tanh(clamp(shift / room, vec2f(-9.0), vec2f(9.0))), metres > 0.0);
}

@hook fn store_pane(pixel: Pixel, spot: Spot, surface: Surface) {
    let glass = load_glass(spot.instance.mesh);
    let m = spot.instance.rows;
    let scale = sqrt((dot(m[0].xyz, m[0].xyz) + dot(m[1].xyz, m[1].xyz) + dot(m[2].xyz, m[2].xyz)) / 3.0);
    // The far side of a volume adds only its gloss.
    let metres = scale * glass.thickness * sample_slot(spot, SLOT_THICKNESS).g * f32(spot.side > 0.0);
    // A facet that is tilted by alpha turns a ray by about that times the index less 1, on each side.
    let frost = square(surface.roughness) * min(2.0 * (glass.ior - 1.0), 1.0);
    let shift = refracted_shift(pixel.at, spot, surface.normal, metres, glass.ior, frost);

    var alpha = glass.alpha * select(1.0, sample_slot(spot, SLOT_ALBEDO).a, has_alpha_texture(spot.instance.mesh));
    if HAS_COLORS {
        alpha *= (load_attributes(spot.face, 1u).vectors * spot.footprint[0]).a;
    }
    let pane = Pane(select(1.0, alpha, glass.blends), exp(-glass.absorption * metres), shift, frost);
    if pixel.live {
        textureStore(panes_out, pixel.at, pack_pane(pane));
    }
}
