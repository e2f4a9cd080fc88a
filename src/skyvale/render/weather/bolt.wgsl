// A bolt of lightning.
#import "render/frame/air.wgsl"
#import "render/weather/streaks.wgsl"

const BOLT_SEGMENTS = 512u;
const BOLT_COLOR = vec3f(0.9, 0.8, 1.3);
const CHANNEL_RADIUS = 1.1; // Metres, as a lens shows it.

struct Bolt { foot: vec3f, light: f32, scale: f32 }
struct BoltShape { ends: array<vec4f, 1024> } // Two for each segment: from the foot, and brightness.
var<uniform> bolt: Bolt;
var<uniform> bolt_shape: BoltShape;

@compute @workgroup_size(64)
fn list_bolt(@builtin(global_invocation_id) id: vec3u) {
    let start = bolt_shape.ends[2u * id.x];
    let end = bolt_shape.ends[2u * id.x + 1u];
    let position = bolt.foot + bolt.scale * start.xyz;
    var streak = streak_between(position, bolt.foot + bolt.scale * end.xyz, CHANNEL_RADIUS);
    let wanted = streak.radius;
    streak.radius = clamp(wanted, THINNEST_STREAK, WIDEST_STREAK);
    // Neighbours overlap at their round ends.
    let length = distance(streak.start.xy, streak.end.xy);
    let share = min(wanted / streak.radius, 1.0) * length / (length + streak.radius);
    // Drops turn light by so little that a bolt shows from much farther than the land does.
    let clear = sqrt(saturate(through_weather(vec3f(1.0), position) - through_weather(vec3f(0.0), position)));
    streak.added = vec4f(BOLT_COLOR * sqrt(clear) * (bolt.light * start.w * share / streak_unit()), 0.0);
    list_streak(streak);
}
