// Where each pixel of any camera looks, and where it shows a point. It declares no bindings, so
// the `CameraOptics` may be a uniform or one of an array.
//
// Pixels count from the top left, with centres at halves. A pixel's "spot" is its offset from
// `centre` over `focal`: a tangent, an angle in radians or metres, by the model. The distortion
// is that of OpenCV's `projectPoints` and `fisheye::projectPoints`.
#import "gpu/library/math.wgsl"

const OPTICS_PINHOLE = 0u;
const OPTICS_DISTORTED = 1u;
const OPTICS_FISHEYE = 2u;
const OPTICS_EQUIRECTANGULAR = 3u;
const OPTICS_ORTHOGRAPHIC = 4u;

struct CameraOptics {
    position: vec3f,
    model: u32,
    right: vec3f,
    near: f32,
    down: vec3f,
    skew: f32, // Pixels across for a spot's unit down.
    forward: vec3f,
    reach: f32, // The largest undistorted spot that the lens takes in.
    focal: vec2f,
    centre: vec2f,
    numerator: vec4f, // Of the radial factor, for r² to r⁸.
    denominator: vec4f,
    prism: vec4f,
    tangential: vec2f,
    size: vec2f,
}

struct CameraRay {
    origin: vec3f,
    direction: vec3f, // Of length 1.
    exists: bool, // False outside the lens's image circle.
}

fn radial_factor(optics: CameraOptics, r2: f32) -> f32 {
    let powers = r2 * vec4f(1.0, r2, r2 * r2, r2 * r2 * r2);
    return (1.0 + dot(optics.numerator, powers)) / (1.0 + dot(optics.denominator, powers));
}

fn distorted_spot(optics: CameraOptics, spot: vec2f) -> vec2f {
    let r2 = dot(spot, spot);
    let p = optics.tangential;
    let decentred = 2.0 * spot.x * spot.y * p + p.yx * (r2 + 2.0 * spot * spot);
    return spot * radial_factor(optics, r2) + decentred + r2 * (optics.prism.xz + r2 * optics.prism.yw);
}

// Bisection finds the radius, on the side of the fold that is real. Newton's method does the rest.
fn undistorted_spot(optics: CameraOptics, bent: vec2f) -> vec2f {
    let radius = max(length(bent), 1e-12);
    var found = 0.5 * optics.reach;
    var stride = 0.25 * optics.reach;
    for (var turn = 0; turn < 10; turn++) {
        found += select(-stride, stride, found * radial_factor(optics, found * found) < radius);
        stride *= 0.5;
    }
    var spot = bent * (found / radius);
    for (var turn = 0; turn < 5; turn++) {
        let here = distorted_spot(optics, spot);
        let across = distorted_spot(optics, spot + vec2f(1e-3, 0.0)) - here;
        let down = distorted_spot(optics, spot + vec2f(0.0, 1e-3)) - here;
        let miss = bent - here;
        let area = max(across.x * down.y - across.y * down.x, 1e-12);
        spot += 1e-3 / area * vec2f(miss.x * down.y - miss.y * down.x, across.x * miss.y - across.y * miss.x);
        spot *= min(optics.reach / max(length(spot), 1e-12), 1.0);
    }
    return spot;
}

// The ray through a point of the picture.
fn camera_ray(optics: CameraOptics, pixel: vec2f) -> CameraRay {
    let offset = pixel - optics.centre;
    let bent = vec2f(offset.x - optics.skew * offset.y / optics.focal.y, offset.y) / optics.focal;
    var start = vec2f(0.0);
    var way = vec3f(bent, 1.0); // Right, down and ahead.
    var exists = true;
    if optics.model == OPTICS_DISTORTED || optics.model == OPTICS_FISHEYE {
        let spot = undistorted_spot(optics, bent);
        exists = length((distorted_spot(optics, spot) - bent) * optics.focal) < 0.05;
        let angle = max(length(spot), 1e-12);
        // A GPU's sine has an absolute error, which would tell near the axis.
        let sinc = select(sin(angle) / angle, 1.0 - angle * angle / 6.0, angle < 0.05);
        way = select(vec3f(spot, 1.0), vec3f(spot * sinc, cos(angle)), optics.model == OPTICS_FISHEYE);
    } else if optics.model == OPTICS_EQUIRECTANGULAR {
        way = vec3f(sin(bent.x) * cos(bent.y), sin(bent.y), cos(bent.x) * cos(bent.y));
    } else if optics.model == OPTICS_ORTHOGRAPHIC {
        start = bent;
        way = vec3f(0.0, 0.0, 1.0);
    }
    let axes = mat3x3f(optics.right, optics.down, optics.forward);
    return CameraRay(optics.position + axes * vec3f(start, 0.0), normalize(axes * way), exists);
}

// Where the picture shows an offset from the camera's position. What the lens does not take in is
// put at its rim.
fn camera_pixel(optics: CameraOptics, offset: vec3f) -> vec2f {
    let way = offset * mat3x3f(optics.right, optics.down, optics.forward);
    let aside = max(length(way.xy), 1e-20);
    var bent = way.xy;
    if optics.model == OPTICS_EQUIRECTANGULAR {
        bent = vec2f(angle_of(way.z, way.x), angle_of(length(way.xz), way.y));
    } else if optics.model == OPTICS_PINHOLE {
        bent /= max(way.z, 1e-6 * aside);
    } else if optics.model != OPTICS_ORTHOGRAPHIC {
        let radius = select(aside / max(way.z, 1e-6 * aside), angle_of(way.z, aside), optics.model == OPTICS_FISHEYE);
        bent = distorted_spot(optics, way.xy * (min(radius, optics.reach) / aside));
    }
    return optics.centre + optics.focal * bent + vec2f(optics.skew * bent.y, 0.0);
}

// The angle of (x, y), also where x is 0, at which WGSL's `atan2` may give anything.
fn angle_of(x: f32, y: f32) -> f32 {
    return atan2(y, select(x, 1e-20, abs(x) < 1e-20));
}
