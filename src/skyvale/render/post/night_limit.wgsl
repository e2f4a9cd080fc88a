// A painted night is about as bright as a real dusk, so the meter alone would show it as one.

#import "render/frame/night.wgsl"
#import "render/post/meter.wgsl"

var<uniform> night_sky: NightSky;

const NIGHT_SKY_SHOWN = 0.055; // The display light of a moonlit sky.

@hook fn within_night(gain: f32) -> f32 {
    let most = light_shown_as(NIGHT_SKY_SHOWN) / night_sky.typical;
    return gain * pow(min(most / gain, 1.0), night_sky.share);
}
