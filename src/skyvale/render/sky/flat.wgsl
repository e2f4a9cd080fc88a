// In the place of a translated shader, for a background of one colour.

struct SkyInput {
    eyedir: vec3f, sky_coords: vec2f, screen_uv: vec2f, fragcoord: vec4f,
    half_res_color: vec4f, quarter_res_color: vec4f,
}
struct SkyOutput { color: vec3f, alpha: f32, fog: vec4f }

// The canvas's gain is the colour.
fn sky_main(input: SkyInput) -> SkyOutput {
    return SkyOutput(vec3f(1.0), 1.0, vec4f(0.0));
}
