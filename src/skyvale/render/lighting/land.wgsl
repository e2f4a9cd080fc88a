// Meadow, forest and rock together, as they light a thing from below.
fn land_albedo() -> vec3f {
    return vec3f(0.085, 0.1, 0.045);
}
