// What the sky's survey tells the exposure meter.

struct NightSky {
    typical: f32, // Its luminance.
    share: f32, // 0 by day and 1 at night.
}
