// The surface of a mesh's pixel, from its triangle.
#import "render/common/color.wgsl"
#import "render/common/surface.wgsl"
#import "render/meshes/data.wgsl"

override HAS_COLORS: bool = false;
override TEXTURE_SLOTS: u32 = 0u; // A bit for each slot that any material fills.

var<storage, read> mesh_motions: array<mat3x4f>; // A mesh: from a point to its motion.

// Barycentric weights of where a pixel's ray meets the plane of three offsets from the view.
fn ray_weights(corners: mat3x3f, pixel: vec2f) -> vec3f {
    let ray = pixel_ray(pixel);
    let first = corners[1] - corners[0];
    let second = corners[2] - corners[0];
    let across = cross(ray, second);
    let determinant = dot(first, across);
    let weights = vec2f(-dot(corners[0], across), dot(ray, cross(first, corners[0])));
    let far = weights / select(determinant, 1e-30, determinant == 0.0);
    return vec3f(1.0 - far.x - far.y, far);
}

fn unit_or(v: vec3f, otherwise: vec3f) -> vec3f {
    let scaled = v * (1.0 / max(max(abs(v.x), abs(v.y)), max(abs(v.z), 1e-30)));
    return select(otherwise, scaled * inverseSqrt(dot(scaled, scaled)), any(scaled != vec3f(0.0)));
}

// Trilinear, and white where the material has no texture in that slot.
fn sample_slot(mesh: u32, slot: u32, uv: vec2f, across: vec2f, down: vec2f) -> vec4f {
    let image = load_image(mesh, slot);
    let steps = vec2f(length(across * vec2f(image.yz)), length(down * vec2f(image.yz)));
    // Between the two axes of the footprint: a floor at a glancing angle keeps some detail.
    let footprint = max(sqrt(steps.x * steps.y), 0.5 * max(steps.x, steps.y));
    let mip = log2(clamp(footprint, 1.0, 65536.0));
    let value = mix(sample_image(image, uv, u32(mip)), sample_image(image, uv, u32(mip) + 1u), fract(mip));
    return select(vec4f(1.0), value, image.w > 0u);
}

fn textured(plain: Surface, mesh: u32, corners: mat3x3f, uvs: mat3x2f, pixel: vec2f, uv: vec2f) -> Surface {
    var surface = plain;
    let across = uvs * ray_weights(corners, pixel + vec2f(1.0, 0.0)) - uv;
    let down = uvs * ray_weights(corners, pixel + vec2f(0.0, 1.0)) - uv;
    if (TEXTURE_SLOTS & 1u) != 0u {
        surface.albedo *= linear_from_srgb(sample_slot(mesh, 0u, uv, across, down).rgb);
    }
    if (TEXTURE_SLOTS & 2u) != 0u {
        surface.emission *= linear_from_srgb(sample_slot(mesh, 1u, uv, across, down).rgb);
    }
    if (TEXTURE_SLOTS & 4u) != 0u {
        let factors = sample_slot(mesh, 2u, uv, across, down);
        surface.roughness *= factors.g;
        surface.metallic *= factors.b;
    }
    if (TEXTURE_SLOTS & 8u) != 0u {
        let bump = sample_slot(mesh, 3u, uv, across, down).xyz * 2.0 - 1.0;
        let sides = mat2x3f(corners[1] - corners[0], corners[2] - corners[0]);
        let a = uvs[1] - uvs[0];
        let b = uvs[2] - uvs[0];
        let handed = sign(a.x * b.y - a.y * b.x);
        let N = surface.normal;
        let along_u = sides * vec2f(b.y, -a.y) * handed;
        let along_v = sides * vec2f(-b.x, a.x) * handed;
        let right = unit_or(along_u - N * dot(N, along_u), vec3f(0.0));
        let up = cross(N, right) * -sign(dot(cross(N, right), along_v));
        surface.normal = select(N, unit_or(mat3x3f(right, up, N) * bump, N), load_image(mesh, 3u).w > 0u);
    }
    return surface;
}

@compute @workgroup_size(64)
fn resolve_meshes(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = shaded_pixel(thread);
    let centre = vec2f(pixel.at) + 0.5;
    let id = solid_id(pixel.at);
    let instance = load_instance(id.x);
    let material = load_material(instance.mesh);
    let face = load_face(id.y);
    let a = vertex_record(face.x);
    let b = vertex_record(face.y);
    let c = vertex_record(face.z);
    let m = instance.rows;
    let corners = mat3x3f(
        vec4f(bitcast<vec3f>(a.xyz), 1.0) * m - view.position,
        vec4f(bitcast<vec3f>(b.xyz), 1.0) * m - view.position,
        vec4f(bitcast<vec3f>(c.xyz), 1.0) * m - view.position,
    );
    let ray = pixel_ray(centre);
    let plane = unit_or(cross(corners[1] - corners[0], corners[2] - corners[0]), -normalize(ray));
    let facing = select(plane, -plane, dot(plane, ray) > 0.0);

    let weights = clamp(ray_weights(corners, centre), vec3f(-1.0), vec3f(2.0));
    let local = mat3x3f(unpack_normal(a.w), unpack_normal(b.w), unpack_normal(c.w)) * weights;
    // Normals turn by the cofactors, which stay right under any stretch.
    let cofactors = mat3x3f(cross(m[1].xyz, m[2].xyz), cross(m[2].xyz, m[0].xyz), cross(m[0].xyz, m[1].xyz));
    let normal = unit_or(local * cofactors, facing);

    var surface = plain_surface(material.albedo, select(normal, -normal, dot(normal, facing) < 0.0), material.roughness, LABEL_MESH);
    surface.emission = material.emission;
    surface.metallic = material.metallic;
    surface.specular = material.specular;
    if HAS_COLORS {
        surface.albedo *= mat3x3f(load_color(face.x), load_color(face.y), load_color(face.z)) * weights;
    }
    if TEXTURE_SLOTS != 0u {
        let uvs = load_uvs(face);
        surface = textured(surface, instance.mesh, corners, uvs, centre, uvs * weights);
    }
    if FLOW {
        surface.motion = vec4f(pixel_position(pixel.at, solid_depth(pixel.at)), 1.0) * mesh_motions[instance.mesh];
    }
    store_surface(pixel, surface);
}
