// What the air does to light on its way to the view.

@default fn through_haze(color: vec3f, position: vec3f) -> vec3f {
    return color;
}

@default fn through_weather(color: vec3f, position: vec3f) -> vec3f {
    return color;
}

@default fn through_fog(color: vec3f, position: vec3f) -> vec3f {
    return color;
}

@default fn through_clouds(color: vec3f, position: vec3f) -> vec3f {
    return color;
}

fn through_air(color: vec3f, position: vec3f) -> vec3f {
    let clouded = through_clouds(through_haze(color, position), position);
    return through_fog(through_weather(clouded, position), position);
}

// 4π times the phase function of Henyey and Greenstein (1941).
fn scattering_lobe(cosine: f32, forwards: f32) -> f32 {
    let spread = 1.0 + forwards * forwards - 2.0 * forwards * cosine;
    return (1.0 - forwards * forwards) * inverseSqrt(spread) / spread;
}

// A debug view puts its own colour in the place of the light.
@default fn painted(color: vec3f, position: vec3f) -> vec3f {
    return color;
}
