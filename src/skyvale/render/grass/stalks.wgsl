// Grows the flowers and seed heads of the listed tiles.
#import "render/grass/grow.wgsl"

struct Stalk { place: Place, herb: Herb, curve: Curve, size: f32 }

// A straight piece of a stalk, before it is projected. Pairs are for its two ends.
struct Limb {
    start: vec3f,
    end: vec3f,
    across: vec3f,
    outwards: vec3f,
    radii: vec2f,
    along: vec2f,
    flatness: f32,
    tissue: u32,
}

// Where one of a head's parts springs from the stem, and which way it points.
struct Ray { along: f32, foot: vec3f, direction: vec3f, across: vec3f, down: f32 }

fn head_ray(stalk: Stalk, index: u32, turn: f32, spread: vec2f) -> Ray {
    let own = dice(stalk.place, 6u) - 0.5;
    let luck = dice(stalk.place, 16u + index) - 0.5;
    let down = fract(0.7549 * f32(index) + 0.1);
    let along = 1.0 - stalk.herb.along * down;
    let axis = normalize(curve_direction(stalk.curve, along) + 2.0 * stalk.herb.nod * vec3f(own.x, 0.0, own.y));
    let side = normalize(cross(axis, stalk.curve.across) + 1e-6);
    let angle = TAU * (turn * f32(index) + own.z + 0.045 * luck.x);
    let out = side * cos(angle) + cross(axis, side) * sin(angle);
    // Some heads are wide open, and some half shut.
    let opening = (mix(spread.x, spread.y, sqrt(down)) + 0.3 * luck.y) * (1.05 - 0.5 * square(own.w + 0.5) * (own.w + 0.5));
    let direction = axis * cos(opening) + out * sin(opening);
    return Ray(along, curve_point(stalk.curve, along), direction, cross(axis, out) + 0.5 * luck.z * axis, down);
}

const LIMB_PART = 0u;
const LIMB_STAMEN = 2u; // Between them are the pedicels.

fn head_limb(stalk: Stalk, kind: u32, index: u32, stamens: u32) -> Limb {
    let herb = stalk.herb;
    let is_stamen = kind == LIMB_STAMEN;
    let ray_index = select(index - herb.parts * u32((f32(index) + 0.5) / f32(herb.parts)), index, is_stamen);
    let ray = head_ray(stalk, ray_index, select(herb.turn, 0.382, is_stamen), select(herb.spread, vec2f(0.0, 1.4), is_stamen));
    let luck = dice(stalk.place, 256u + index) - 0.5;
    let ragged = 1.0 + min(herb.along * 8.0, 1.0) * (fract(0.382 * f32(ray_index)) - 0.6);
    let joint = ray.foot + ray.direction * (stalk.size * mix(herb.pedicel.x, herb.pedicel.y, ray.down) * ragged);
    let fan = select(0.0, 2.0 * herb.spread.y, herb.bunch > 1u) * luck.xyz;
    let direction = normalize(ray.direction + fan);
    let bud = stalk.size * mix(1.0, 0.55 + 0.6 * sqrt(ray.down), min(herb.along * 8.0, 1.0)); // A spike tapers.
    let end = joint + direction * (bud * herb.part_length * (1.0 + 0.25 * luck.w));
    let is_petal = herb.flatness > 0.0;
    var limb = Limb(
        joint,
        end,
        ray.across,
        select(0.9 * direction + 1.5 * luck.zwx, -0.7 * direction, is_petal), // A petal is cupped.
        bud * herb.radii * (1.0 + 0.2 * luck.x),
        select(vec2f(ray.along), vec2f(0.0, 1.0), is_petal),
        herb.flatness,
        herb.tissue + select(0u, TISSUE_PETAL, is_petal),
    );
    if kind != LIMB_PART {
        let core = stalk.size * herb.core_radius;
        let tip = select(joint, ray.foot + core * ray.direction, is_stamen);
        let radii = select(vec2f(0.35 * herb.stem_radius), vec2f(0.6, 1.0) * core * inverseSqrt(f32(stamens) + 0.5), is_stamen);
        limb = Limb(ray.foot, tip, ray.across, ray.direction, radii, vec2f(ray.along), 0.0, select(herb.stem_tissue, TISSUE_POLLEN, is_stamen));
    }
    return limb;
}

