// Display colours: as texels between passes, and as the picture's bytes.

#import "render/frame/color.wgsl"

struct Output {
    size: vec2i,
    sharpen: f32,
    dither: f32,  // From peak to peak, in output steps.
}

var<uniform> output: Output;
var<storage, read_write> picture: array<u32>;

override TRANSPARENT: bool = false;
override WHOLE_QUADS: bool = false;  // The width is a multiple of 4, so no quad leaves its row.

fn premultiplied(color: vec4f) -> vec4f {
    return vec4f(color.rgb * color.a, color.a);
}

// A texel holds premultiplied linear colour. An opaque one keeps its luma in place of alpha.
fn display_texel(color: vec4f) -> vec4f {
    return vec4f(color.rgb, select(sqrt(max(luminance(color.rgb), 0.0)), color.a, TRANSPARENT));
}

// Brightness as it is seen, in which edges are found. An outline against nothing is an edge too.
fn luma(texel: vec4f) -> f32 {
    return select(texel.a, 0.75 * sqrt(max(luminance(texel.rgb), 0.0)) + 0.25 * texel.a, TRANSPARENT);
}

fn straight(texel: vec4f) -> vec4f {
    let alpha = select(1.0, texel.a, TRANSPARENT);
    return saturate(vec4f(texel.rgb / max(alpha, 1e-4), alpha));
}

// A pixel's sRGB bytes, red lowest. The dither is Roberts's R2 sequence, which has no clumps; it
// is the same on all channels and in all frames, so it adds neither colour noise nor flicker.
fn pixel_code(color: vec4f, pixel: vec2i) -> u32 {
    let noise = f32((u32(pixel.x) * 3242174889u + u32(pixel.y) * 2447445414u) >> 16u) / 65536.0;
    let rounding = 0.5 + (noise - 0.5) * output.dither;
    let bytes = vec3u(vec3i(255.0 * srgb_from_linear(color.rgb) + rounding));
    let rgb = bytes.r | (bytes.g << 8u) | (bytes.b << 16u);
    let alpha = u32(255.0 * color.a + 0.5);
    return select(rgb, select(rgb | (alpha << 24u), 0u, alpha == 0u), TRANSPARENT);
}

// Four pixels that follow each other in memory, and so fill whole words. A thread takes a quad
// that starts in its row; the quad may run on into the next.
struct Quad {
    index: i32,
    start: vec2i,
    exists: bool,
}

fn quad_of(thread: vec2u) -> Quad {
    let row = i32(thread.y);
    let index = ((row * output.size.x + 3) >> 2u) + i32(thread.x);
    let start = vec2i(4 * index - row * output.size.x, row);
    return Quad(index, start, all(start < output.size));
}

// It may lie below the last row.
fn unclamped_pixel_in(quad: Quad, k: i32) -> vec2i {
    let x = quad.start.x + k;
    let rows = select(i32((f32(x) + 0.5) / f32(output.size.x)), 0, WHOLE_QUADS);
    return vec2i(x - rows * output.size.x, quad.start.y + rows);
}

fn pixel_in(quad: Quad, k: i32) -> vec2i {
    return min(unclamped_pixel_in(quad, k), output.size - 1);
}

fn store_quad(quad: Quad, codes: vec4u) {
    if !quad.exists {
        return;
    }
    if TRANSPARENT {
        for (var k = 0; k < 4; k++) {
            picture[4 * quad.index + k] = codes[k];
        }
    } else {
        picture[3 * quad.index] = codes.x | (codes.y << 24u);
        picture[3 * quad.index + 1] = (codes.y >> 8u) | (codes.z << 16u);
        picture[3 * quad.index + 2] = (codes.z >> 16u) | (codes.w << 8u);
    }
}
