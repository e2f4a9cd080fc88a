// `among_meshes`. Each axis has a shadow map for either end, and a surface sums those it faces.
#import "render/contact/axes.wgsl"
#import "render/frame/contact.wgsl"
#import "render/frame/shade.wgsl"
#import "render/frame/view.wgsl"

const MESH_BOUNCE = 0.35; // The albedo that whatever hides the sky is taken to have.
const FLOOR_BOUNCE = 0.15; // That of a floor, times the share of it that is in the sun.
// So few axes pass a window that they would draw it in patches. Below the first share of the sky,
// they give way to an even light of the second.
const INDOORS = 0.15;
const INDOOR_LIGHT = 0.05;

struct ShadeMaps {
    spheres: array<vec4f, 3>, // Finest first: the centre, and 1 over the radius; or zeros.
    low: vec3f, // Of the box round all meshes.
    axes: u32,
    high: vec3f,
    side: u32,
    whole: u32, // The sphere that holds them all, or 3.
}

var<uniform> shade_maps: ShadeMaps;
var<storage, read> shade_axes: array<FanAxis>;
var<storage, read> outermost: array<f32>;
var<storage, read> end_lights: array<vec2f>; // The luminance that comes from each axis's ends.
var<storage, read_write> end_lights_out: array<vec2f>;

@compute @workgroup_size(64)
fn weigh_ends(@builtin(local_invocation_index) index: u32) {
    let back = shade_axes[min(index, shade_maps.axes - 1u)].back;
    let around = surroundings(shade_maps.spheres[0].xyz);
    let ends = vec2f(luminance(glossy_light(around, back, 0.5)), luminance(glossy_light(around, -back, 0.5)));
    // The mean stands in where reflections are off, and keeps a few bright ends from ruling.
    let even = 0.1 * vec2f(luminance(diffuse_light(around, back)), luminance(diffuse_light(around, -back)));
    if index < shade_maps.axes {
        end_lights_out[index] = ends + even + 1e-12;
    }
}

// 1 well within a sphere, falling to 0 at its rim.
fn within_sphere(index: u32, position: vec3f) -> f32 {
    let sphere = shade_maps.spheres[index];
    let within = ramp(0.97, 0.75, distance(position, sphere.xyz) * sphere.w) * f32(sphere.w > 0.0);
    return select(within, 1.0, index == shade_maps.whole);
}

// Whether the end of an axis shows from an offset, in radii, from a sphere's centre.
fn end_shows(sphere: u32, index: u32, is_far_end: bool, offset: vec3f, normal: vec3f) -> f32 {
    let side = shade_maps.side;
    let point = along_axis(shade_axes[index], offset, f32(side));
    let texel = clamp(point.xy - 0.5, vec2f(0.0), vec2f(f32(side) - 1.01));
    let map = 2u * (sphere * shade_maps.axes + index) + u32(is_far_end);
    let at = (map * side + u32(texel.y)) * side + u32(texel.x);
    let found = vec4f(outermost[at], outermost[at + 1u], outermost[at + side], outermost[at + side + 1u]);
    // The surface's own plane hides nothing. `above` is in texels.
    let axis = shade_axes[index];
    let tilt = normal * mat3x3f(axis.across, axis.down, axis.back);
    let rise = -tilt.xy / max(abs(tilt.z), 0.2);
    let above = 0.25 + max(vec4f(0.0, rise.x, rise.y, rise.x + rise.y) - dot(rise, fract(texel)), vec4f(0.0));
    let own = select(point.z, 1.0 - point.z, is_far_end) + above / (FAN_DEPTH * f32(side));
    let shows = vec4f(found <= max(own, vec4f(0.0)));
    let column = mix(shows.xy, shows.zw, fract(texel.y));
    return select(1.0, mix(column.x, column.y, fract(texel.x)), all(texel == point.xy - 0.5));
}

@hook fn among_meshes(position: vec3f, normal: vec3f, is_mesh: bool) -> AmongMeshes {
    let within = vec3f(within_sphere(0u, position), within_sphere(1u, position), within_sphere(2u, position));
    let size = distance(shade_maps.low, shade_maps.high);
    let near = smooth_ramp(1.5 * size, 0.5 * size, distance(position, clamp(position, shade_maps.low, shade_maps.high)));
    let axes = select(0u, shade_maps.axes, near > 0.0 && any(within > vec3f(0.0)));
    // A mesh is left towards the view, where nothing is in the way, and so never through a thin wall.
    let lift = (0.4 * normal + 0.9 * normalize(view.position - position)) * (2.0 * f32(is_mesh) / f32(shade_maps.side));
    var sums = vec2f(1e-20);
    var floors = vec2f(0.0, 1e-20);
    for (var index = 0u; index < axes; index++) {
        // Towards a sphere's rim, one axis after another goes over to the next sphere.
        let holds = within > vec3f(fract(0.618034 * f32(index)));
        let level = select(select(2u, 1u, holds.y), 0u, holds.x);
        let sphere = shade_maps.spheres[level];
        let offset = (position - sphere.xyz) * sphere.w + lift;
        let facing = dot(normal, shade_axes[index].back);
        let light = abs(facing) * select(end_lights[index].x, end_lights[index].y, facing < 0.0);
        let shows = select(1.0, end_shows(select(0u, level, any(holds)), index, facing < 0.0, offset, normal), any(holds));
        sums += light * vec2f(shows, 1.0);
        floors += abs(facing) * vec2f((1.0 - shows) * f32(facing < 0.0), 1.0);
    }
    // What hides the sky is about as shaded as this place, and returns some of its light, again and
    // again (Stewart and Langer 1997).
    let open = mix(1.0, sums.x / sums.y, near);
    let outdoors = smooth_ramp(0.0, INDOORS, open);
    let returned = mix(INDOOR_LIGHT, open / (1.0 - MESH_BOUNCE * (1.0 - open)), outdoors);
    let sun = light_color(0u) * saturate(lights.each[0].direction.y) * terrain_shadow(position) * cloud_shadow_at(position) * past_ground(0u, position);
    return AmongMeshes(max(returned, INDOOR_LIGHT), sun * (FLOOR_BOUNCE * near * outdoors * floors.x / floors.y));
}
