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

fn through_air(color: vec3f, position: vec3f) -> vec3f {
    return through_fog(through_weather(through_haze(color, position), position), position);
}

// A debug view puts its own colour in the place of the light.
@default fn painted(color: vec3f, position: vec3f) -> vec3f {
    return color;
}
