// Asks a sky for the cloud in front of the solids, as through_clouds.wgsl lays it out.
#import "render/sky/screen.wgsl"
#import "render/sky/through_clouds.wgsl"

var front_clouds_out: texture_storage_2d<rgba16float, write>;

// The depths of the nearest and the farthest solid round a spot. With none, the second is 0.
fn solid_depths_at(spot: vec2f, radius: f32) -> vec2f {
    var depths = vec2f(FAR, 0.0);
    for (var corner = 0u; corner < 4u; corner++) {
        let offset = radius * (2.0 * vec2f(vec2u(corner & 1u, corner >> 1u)) - 1.0);
        let depth = textureLoad(depth_map, vec2u(clamp(spot + offset, vec2f(0.0), view.size - 1.0)), 0).r;
        depths = vec2f(min(depths.x, depth), max(depths.y, select(depth, 0.0, depth >= FAR)));
    }
    return depths;
}

@uneven @compute @workgroup_size(8, 8)
fn draw_clouds(@builtin(global_invocation_id) id: vec3u) {
    let size = vec2u(sky_area.size);
    let scale = view.size / sky_area.size;
    let spot = (vec2f(id.xy) + 0.5) * scale;
    let ray = pixel_ray(spot);
    let direction = canvas_direction(ray);
    let depths = solid_depths_at(spot, 0.25 * scale.x);
    let reaches = length(ray) * vec2f(min(depths.x, depths.y), depths.y);
    let inside = all(id.xy < size);

    // The nearer solid needs a ray of its own only at an edge, and with cloud before the farther.
    var far = CLEAR;
    var near = CLEAR;
    var wanted = inside & (reaches.y > 0.0);
    var is_far = true;
    while wanted {
        let found = sky_cloud_in_front(host_position() + direction * select(reaches.x, reaches.y, is_far));
        count_nan(any(nan_channels(found)));
        near = max(finite_within(found * vec4f(sky_canvas.gain, 1.0), HALF_MAX), vec4f(0.0));
        far = select(far, near, is_far);
        wanted = is_far & (near.a < 1.0) & (reaches.x < ALIKE * reaches.y);
        is_far = false;
    }
    if inside {
        textureStore(front_clouds_out, id.xy, near);
        textureStore(front_clouds_out, id.xy + vec2u(size.x, 0u), far);
        textureStore(front_clouds_out, id.xy + vec2u(2u * size.x, 0u), vec4f(reaches * KILOMETRES_A_METRE, 0.0, 0.0));
    }
}
