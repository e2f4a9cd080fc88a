// By night, what a lamp lights is hundreds of times as bright as the rest. It is the subject, so it
// may not clip as the sun may. Yet the night round it should still show.
#import "render/post/meter.wgsl"

const LAMPLIT_SHOWN = 0.3; // The most display light for the root mean square of a lamplit frame.
const MOST_DIMMING = 0.6; // The share of the stops to there that are taken.

@hook fn beside_lamps(gain: f32, thread: u32, under_day: f32) -> f32 {
    let ceiling = 4.0 * DAY_LIGHT; // Past it lie the bulbs themselves.
    let excess = gain * ceiling * power_mean(thread, 2.0, ceiling) / light_shown_as(LAMPLIT_SHOWN);
    return gain * pow(1.0 + square(excess), -0.5 * MOST_DIMMING * smoothstep(2.0, 5.0, under_day));
}

// What a lamp lights keeps its colour out to where it is hardly brighter than moonlit grass.
@hook fn cone_light() -> f32 {
    return DAY_LIGHT / 400.0;
}
