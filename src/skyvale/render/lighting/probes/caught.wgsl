// Meshes mirror the shadows on a shadow catcher.
#import "render/lighting/catcher.wgsl"
#import "render/lighting/probes/store.wgsl"

@hook fn unseen_ground(direction: vec3f) -> vec2f {
    let away = to_catcher(direction);
    let share = luminance(caught_share(view.position + direction * min(away, 1e6)));
    return vec2f(saturate(1.0 - share) * f32(away < FAR), away);
}
