// Drawing the impostor atlas: every plant from every direction, in one orthographic view.
#import "render/frame/solids.wgsl"
#import "render/scatter/cut_parts.wgsl"
#import "render/scatter/impostors.wgsl"
#import "render/scatter/part_look.wgsl"

struct Bake { parts: u32 }

var<uniform> bake: Bake;
var<storage, read_write> texels: array<array<u32, 3>>;

// A plant of its natural height at the origin, and the map from there to a frame of the atlas.
struct Sitting {
    tree: Tree,
    axes: mat3x3f,
    origin: vec3f, // Pixel and reversed depth.
    scale: vec3f,
}

fn sitting(model: u32, column: u32) -> Sitting {
    let height = models.each[model].height;
    let upright = mat3x3f(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0);
    let tree = Tree(vec3f(0.0), height, upright, 1.0, model, 0u, 0.0, vec2f(0.0), vec3f(0.0), 0.0);
    let outline = models.each[model].frames[column / 3u].xy;
    let size = vec2f(2.0 * models.each[model].radius, outline.y - outline.x);
    let origin = (vec2f(f32(column), f32(model)) + vec2f(0.5, -outline.x / size.y)) * FRAME;
    let scale = vec3f(FRAME / (size * height), -view.reversed_per_metre);
    return Sitting(tree, baked_axes(column), vec3f(origin, 0.5), scale);
}

fn sitting_card(part: Part, pose: Sitting) -> Card {
    let pixels = pose.tree.height * sqrt(pose.scale.x * pose.scale.y);
    return card_of(part, pose.tree, Sway(), winds.now, 1.0, pixels, pose.axes[2]);
}

// What reaches past its own frame is cut off.
@hook fn may_cover(fragment: Fragment) -> bool {
    let tile = fragment.pixel / vec2u(FRAME);
    return tile.x + 256u * tile.y == (fragment.id.x & ID_MASK);
}

@compute @workgroup_size(64)
fn draw_frames(@builtin(global_invocation_id) thread: vec3u) {
    let index = min(thread.x, bake.parts - 1u);
    let part = parts[index];
    let pose = sitting((part.kind >> 8u) & 255u, thread.y);
    let card = sitting_card(part, pose);
    raster_part(
        part, card, pose.axes[2], vec4f(pose.origin + card.corner * pose.axes * pose.scale, 1.0),
        vec4f(card.across * pose.axes * pose.scale, 0.0), vec4f(card.along * pose.axes * pose.scale, 0.0),
        make_id(KIND_TREE, thread.y + 256u * pose.tree.model, index),
    );
}

// Writes the three textures of atlas.wgsl side by side, with zeros where nothing was drawn.
@compute @workgroup_size(8, 8)
fn shade_frames(@builtin(global_invocation_id) thread: vec3u) {
    let texel = thread.y * u32(view.size.x) + thread.x;
    let tile = thread.xy / vec2u(FRAME);
    let pose = sitting(tile.y, tile.x);
    let seen = (vec3f(vec2f(thread.xy) + 0.5, reversed_depth_at(texel)) - pose.origin) / pose.scale;
    let part = parts[id_at(texel).y & ID_MASK];
    let card = sitting_card(part, pose);
    let look = part_look(part, card, pose.tree, pose.axes * seen, pose.axes[2], 1.0 / pose.scale.y);
    let v = (f32(thread.y % u32(FRAME_HEIGHT)) + 0.5) / FRAME.y;
    let ahead = seen.z / pose.tree.height - v * card_slope(vec3f(0.0, 1.0, 0.0), pose.axes[2]);
    let depth = 0.5 + 0.5 * ahead / models.each[tile.y].frames[tile.x / 3u].z;
    if reversed_depth_at(texel) > 0.0 {
        texels[texel] = array(
            pack4x8unorm(vec4f(1.0, depth, 0.0, 0.0)),
            pack4x8unorm(vec4f(sqrt(look.albedo), look.transmission)),
            pack4x8unorm(vec4f(0.5 + 0.5 * (look.normal * pose.axes), look.openness)),
        );
    }
}