// Leaves stand on the stem's lower part. Each is two limbs: one that widens and one that narrows.
fn leaf_limb(stalk: Stalk, index: u32) -> Limb {
    let luck = dice(stalk.place, 512u + (index >> 1u));
    let along = 0.78 - 0.13 * (f32(index >> 1u) + luck.x);
    let out = vec3f(cos(TAU * luck.y), 0.0, sin(TAU * luck.y));
    let metres = stalk.size * (0.025 + 0.035 * luck.z + 0.1 * (0.78 - along));
    let foot = curve_point(stalk.curve, along);
    let middle = foot + 0.45 * metres * normalize(curve_direction(stalk.curve, along) + 0.8 * out);
    let tip = middle + 0.55 * metres * normalize(out + vec3f(0.0, luck.w - 0.2, 0.0));
    let is_outer = (index & 1u) != 0u;
    let radii = metres * select(vec2f(0.02, 0.09), vec2f(0.09, 0.008), is_outer);
    return Limb(select(foot, middle, is_outer), select(middle, tip, is_outer), vec3f(-out.z, 0.0, out.x), vec3f(0.0), radii, vec2f(along), 0.8, TISSUE_LEAF);
}

// A round limb along the stem: a piece of it, or the core of its head, or a dab for the whole head.
fn stem_limb(curve: Curve, along: vec2f, radius: f32, tissue: u32) -> Limb {
    let outwards = vec3f(0.0, f32(tissue != TISSUE_STEM), 0.0);
    return Limb(curve_point(curve, along.x), curve_point(curve, along.y), curve.across, outwards, vec2f(radius), along, 0.0, tissue);
}

@uneven @compute @workgroup_size(64)
fn grow_stalks(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) cell: u32) {
    let listed = listed_plant(1u, group, cell);
    let plant = plant_at(place_of(listed.name), winds.now);
    let row = herb_of(plant);
    let herb = herbs[max(row, 0)];
    let curve = stalk_curve(plant, winds.now, herb);
    let size = (0.7 + 0.5 * dice(plant.place, 5u).x) * min(sqrt(meadow.height / 0.35), 1.3) * sqrt(plant.grown) * exp2(1.2 * plant.afar);
    let samples = pixels_per_metre(curve_point(curve, 1.0)) / meadow.sample_width; // A metre.

    // A head is one dab of colour from afar, which shrinks as its parts come out.
    let across = 2.0 * size * (herb.part_length + 0.7 * herb.pedicel.y + herb.radii.y) * samples;
    let open = ramp(2.5, 7.0, across);
    let dab_radius = herb.blur_radius * size * (1.0 - open * open);
    // A stem that is too fine to see sinks into the grass, where it would hide less than its stroke.
    let foot = 0.8 * hidden_foot(plant, elevation_over(plant));
    let stem_share = (1.0 - foot) * ramp(0.04, 0.09, herb.stem_radius * samples);
    let shows = strokes_for(curve, 0.07, stem_share);
    let stem = select(0u, shows, stem_share > 0.0);
    let dabs = u32(open < 1.0) + u32(open > 0.0 && herb.core_radius > 0.0);
    let parts = u32(ceil(f32(herb.parts) * open * mix(1.0, f32(herb.bunch), ramp(7.0, 24.0, across))));
    let pedicels = u32(f32(herb.parts) * ramp(6.0, 14.0, herb.pedicel.y * samples));
    let stamens = u32(ceil(f32(herb.stamens) * open * min(0.01 + square(herb.core_radius * samples / 6.0), 1.0)));
    let leaves = 2u * u32(f32(herb.leaves) * ramp(120.0, 300.0, samples));
    let count = select(0u, stem + dabs + parts + pedicels + stamens + leaves, shows > 0u && row >= 0);

    let mine = own_strokes(listed, count);
    let first = reserve_strokes(mine.y - mine.x) - mine.x;
    for (var index = mine.x; index < mine.y; index++) {
        let part = index - stem - dabs;
        let kind = u32(part >= parts) + u32(part >= parts + pedicels);
        let own = part - select(0u, parts, part >= parts) - select(0u, pedicels, kind == LIMB_STAMEN);
        var limb = head_limb(Stalk(plant.place, herb, curve, size), kind, own, stamens);
        if index + leaves >= count {
            limb = leaf_limb(Stalk(plant.place, herb, curve, size), index + leaves - count);
        }
        if index < stem + dabs {
            let in_stem = index < stem;
            let is_dab = index == stem && open < 1.0;
            limb = stem_limb(
                curve,
                select(vec2f(select(0.999, 0.999 - herb.along, is_dab), 1.0), foot + stem_share * vec2f(f32(index), f32(index + 1u)) / f32(stem), in_stem),
                select(select(0.7 * size * herb.core_radius, dab_radius, is_dab), herb.stem_radius, in_stem),
                select(select(herb.core_tissue, herb.tissue, is_dab), herb.stem_tissue, in_stem),
            );
        }
        let direction = normalize(limb.end - limb.start + 1e-7);
        let a = knot(limb.start, direction, limb.across, 0.2 * limb.outwards, limb.flatness, limb.radii.x, limb.along.x);
        let b = knot(limb.end, direction, limb.across, limb.outwards, limb.flatness, limb.radii.y, limb.along.y);
        put_stroke(first + index, a, b, listed.name, limb.tissue);
    }
}
