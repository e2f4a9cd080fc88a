// An unseen level ground, which darkens the background by the share of its light that meshes take.
// This is Debevec's (1998) differential rendering, as a ratio, so the ground's colour cancels.
#import "render/frame/contact.wgsl"
#import "render/frame/lamps.wgsl"
#import "render/frame/pixels.wgsl"
#import "render/frame/shade.wgsl"

struct Catcher { height: f32 }

var<uniform> catcher: Catcher;
var color_before: texture_2d<f32>;

// In lengths of a ray from the view, or FAR.
fn to_catcher(ray: vec3f) -> f32 {
    let drop = view.position.y - catcher.height;
    return select(FAR, drop / max(-ray.y, 1e-6), ray.y < -1e-6 && drop > 0.0);
}

fn caught_share(position: vec3f) -> vec3f {
    let up = vec3f(0.0, 1.0, 0.0);
    var bare = diffuse_light(surroundings(position), up) + 1e-12;
    var left = bare * among_meshes(position, up, false).open;
    let sunlit = cascade_shadow(position, up);
    for (var index = 0u; index < u32(MOST_LIGHTS); index++) {
        let light = light_color(index) * saturate(lights.each[index].direction.y);
        bare += light;
        left += light * select(1.0, sunlit, index == 0u);
    }
    var walk = lamps_near(position);
    while next_lamp(&walk) {
        let lamp = lamp_past_shadows(walk.index, position);
        left += lamp.color * saturate(lamp.direction.y);
    }
    return left / bare;
}

@uneven @compute @workgroup_size(8, 8)
fn catch_shadows(@builtin(global_invocation_id) id: vec3u) {
    let at = min(id.xy, vec2u(view.size) - 1u);
    let ray = pixel_ray(vec2f(at) + 0.5);
    var color = textureLoad(color_before, at, 0);
    if to_catcher(ray) < FAR && textureLoad(depth_map, at, 0).x >= FAR {
        let share = caught_share(view.position + ray * to_catcher(ray));
        // On a clear background, the shadow is black with an alpha.
        color = vec4f(min(color.rgb * share, vec3f(HALF_MAX)), mix(1.0, color.a, saturate(luminance(share))));
    }
    if all(id.xy == at) {
        textureStore(color_out, at, color);
    }
}
