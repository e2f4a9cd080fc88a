// What a translated sky shader asks of its host. language/variant.py has the contract.

struct SkyInputs {
    position: vec3f,
    time: f32,
    wind_offset: vec2f,
    wind: vec2f,
    weather: vec4f,  // OVERCAST, RAIN, SNOW and VISIBILITY.
    directions: array<vec4f, 4>,  // With each light's angular diameter.
    colors: array<vec4f, 4>,  // With each light's energy.
}

var<uniform> sky_inputs: SkyInputs;

fn host_time() -> f32 { return sky_inputs.time; }
fn host_position() -> vec3f { return sky_inputs.position; }
fn host_wind_offset() -> vec2f { return sky_inputs.wind_offset; }
fn host_wind() -> vec2f { return sky_inputs.wind; }
fn host_overcast() -> f32 { return sky_inputs.weather.x; }
fn host_rain() -> f32 { return sky_inputs.weather.y; }
fn host_snow() -> f32 { return sky_inputs.weather.z; }
fn host_visibility() -> f32 { return sky_inputs.weather.w; }
fn host_light_direction(slot: i32) -> vec3f { return sky_inputs.directions[slot].xyz; }
fn host_light_size(slot: i32) -> f32 { return sky_inputs.directions[slot].w; }
fn host_light_color(slot: i32) -> vec3f { return sky_inputs.colors[slot].rgb; }
fn host_light_energy(slot: i32) -> f32 { return sky_inputs.colors[slot].w; }

// Each canvas has its own. The lights' transmittance and the clouds' shadow have no pixels.
@default fn host_pixel_angle() -> f32 { return 0.0; }

// land.wgsl has the answers for land that reaches the clouds.
@default fn host_land_height(xz: vec2f) -> f32 { return -1e5; }
@default fn host_land_shadow(position: vec3f) -> f32 { return 1.0; }

// The map cannot be read while it is drawn.
@default fn radiance_at(direction: vec3f, lod: f32) -> vec4f { return vec4f(0.0, 0.0, 0.0, 1.0); }

// A kernel that runs a shader adds nans.wgsl.
@default fn count_nan(is_nan: bool) {}

override RADIANCE_SIZE: i32 = 256;
fn radiance_size() -> i32 { return RADIANCE_SIZE; }
