// A mosaic's light: the weighted mean of what its faces show, over the exposure.
#import "gpu/library/noise.wgsl"
#import "render/frame/color.wgsl"
#import "render/sensors/mosaic/face.wgsl"

override MOST_TAPS: f32 = 16.0;

var face_light: texture_2d<f32>;
var linear_clamp: sampler;
var<storage, read_write> means: array<vec2u>; // As half floats.
var<storage, read_write> weights: array<f32>;

// Of the four texels round a point. Catmull and Rom's cubic keeps detail, and gives way to a tent
// where one of the picture's pixels covers more than one of them.
fn filter_weights(between: f32, covered: f32) -> vec4f {
    let apart = abs(vec4f(-1.0, 0.0, 1.0, 2.0) - between);
    let inner = (1.5 * apart - 2.5) * apart * apart + 1.0;
    let outer = ((2.5 - 0.5 * apart) * apart - 4.0) * apart + 2.0;
    let tent = max(clamp(0.8 * covered, 1.0, 2.0) - apart, vec4f(0.0));
    return mix(vec4f(outer.x, inner.yz, outer.w), tent / dot(tent, vec4f(1.0)), ramp(1.2, 2.0, covered));
}

fn sharp_light(spot: vec2f, covered: vec2f) -> vec4f {
    let corner = floor(spot - 0.5);
    var across = filter_weights(spot.x - 0.5 - corner.x, covered.x);
    var down = filter_weights(spot.y - 0.5 - corner.y, covered.y);
    let last = vec2i(textureDimensions(face_light)) - 1;
    var sum = vec4f(0.0);
    var least = vec4f(HALF_MAX);
    for (var y = -1; y < 3; y++) {
        for (var x = -1; x < 3; x++) {
            let light = finite_color(textureLoad(face_light, clamp(vec2i(corner) + vec2i(x, y), vec2i(0), last), 0));
            sum += across.x * down.x * light;
            least = min(least, light);
            across = across.yzwx;
        }
        down = down.yzwx;
    }
    // Beside the sun, the cubic's dip would be a black ring.
    return vec4f(max(sum.rgb, least.rgb), saturate(sum.a));
}

fn drawn_spot(spot: vec2f) -> vec2f {
    return face.drawn_centre + (spot - view.centre) * face.drawn_scale;
}

// How many of the face's texels a pixel covers, along each of its axes.
fn texels_covered(pixel: vec2i, tangent: vec2f) -> vec2f {
    let step = select(vec2i(1), vec2i(-1), 2 * pixel >= vec2i(textureDimensions(ways))) * vec2i(textureDimensions(ways) > vec2u(1u));
    let beside = face_tangent(pixel + vec2i(step.x, 0));
    let below = face_tangent(pixel + vec2i(0, step.y));
    let across = (beside.xy - tangent) * beside.z;
    let down = (below.xy - tangent) * below.z;
    return sqrt(across * across + down * down) * view.focal * face.drawn_scale;
}

fn light_during(pixel: vec2u, tangent: vec2f, first: f32, last: f32) -> vec4f {
    let spot = view.centre + view.focal * tangent;
    let streak = passing_speed(spot) * face.drawn_scale * (last - first);
    let taps = min(ceil(1.5 * streak), MOST_TAPS);
    if taps <= 1.0 {
        return sharp_light(drawn_spot(source_of(spot, 0.5 * (first + last))), texels_covered(vec2i(pixel), tangent));
    }
    // Taps that are more than a pixel apart would show as copies, so each pixel has its own.
    let phase = mix(0.5, to_unit(hash_cell(vec2i(pixel), 0u)), ramp(1.0, 2.0, streak / taps));
    var sum = vec4f(0.0);
    for (var tap = phase; tap < taps; tap += 1.0) {
        let source = drawn_spot(source_of(spot, mix(first, last, tap / taps)));
        sum += finite_color(textureSampleLevel(face_light, linear_clamp, source / vec2f(textureDimensions(face_light)), 0.0));
    }
    return sum / ceil(taps - phase);
}

fn mean_at(index: u32) -> vec4f {
    return vec4f(unpack2x16float(means[index].x), unpack2x16float(means[index].y));
}

@compute @workgroup_size(8, 8)
fn add_light(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(ways);
    let tangent = face_tangent(vec2i(min(id.xy, size - 1u)));
    let fades = smoothstep(vec2f(0.0), vec2f(1.0), 0.5 + 0.5 * (1.0 - abs(tangent.xy)) / max(face.overlap, 1e-6));
    let time = row_time(id.y);
    let first = max(time - 0.5 * face.seconds, face.share.x);
    let last = min(time + 0.5 * face.seconds, face.share.y);
    let lasts = select(f32(is_in_share(time)), (last - first) / face.seconds, face.seconds > 1e-4 * face.share.y);
    let weight = tangent.z * select(1.0, fades.x * fades.y, face.overlap > 0.0) * lasts;
    // A loop, since a software driver runs a branch that no pixel takes.
    for (var is_due = weight > 0.0 && all(id.xy < size); is_due; is_due = false) {
        let index = id.y * size.x + id.x;
        let total = weights[index] + weight;
        let mean = finite_color(mix(mean_at(index), light_during(id.xy, tangent.xy, first, last), weight / total));
        means[index] = vec2u(pack2x16float(mean.xy), pack2x16float(mean.zw));
        weights[index] = total;
    }
}

var light_out: texture_storage_2d<rgba16float, write>;

// Outside the image circle it is black, and opaque.
@compute @workgroup_size(8, 8)
fn finish_light(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(light_out);
    let pixel = min(id.xy, size - 1u);
    let index = pixel.y * size.x + pixel.x;
    textureStore(light_out, pixel, select(vec4f(0.0, 0.0, 0.0, 1.0), mean_at(index), weights[index] > 0.0));
}
