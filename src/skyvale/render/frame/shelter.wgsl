// What keeps off rain and snow. A feature that asks sets `World.wants_shelter` as it prepares.
// For a surface, ask a little way along its normal, so that a wall is not its own roof.

// 0 under a mesh.
@default fn past_roofs(position: vec3f) -> f32 {
    return 1.0;
}

@default fn past_crowns(position: vec3f) -> f32 {
    return 1.0;
}

// 1 in the open, 0 under a roof, and between under crowns.
fn open_above(position: vec3f) -> f32 {
    return past_roofs(position) * past_crowns(position);
}
