// Reads a prefiltered map out for other programs.

#import "render/sky/octahedron.wgsl"

struct ExportedLevel {
    faces: array<mat3x4f, 6>, // From (u, v, 1) of each face to the map's directions.
    place: vec4f,
    side: u32,
}

var<uniform> exported: ExportedLevel;
var sky_map: texture_2d<f32>;
var linear_clamp: sampler;
var<storage, read_write> colors_out: array<vec4f>;

@compute @workgroup_size(8, 8)
fn read_faces(@builtin(global_invocation_id) id: vec3u) {
    let side = exported.side;
    if max(id.x, id.y) < side {
        let direction = exported.faces[id.z] * vec3f((vec2f(id.xy) + 0.5) / f32(side), 1.0);
        let uv = map_uv(exported.place, square_point(direction.xyz));
        colors_out[(id.z * side + id.y) * side + id.x] = textureSampleLevel(sky_map, linear_clamp, uv, 0.0);
    }
}

struct Turn { to_map: mat3x4f }
var<uniform> harmonics_turn: Turn;

// The real spherical harmonics of bands 0 to 2 (Ramamoorthi and Hanrahan 2001), a thread each,
// over a reduction, whose alpha is each texel's solid angle.
@compute @workgroup_size(9)
fn project_harmonics(@builtin(local_invocation_index) index: u32) {
    let border = u32(MAP_BORDER);
    let end = textureDimensions(sky_map).x - border;
    var sum = vec4f(0.0);
    for (var y = border; y < end; y++) {
        for (var x = border; x < end; x++) {
            let point = texel_point(vec2f(vec2u(x, y)) + 0.5, f32(end - border));
            let d = vec4f(square_direction(point), 0.0) * harmonics_turn.to_map;
            var harmonics = array(
                0.282095, 0.488603 * d.y, 0.488603 * d.z, 0.488603 * d.x,
                1.092548 * d.x * d.y, 1.092548 * d.y * d.z, 0.315392 * (3.0 * d.z * d.z - 1.0),
                1.092548 * d.x * d.z, 0.546274 * (d.x * d.x - d.y * d.y),
            );
            sum += textureLoad(sky_map, vec2u(x, y), 0) * vec4f(vec3f(harmonics[index]), 1.0);
        }
    }
    colors_out[index] = sum * (12.566371 / sum.a);
}
