// How the ground hides a light that sets. A rise is the sine of a light's elevation.

const HORIZON_FADE = 0.035; // A light fades over its last 2°, as a real sun does in the thick air.
const HORIZON_DEEPEST = 0.1; // Further below the horizontal than this, it reaches no summit.
const EARTH_RADIUS = 6.371e6; // Metres.

// The share of a light that is left at a place `height` metres above the lowest land. From there
// the horizon dips by sqrt(2 · height / radius). The fade is lowered by three times that, which for
// a peak of 1,000 m keeps the light whole until it meets that horizon.
fn over_horizon(rise: f32, height: f32) -> f32 {
    let lowered = min(3.0 * sqrt(2.0 * height / EARTH_RADIUS), HORIZON_DEEPEST);
    return smoothstep(0.0, HORIZON_FADE, rise + lowered);
}
