// What water that the mirror does not serve reflects: an echo of what the picture shows above it.
#import "render/water/reflections.wgsl"
#import "render/water/surface.wgsl"

override ECHO_STEPS: u32 = 16u;

var dry_picture: texture_2d<f32>; // Only its dry pixels are lit yet.
var echoes: texture_2d<f32>;
var echoes_out: texture_storage_2d<rgba16float, write>;

@hook fn echo_at(pixel: vec2u) -> vec4f {
    return textureLoad(echoes, pixel, 0);
}

// The rise per metre from `position` to what a pixel shows; or far below, if that cannot be mirrored.
fn rise_to(position: vec3f, way: vec2f, pixel: vec2u) -> f32 {
    let depth = textureLoad(depth_map, pixel, 0).x;
    let offset = pixel_position(pixel, min(depth, 1e6)) - position;
    let ahead = dot(offset.xz, way);
    return select(-1.0, offset.y / max(ahead, 1e-3), ahead > 0.0 && depth < FAR);
}

fn dry_color(pixel: vec2f) -> vec4f {
    let at = vec2u(clamp(pixel, vec2f(0.0), view.size - 1.0));
    let is_solid = !shows_water(at) && textureLoad(depth_map, at, 0).x < FAR;
    return select(vec4f(0.0), vec4f(textureLoad(dry_picture, at, 0).rgb, 1.0), is_solid);
}

// The reflected ray is followed across the picture until something there rises more steeply.
@compute @workgroup_size(64)
fn find_echoes(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = shaded_pixel(thread);
    let offset = offset_to(pixel.at);
    let position = view.position + offset;
    let surface = load_water(pixel.at);
    let incoming = normalize(offset);
    // Rough water shows more of the faces that are turned to the eye.
    let away = incoming.xz / max(length(incoming.xz), 1e-6);
    let tilt = square(surface.blur) / (surface.blur + abs(incoming.y) + 1e-6);
    let R = upwards(reflect(incoming, normalize(surface.normal - tilt * vec3f(away.x, 0.0, away.y))));
    let level = max(length(R.xz), 1e-3);
    let way = R.xz / level;
    let rise = R.y / level;

    // It ends at its vanishing point, or at the picture's edge.
    let start = vec2f(pixel.at) + 0.5;
    let towards = project_offset(R);
    var span = (towards.xy - start * towards.w) / max(towards.w, 1e-3);
    let room = select(start - 0.5, view.size - 0.5 - start, span > vec2f(0.0)) / max(abs(span), vec2f(1e-6));
    span *= min(min(room.x, room.y), 1.0);

    let is_needed = mirror_share(position, surface.is_sea, cover_at(pixel.at)) < 1.0;
    var steepest = vec2f(0.0, 0.0); // A share of the span, and the rise to there.
    var before = vec2f(0.0, 0.0);
    for (var step = 1u; step <= ECHO_STEPS && is_needed && steepest.y < rise; step++) {
        let share = f32(step) / f32(ECHO_STEPS);
        let found = rise_to(position, way, vec2u(start + share * span));
        before = select(before, vec2f(share, max(found, 0.0)), found < rise);
        steepest = select(steepest, vec2f(share, found), found > steepest.y);
    }
    let has_met = steepest.y >= rise;
    let share = select(steepest.x, mix(before.x, steepest.x, (rise - before.y) / max(steepest.y - before.y, 1e-9)), has_met);
    let at = start + share * span;
    let smear = vec2f(0.0, min(surface.blur * view.focal, 0.3 * length(share * span)));
    let sum = dry_color(at) + dry_color(at + smear) + dry_color(at - smear) + 0.05 * dry_color(start + steepest.x * span);
    let hidden = select(ramp(rise - 3.0 * surface.blur - 1e-3, rise, steepest.y) * steepest.y / max(rise, 1e-6), 1.0, has_met);
    let inside = ramp(0.0, 0.06, at.y / view.size.y);
    if pixel.live {
        textureStore(echoes_out, pixel.at, sum * (hidden * inside / max(sum.a, 0.05)));
    }
}
