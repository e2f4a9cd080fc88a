// Farmland's pattern of fields: estates laid like bricks, each halved again and again.
#import "gpu/library/noise.wgsl"

const FIELD_SPLITS = 4u;
const ESTATE_FIELDS = 3.7; // Along an estate's side. It is under 4, as some halves stay whole.

struct Fields {
    size: f32, // Metres across a usual one.
    seed: u32,
}

struct Field {
    luck: f32, // From 0 to 1, the same all over one field.
    border: f32, // Metres to its edge.
}

fn field_at(xz: vec2f, fields: Fields) -> Field {
    let metres = ESTATE_FIELDS * fields.size;
    let seed = fields.seed;
    var p = mat2x2f(0.92, 0.39, -0.39, 0.92) * xz / metres;
    // Borders swing slowly across the country, and each is a little crooked.
    p += 0.7 * vec2f(value_noise(0.45 * p, seed), value_noise(0.45 * p.yx, seed + 1u));
    p += vec2f(0.035, -0.03) * value_noise(5.3 * p, seed + 2u);
    p.x += to_unit(hash_cell(vec2i(0, i32(floor(p.y))), seed + 3u));
    var bits = hash_cell(vec2i(floor(p)), seed + 4u);
    var inside = fract(p) - 0.5; // From the middle of a part whose sides are `sides`.
    var sides = vec2f(1.0);
    var border = 0.5 - max(abs(inside.x), abs(inside.y));
    for (var split = 0u; split < FIELD_SPLITS; split++) {
        let luck = unpack4x8unorm(bits) - 0.5;
        let is_wide = sides.x * (1.0 + 0.5 * luck.z) > sides.y;
        inside = select(inside.yx, inside, is_wide);
        sides = select(sides.yx, sides, is_wide);
        let cut = 0.36 * luck.x * sides.x;
        let past = inside.x - cut + 0.4 * luck.y * inside.y;
        let side = select(-1.0, 1.0, past > 0.0);
        let stays_whole = split == FIELD_SPLITS - 1u && luck.w > 0.2;
        inside.x -= 0.5 * cut + 0.25 * side * sides.x;
        sides.x = 0.5 * sides.x - side * cut;
        border = select(min(border, abs(past)), border, stays_whole);
        bits = hash(bits + u32(past > 0.0 && !stays_whole));
    }
    return Field(to_unit(bits), border * metres);
}

// The nearest place on a border: one step of Newton's method.
fn onto_border(xz: vec2f, fields: Fields) -> vec2f {
    let step = vec2f(0.05, 0.0);
    let here = field_at(xz, fields).border;
    let rise = (vec2f(field_at(xz + step, fields).border, field_at(xz + step.yx, fields).border) - here) / step.x;
    return xz - here * rise / max(dot(rise, rise), 0.25);
}
