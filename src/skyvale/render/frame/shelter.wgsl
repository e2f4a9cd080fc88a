// What keeps off rain and snow. A feature that asks sets `World.wants_shelter` as it prepares.

// 1 in the open, 0 under a roof, and between under crowns. For a surface, ask a little way along
// its normal, so that a wall is not its own roof.
@default fn open_above(position: vec3f) -> f32 {
    return 1.0;
}
