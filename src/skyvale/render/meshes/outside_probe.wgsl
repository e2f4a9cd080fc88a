// A probe does not see the object that it stands in.
#import "render/meshes/cull.wgsl"

struct ProbeHost { low: vec3f, high: vec3f }

var<uniform> probe_host: ProbeHost;

// A floor under the object stays: its clusters are too large, or too low.
@hook fn is_left_out(centre: vec3f, radius: f32) -> bool {
    let margin = 0.01 * (probe_host.high - probe_host.low) + 1e-4 * distance(probe_host.low, probe_host.high);
    let inside = all(centre > probe_host.low + margin * vec3f(-1.0, 0.1, -1.0)) && all(centre < probe_host.high + margin);
    return inside && radius < 2.0 * distance(probe_host.low, probe_host.high);
}
