// The surface of a mesh's pixel, from its triangle.
#import "render/frame/surface.wgsl"
#import "render/meshes/images.wgsl"

override HAS_COLORS: bool = false;
override HAS_TANGENTS: bool = false;

// Where a pixel meets a face.
struct Spot {
    instance: Instance,
    face: vec3u,
    corners: mat3x3f, // From the view.
    uvs: mat3x2f,
    footprint: mat3x3f, // As `sample_image` takes it.
    normal: vec3f, // Of the front, without bumps.
    side: f32, // 1 for the front, and -1 for the back.
}

// Stores a pixel's `Finish`, and gives what it multiplies the surface's `specular` by.
@default fn store_finish(pixel: Pixel, spot: Spot, surface: Surface) -> f32 {
    return 1.0;
}

// The metres that a point of a face has moved. `local` is its place in its mesh.
@default fn mesh_motion(instance: u32, rows: mat3x4f, face: vec3u, weights: vec3f, local: vec3f) -> vec3f {
    return vec3f(0.0);
}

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

// The tangent that follows a face's texture coordinates, with its sign as in `Mesh.tangents`.
fn face_tangent(corners: mat3x3f, uvs: mat3x2f, N: vec3f) -> vec4f {
    let sides = mat2x3f(corners[1] - corners[0], corners[2] - corners[0]);
    let a = uvs[1] - uvs[0];
    let b = uvs[2] - uvs[0];
    let handed = sign(a.x * b.y - a.y * b.x);
    let along_u = sides * vec2f(b.y, -a.y) * handed;
    let along_v = sides * vec2f(-b.x, a.x) * handed;
    let right = unit_or(along_u - N * dot(N, along_u), vec3f(0.0));
    return vec4f(right, -sign(dot(cross(N, right), along_v)));
}

// A vertex's own tangent in the world, if it has one.
fn corner_tangent(own: vec4f, rows: mat3x4f, otherwise: vec4f) -> vec4f {
    let turned = vec4f(unit_or(vec4f(own.xyz, 0.0) * rows, otherwise.xyz), own.w * handedness(rows));
    return select(otherwise, turned, own.w != 0.0);
}

// `bump` is a normal in the frame of a tangent and N.
fn bumped(N: vec3f, tangent: vec4f, bump: vec3f) -> vec3f {
    let right = unit_or(tangent.xyz - N * dot(N, tangent.xyz), vec3f(0.0));
    return unit_or(mat3x3f(right, cross(N, right) * sign(tangent.w), N) * bump, N);
}

// White where the material has no texture in the slot.
fn sample_slot(spot: Spot, slot: u32) -> vec4f {
    if is_filled(slot) {
        return sample_image(load_image(spot.instance.mesh, slot, spot.face, spot.uvs), spot.footprint);
    }
    return vec4f(1.0);
}

// The normal of the front, as the normal map in a slot has it.
fn mapped_normal(spot: Spot, slot: u32, scale: f32) -> vec3f {
    if is_filled(slot) {
        let image = load_image(spot.instance.mesh, slot, spot.face, spot.uvs);
        let bump = (sample_image(image, spot.footprint).rgb * 2.0 - 1.0) * vec3f(scale, scale, 1.0);
        var tangent = face_tangent(spot.corners, image.uvs, spot.normal);
        if HAS_TANGENTS {
            let own = load_attributes(spot.face, 2u).vectors;
            let m = spot.instance.rows;
            tangent = mat3x4f(corner_tangent(own[0], m, tangent), corner_tangent(own[1], m, tangent), corner_tangent(own[2], m, tangent)) * spot.footprint[0];
        }
        return select(spot.normal, bumped(spot.normal, tangent, bump), image.mips > 0u);
    }
    return spot.normal;
}

fn textured(plain: Surface, spot: Spot, material: MeshMaterial) -> Surface {
    var surface = plain;
    if is_filled(SLOT_ALBEDO) {
        surface.albedo *= sample_slot(spot, SLOT_ALBEDO).rgb;
    }
    if is_filled(SLOT_EMISSION) {
        surface.emission *= sample_slot(spot, SLOT_EMISSION).rgb;
    }
    if is_filled(SLOT_METALLIC_ROUGHNESS) {
        let factors = sample_slot(spot, SLOT_METALLIC_ROUGHNESS);
        surface.roughness *= factors.g;
        surface.metallic *= factors.b;
    }
    if is_filled(SLOT_OCCLUSION) {
        surface.occlusion = mix(1.0, sample_slot(spot, SLOT_OCCLUSION).r, material.occlusion_strength);
    }
    if is_filled(SLOT_NORMAL) {
        surface.normal = mapped_normal(spot, SLOT_NORMAL, material.normal_scale);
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
    let face = load_face(id.y - instance.face_shift);
    let a = vertex_record(face.x);
    let b = vertex_record(face.y);
    let c = vertex_record(face.z);
    let local = mat3x3f(bitcast<vec3f>(a.xyz), bitcast<vec3f>(b.xyz), bitcast<vec3f>(c.xyz));
    let m = seen_from(instance.rows, view.position);
    let corners = mat3x3f(vec4f(local[0], 1.0) * m, vec4f(local[1], 1.0) * m, vec4f(local[2], 1.0) * m);
    let ray = pixel_ray(centre);
    let plane = unit_or(triangle_normal(corners), -normalize(ray));
    let facing = select(plane, -plane, dot(plane, ray) > 0.0);

    let weights = clamp(ray_weights(corners, centre), vec3f(-1.0), vec3f(2.0));
    let given = mat3x3f(unpack_normal(a.w), unpack_normal(b.w), unpack_normal(c.w)) * weights;
    let normal = unit_or(turned_normal(given, m), facing);
    // The back of a sheet is its front reversed, so a bump on one side is a dent in the other.
    let side = select(1.0, -1.0, dot(normal, facing) < 0.0 && !has_flag(instance, INSTANCE_ONE_SIDED));
    var spot = Spot(instance, face, corners, mat3x2f(), mat3x3f(weights, vec3f(0.0), vec3f(0.0)), normal, side);

    var surface = plain_surface(material.albedo, normal, material.roughness, instance.label);
    surface.shading = SHADING_METALLIC;
    surface.emission = material.emission;
    surface.metallic = material.metallic;
    surface.specular = material.specular;
    if HAS_COLORS || TEXTURE_SLOTS != 0u {
        let attributes = load_attributes(face, 1u);
        if HAS_COLORS {
            surface.albedo *= (attributes.vectors * weights).rgb;
        }
        spot.uvs = attributes.uvs;
        spot.footprint[1] = ray_weights(corners, centre + vec2f(1.0, 0.0)) - weights;
        spot.footprint[2] = ray_weights(corners, centre + vec2f(0.0, 1.0)) - weights;
        surface = textured(surface, spot, material);
    }
    surface.normal *= side;
    surface.specular *= store_finish(pixel, spot, surface);
    let lit = f32(!has_flag(instance, INSTANCE_UNLIT));
    surface.emission += surface.albedo * (1.0 - lit);
    surface.albedo *= lit;
    surface.specular *= lit;
    surface.metallic *= lit;
    if FLOW {
        surface.motion = mesh_motion(id.x, m, face, weights, local * weights);
    }
    store_surface(pixel, surface);
}
