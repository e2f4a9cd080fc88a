// Lights every solid pixel, once.
#import "render/frame/air.wgsl"
#import "render/frame/contact.wgsl"
#import "render/frame/lights.wgsl"
#import "render/frame/season.wgsl"
#import "render/frame/shade.wgsl"
#import "render/frame/skylight.wgsl"
#import "render/frame/wet.wgsl"
#import "render/lighting/brdf.wgsl"

override LIGHT_COUNT: u32 = 0u;

struct Medium { air: f32 } // 1, or 0 for what lies under water, which adds the air itself.
var<uniform> medium: Medium;

// The share of the sky's light that passes what the depth map shows nearby.
@default fn nearby_shade(pixel: vec2u, depth: f32) -> f32 {
    return 1.0;
}

@default fn lamplight(surface: Surface, lobes: Lobes, position: vec3f, V: vec3f) -> vec3f {
    return vec3f(0.0);
}

// What a mesh mirrors, where that is known better than `otherwise`. `open` is that of `among_meshes`.
@default fn mesh_mirrors(otherwise: vec3f, around: Surroundings, direction: vec3f, roughness: f32, open: f32) -> vec3f {
    return otherwise;
}

fn mirrored_light(surface: Surface, around: Surroundings, direction: vec3f, roughness: f32, open: f32) -> vec3f {
    let plain = open * glossy_light(around, direction, roughness);
    return mesh_mirrors(plain, around, direction, select(1.0, roughness, surface.shading == SHADING_METALLIC), open);
}

fn ambient_light(surface: Surface, lobes: Lobes, position: vec3f, V: vec3f, by_depth: f32) -> vec3f {
    let N = surface.normal;
    let is_mesh = surface.shading == SHADING_METALLIC;
    // Leaves and blades are lit from both sides, mostly by the sky.
    let is_thin = any(surface.transmission > vec3f(0.0)) || surface.shading == SHADING_SWARD;
    let among = among_meshes(position, select(N, vec3f(0.0, 1.0, 0.0), is_thin), is_mesh);
    let past_meshes = among.open;
    let nearby = min(by_depth / past_meshes, 1.0); // The two find the same corners.
    // Plants bring their own occlusion, which the depth map would count again.
    let open = surface.occlusion * mix(1.0, nearby, select(mix(0.35, 1.0, square(surface.occlusion)), 1.0, is_mesh));
    // A mirror image is hidden sooner than diffuse light, but a material's own occlusion counts once.
    let open_again = select(open, nearby, is_mesh);
    let mirrored = normalize(mix(reflect(-V, N), N, square(square(surface.roughness))));
    let around = surroundings(position);
    var finish = vec3f(0.0);
    if FINISHES {
        let glaze = mirrored_light(surface, around, reflect(-V, lobes.finish.coat_normal), lobes.finish.coat_roughness, past_meshes);
        finish = open_again * lobes.coat * glaze + past_meshes * lobes.sheen * diffuse_light(around, N);
    }
    // A leaf's far side is lit by about the mean of all directions, as a crown holds all normals.
    return open * (finish + lobes.matte * among.bounce + past_meshes * (lobes.matte * diffuse_light(around, N) + surface.transmission * mean_light(around))
        + open_again * lobes.gloss * mirrored_light(surface, around, mirrored, surface.roughness, past_meshes));
}

@compute @workgroup_size(64)
fn light(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = shaded_pixel(thread);
    light_pixel(pixel, load_surface(pixel.at));
}

fn light_pixel(pixel: Pixel, found: Surface) {
    let depth = solid_depth(pixel.at);
    let position = pixel_position(pixel.at, depth);
    var surface = rain_wetted(found, position, pixel.at);
    if medium.air > 0.0 {
        surface = snowed(surface, position, pixel.at);
    }
    surface.specular *= medium.air; // Against water, stone hardly reflects.
    let V = -normalize(pixel_ray(vec2f(pixel.at) + 0.5));
    let nearby = nearby_shade(pixel.at, depth);
    let lobes = lobes_at(pixel.at, surface, V);

    var color = surface.emission + ambient_light(surface, lobes, position, V, nearby);
    color += lamplight(surface, lobes, position, V);
    if LIGHT_COUNT > 0u {
        let thin = any(surface.transmission > vec3f(0.0)) || surface.shading == SHADING_SWARD;
        var share = sunlight_at(position, select(surface.normal, vec3f(0.0), thin)) * surface.sunlight;
        // `sunlight` was found for the first light. A crown is about as dense from any other side.
        let of_others = select(1.0, surface.sunlight, surface.shading == SHADING_FOLIAGE);
        for (var index = 0u; index < LIGHT_COUNT; index++) {
            let sun = lights.each[index];
            let response = direct_response(surface, lobes, V, sun.direction, sun.radius) + surface.scatter * f32(index == 0u);
            color += response * light_color(index) * (share * past_ground(index, position));
            share = of_others;
        }
    }
    color = painted(mix(color, through_air(color, position), medium.air), position);
    if pixel.live {
        textureStore(color_out, pixel.at, vec4f(clamp(color, vec3f(0.0), vec3f(HALF_MAX)), 1.0));
    }
}
