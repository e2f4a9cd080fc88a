// Grows the blades of the listed tiles.
#import "render/grass/grow.wgsl"

// From afar a blade is as broad as a tuft: more so on a tussock, and where the camera looks down
// on the ground, so that few blades stand behind each other.
fn tuft_radius(plant: Plant, elevation: f32) -> f32 {
    let samples = clamp(0.2 * elevation, 0.6, 0.9) * exp2(plant.sward.proud) * smooth_ramp(0.0, 1.0, plant.afar);
    let speck = ramp(16.0, 5.0, meadow.height * pixels_per_metre(plant.root) / meadow.sample_width);
    return (1.0 + 0.7 * speck) * samples * meadow.sample_width / pixels_per_metre(plant.root);
}

fn blade_knot(blade: Blade, radius: f32, twist: f32, t: f32) -> Knot {
    let direction = curve_direction(blade.curve, t);
    let level = blade.curve.across;
    let turned = level + twist * t * cross(direction, level);
    let across = normalize(turned - direction * dot(turned, direction) + 1e-6);
    let tapered = (0.65 + 0.7 * t) * (1.0 - square(t * t));
    let on_leaf = ramp(0.7, 1.0, t);
    let spoon = 0.06 + 2.0 * sqrt(on_leaf) * pow(1.001 - on_leaf, 0.75);
    let profile = select(tapered + 0.06, spoon, blade.tissue == TISSUE_LEAF);
    return knot(curve_point(blade.curve, t), direction, across, vec3f(0.0), 0.75, radius * profile, t);
}

@uneven @compute @workgroup_size(64)
fn grow_blades(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) cell: u32) {
    let listed = listed_plant(0u, group, cell);
    let plant = plant_at(place_of(listed.name), winds.now);
    let blade = blade_of(plant, winds.now);
    let elevation = elevation_over(plant);
    let radius = max(0.5 * blade.breadth, tuft_radius(plant, elevation) * (1.0 + 0.6 * plant.sward.herbs));
    let twist = 3.0 * dice(plant.place, 5u).x - 1.5;
    let foot = hidden_foot(plant, elevation);
    let count = strokes_for(blade.curve, 0.0, (1.0 - foot) * select(1.0, 2.0, blade.tissue == TISSUE_LEAF));
    let step = (1.0 - foot) / f32(max(count, 1u));
    let own = own_strokes(listed, count);
    let first = reserve_strokes(own.y - own.x) - own.x;
    var below = blade_knot(blade, radius, twist, foot + step * f32(own.x));
    for (var index = own.x; index < own.y; index++) {
        let above = blade_knot(blade, radius, twist, foot + step * f32(index + 1u));
        put_stroke(first + index, below, above, listed.name, blade.tissue);
        below = above;
    }
}
