// What reaches the camera's place of each light, as light.wgsl has it for a surface there.
#import "render/frame/lamps.wgsl"
#import "render/frame/shade.wgsl"
#import "render/frame/view.wgsl"

var<storage, read_write> arriving_out: array<Light>; // The suns, and after their slots the lamps.

@compute @workgroup_size(1)
fn measure_lights() {
    for (var index = 0u; index < MOST_LIGHTS; index++) {
        var sun = lights.each[index];
        let unshaded = select(1.0, sunlight_at(view.eye, vec3f(0.0)), index == 0u);
        sun.color = light_color(index) * (unshaded * past_ground(index, view.eye));
        arriving_out[index] = sun;
    }
    var walk = lamps_near(view.eye);
    while next_lamp(&walk) {
        arriving_out[MOST_LIGHTS + walk.index] = lamp_past_shadows(walk.index, view.eye);
    }
}
