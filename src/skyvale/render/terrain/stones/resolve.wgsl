// The surface of each pixel that shows a stone. It is shaded as the rock that it came from.
#import "render/terrain/resolve.wgsl"
#import "render/terrain/stones/families.wgsl"

// The sum of some planes' normals, each weighted by how nearly a point lies on it.
fn faces_near(breaks: Breaks, point: vec3f, sharpness: vec4f) -> vec3f {
    let along = point * breaks.normals;
    let outside = min(max(along - breaks.high, breaks.low - along), vec4f(0.02));
    return breaks.normals * (sign(along) * exp2(sharpness * outside));
}

// Its edges are worn, and never sharper than a pixel. `wear` makes them uneven.
fn stone_normal(stone: Stone, point: vec3f, pixel_metres: f32, wear: vec4f) -> vec3f {
    let worn = 0.012 + 0.13 * square(stone.roundness) + 0.5 * pixel_metres / stone.half.x;
    let sharpness = exp2(2.5 * wear) / worn;
    let sides = sign(point) * exp2(sharpness.xyz * min(abs(point) - 1.0, vec3f(0.02)));
    let ball = normalize(point) * exp2(sharpness.w * min(length(point) - ball_radius(stone), 0.02));
    let sum = sides + ball + faces_near(breaks_of(stone, 0u), point, sharpness) + faces_near(breaks_of(stone, 1u), point, sharpness.wzyx);
    return normalize(stone.axes * (normalize(sum + 1e-12 * point) / stone.half));
}

@compute @workgroup_size(64)
fn resolve_stones(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = shaded_pixel(thread);
    let stone = load_stone(solid_id(pixel.at).x);
    let depth = solid_depth(pixel.at);
    let position = pixel_position(pixel.at, depth);
    let pixel_metres = meadow.grain_width * depth / view.focal;
    let to_eye = normalize(view.position - position);
    let point = to_box(stone, position - stone.middle);
    let chance = four_chances(stone.name + 77u) - 0.5;
    let own = &families.each[stone.family];

    let wear = tile_at(mottle_tile, point.xz + 0.7 * point.y + 40.0 * chance.xy, 14.0, pixel_metres / stone.half.x);
    let normal = stone_normal(stone, point, pixel_metres, wear);
    let place = cover_place(position.xz);
    let uv = cover_uv(place.at);
    let mip = map_mip(place, pixel_metres);
    let relief = textureSampleLevel(ground_relief, detail_sampler, uv, mip);
    let covers = textureSampleLevel(ground_covers, detail_sampler, uv, mip);
    let minerals = textureSampleLevel(ground_minerals, detail_sampler, uv, mip);
    let slope = relief_normal(relief);
    let spot = spot_at(position, normal, to_eye, pixel_metres);
    let mottles = mottles_at(spot);

    // A loose stone has the grain of some other place, and only the fractures that it is too small for.
    var within = spot;
    within.position += select(90.0 * chance.xyz, vec3f(), stone.is_bedded);
    let largest = select(0.5 * stone.half.x, FAR, stone.is_bedded);
    var rock = rock_at(within, mottles, select(0.75 - 0.5 * stone.roundness, 1.0, stone.is_bedded), largest);
    rock.spots *= 1.0 - 0.6 * stone.roundness * stone.roundness; // A river scours its cobbles.
    let fallen = rubble_color(spot, mottles, minerals, 25.0 * (chance.w + 0.3)) * exp2(0.5 * wear.x);
    let color = select(fallen, cliff_color(spot_at(position, slope, to_eye, pixel_metres), rock, mottles, minerals, covers.w), stone.is_bedded);
    let hue = 1.0 + 0.14 * (*own).variety * chance.y * vec3f(1.0, 0.0, -1.3);
    var surface = rock_surface(spot, rock, color * (*own).tint * hue * exp2(1.4 * (*own).variety * chance.x));

    // Its foot is stained by the soil, and sees little sky.
    let above = (position.y - ground_height(position.xz)) * slope.y / min(stone.half.y, stone.half.x);
    let foot = smooth_ramp(0.7, 0.0, above + wear.y) * ramp(0.5, 0.15, pixel_metres / stone.half.x);
    surface.albedo = overgrown(surface.albedo, spot, covers, rock, wear.z + 0.25 * chance.z - 0.3 * stone.roundness);
    surface.albedo *= 1.0 - 0.3 * foot * f32(!stone.is_bedded);
    surface.occlusion *= 1.0 - 0.5 * foot;
    surface = wetted(surface, spot, mottles.fine);
    store_surface(pixel, sheltered(surface, position, slope, relief, mip));
}
