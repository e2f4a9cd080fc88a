// Where water finds what it reflects, before it falls back on the sky. These answers find nothing.

// A ray that would go down meets the next wave, and goes up from that.
fn upwards(R: vec3f) -> vec3f {
    return vec3f(R.x, abs(R.y), R.z);
}

// How far the mirror serves the water at a place, from 0 to 1. It is `cover` metres deep.
@default fn mirror_share(position: vec3f, is_sea: bool, cover: f32) -> f32 {
    return 0.0;
}

// Metres from the water to what it mirrors.
@default fn mirror_reach(position: vec3f) -> f32 {
    return 0.0;
}

// These two give light times the share of it that they have, and that share.
@default fn in_mirror(position: vec3f, reach: f32, R: vec3f) -> vec4f {
    return vec4f(0.0);
}

@default fn echo_at(pixel: vec2u) -> vec4f {
    return vec4f(0.0);
}
