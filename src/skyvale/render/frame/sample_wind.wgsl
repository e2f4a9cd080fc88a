#import "render/frame/wind.wgsl"

var<storage, read> points: array<vec2f>;
var<storage, read_write> gusts: array<f32>;

@compute @workgroup_size(64)
fn sample_wind(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&gusts) {
        gusts[id.x] = gust(winds.now, points[id.x]);
    }
}
