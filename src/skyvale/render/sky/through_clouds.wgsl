// The cloud in front of a view's solids, from a coarser picture of it in three panels side by side.
// A texel has the cloud before its nearest solid, that before its farthest, and their distances.
// A cloud is the light that it adds, and in alpha the share that it lets through.
#import "render/frame/air.wgsl"
#import "render/frame/view.wgsl"

const CLEAR = vec4f(0.0, 0.0, 0.0, 1.0);
const ALIKE = 0.98; // Distances in this ratio are of one surface.
const KILOMETRES_A_METRE = 1e-3; // Half floats would not hold the metres.

var front_clouds: texture_2d<f32>;

@hook fn through_clouds(color: vec3f, position: vec3f) -> vec3f {
    let size = textureDimensions(front_clouds) / vec2u(3u, 1u);
    let offset = position - view.position;
    let reach = length(offset) * KILOMETRES_A_METRE;
    let at = clamp(pixel_in(view, offset, 1e-3) * vec2f(size) / view.size - 0.5, vec2f(0.0), vec2f(size - 1u));
    var sum = vec4f(0.0);
    var weights = 1e-30;
    for (var corner = 0u; corner < 4u; corner++) {
        let step = vec2u(corner & 1u, corner >> 1u);
        let texel = min(vec2u(at) + step, size - 1u);
        let near = textureLoad(front_clouds, texel, 0);
        let far = textureLoad(front_clouds, texel + vec2u(size.x, 0u), 0);
        let reaches = textureLoad(front_clouds, texel + vec2u(2u * size.x, 0u), 0).xy;
        // Before a solid that is much nearer than any of the texel's there is less cloud.
        let thinned = mix(CLEAR, near, saturate(1.25 * reach / max(reaches.x, 1e-6)));
        let cloud = mix(thinned, far, saturate((reach - reaches.x) / max(reaches.y - reaches.x, 1e-6)));
        let unlike = min(abs(reach - reaches.x), abs(reach - reaches.y)) / reach;
        let shares = mix(1.0 - fract(at), fract(at), vec2f(step)) + 1e-3;
        let weight = shares.x * shares.y / square(unlike + 1.0 - ALIKE) * select(1e-6, 1.0, reaches.y > 0.0);
        sum += weight * cloud;
        weights += weight;
    }
    return (sum.rgb + sum.a * color) / weights;
}
