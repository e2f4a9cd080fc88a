// What weather does to light and to water. These answers are for a fair day.

// The share of a light that passes fog, rain and snow on its way down to a point.
@default fn past_weather(index: u32, position: vec3f) -> f32 {
    return 1.0;
}

// What becomes of the sky's `light` from a direction, on its way down to a point. `blur` runs from
// 0 for one ray to 1 for all that a matte surface takes in, with that direction as its normal.
@default fn sky_in_weather(light: vec3f, position: vec3f, direction: vec3f, blur: f32) -> vec3f {
    return light;
}

// The slope that raindrops give water, and the variance of what a pixel of `metres` cannot show.
@default fn rain_rings(position: vec3f, metres: f32) -> vec3f {
    return vec3f(0.0);
}
