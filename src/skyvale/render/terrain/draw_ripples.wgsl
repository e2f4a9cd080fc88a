// For a terrain with rippled sand: near the camera, rays meet the ripples themselves.
#import "render/terrain/coats.wgsl"
#import "render/terrain/draw.wgsl"
#import "render/terrain/ripples.wgsl"

const RIPPLE_REACH = vec2f(30.0, 15.0); // Metres from the camera, over which they rise.
const RIPPLE_STEPS = 6u;

@hook fn met_in_relief(ray: vec3f, depth: f32) -> f32 {
    let position = view.position + depth * ray;
    let normal = ground_normal(position.xz);
    let ripples = ripples_at(position, normal, RIPPLE_METRES);
    let range = distance(position, view.eye);
    let height = ripples.height * coats_leave(site_under(position.xz)).z * smooth_ramp(RIPPLE_REACH.x, RIPPLE_REACH.y, range);
    // The ray is followed from the height of the crests, for a wavelength or down to the troughs.
    let drop = max(-dot(ray, normal), 0.02);
    let rate = dot(ray, ripples.waves);
    var along = -1.1 * height / drop;
    let step = min(-2.0 * along, TAU / max(abs(rate), 1e-6)) / f32(RIPPLE_STEPS);
    let stepping = vec2f(cos(rate * step), sin(rate * step));
    var turn = turned_by(ripples.turn, vec2f(cos(rate * along), sin(rate * along)));
    var above = max(-along * drop - height * ripple_profile(turn).x, 0.0);
    for (var i = 0u; i < RIPPLE_STEPS; i++) {
        turn = turned_by(turn, stepping);
        let next = -(along + step) * drop - height * ripple_profile(turn).x;
        along += step * select(1.0, above / max(above - next, 1e-9), next < 0.0) * f32(above > 0.0);
        above = select(0.0, max(next, 0.0), above > 0.0);
    }
    return max(depth + along, 0.5 * depth);
}
