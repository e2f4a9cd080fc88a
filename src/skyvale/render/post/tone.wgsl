// Godot 4's five tone mappers, for standard dynamic range.

struct Tone {
    exposure: f32,
    white: f32,  // The light that becomes 1.
    agx_contrast: f32,
}

var<uniform> tone: Tone;

override TONE_MAP: u32 = 0;
const REINHARD = 1u;
const FILMIC = 2u;
const ACES = 3u;
const AGX = 4u;

// Hable's curve, with Godot's coefficients.
fn filmic_curve(x: vec3f) -> vec3f {
    return (x * (0.88 * x + 0.06) + 0.002) / (x * (0.88 * x + 0.6) + 0.06) - 1.0 / 30.0;
}

// Hill's fit of the ACES reference and output transforms.
fn aces_curve(x: vec3f) -> vec3f {
    return (x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.432951) + 0.238081);
}

// Written by rows, so colours multiply from the left.
const INTO_ACES = mat3x3f(
    0.59719, 0.35458, 0.04823,
    0.07600, 0.90834, 0.01566,
    0.02840, 0.13383, 0.83777,
);
const OUT_OF_ACES = mat3x3f(
    1.60475, -0.53108, -0.07367,
    -0.10208, 1.10813, -0.00605,
    -0.00327, -0.07276, 1.07602,
);
const INTO_AGX = mat3x3f(
    0.5448147465, 0.3737873984, 0.0813978551,
    0.1404169485, 0.7541375546, 0.1054454970,
    0.0888104196, 0.1788717564, 0.7323178240,
);
const OUT_OF_AGX = mat3x3f(
    1.9648874117, -0.8559884957, -0.1088989160,
    -0.2993133649, 1.3263979646, -0.0270845997,
    -0.1643527425, -0.2381839694, 1.4025367120,
);

// A power toe and a Reinhard shoulder, which meet at middle grey with one slope.
fn agx_curve(x: vec3f) -> vec3f {
    const GREY = 0.18;
    let slope = tone.agx_contrast * (1.0 - GREY);
    let raised = pow(clamp(x / GREY, vec3f(1e-20), vec3f(1.0)), vec3f(tone.agx_contrast));
    let toe = raised / (raised + (1.0 / GREY - 1.0));
    let over = max(x - GREY, vec3f(0.0));
    let reach = slope * (tone.white - GREY) * (tone.white - GREY) / (1.0 - GREY);
    return toe + slope * over * (1.0 + over / reach) / (1.0 + slope * over / (1.0 - GREY));
}

fn tone_mapped(light: vec3f) -> vec3f {
    let x = clamp(light, vec3f(0.0), vec3f(1e12));  // Its square must stay finite.
    let white = vec3f(tone.white);
    if TONE_MAP == REINHARD {
        return x * (1.0 + x / (white * white)) / (1.0 + x);
    } else if TONE_MAP == FILMIC {
        return filmic_curve(x) / filmic_curve(white).x;
    } else if TONE_MAP == ACES {
        return aces_curve(1.8 * x * INTO_ACES) * OUT_OF_ACES / aces_curve(1.8 * white).x;
    } else if TONE_MAP == AGX {
        return min(agx_curve(x * INTO_AGX), vec3f(1.0)) * OUT_OF_AGX;
    }
    return light;
}
