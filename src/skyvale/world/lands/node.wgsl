// A node of the network of streams.

const UNITS_A_METRE = 1024.0;  // Of height.
const STEEPNESS_ONE = 256;
const AREA_SIDE = 16.0;  // Metres.

struct Node {
    height: i32,
    area: i32,  // That drains through it, in squares of AREA_SIDE.
    steepness: i32,  // A factor on its slope: fast uplift or hard rock.
    link: i32,  // The neighbour that it drains to.
    is_settled: bool,  // It lies on a stream of a coarser grid, and keeps its height and area.
    offset: vec2i,  // From the middle of its cell to that stream.
}

var nodes: texture_2d<u32>;

fn node_at(at: vec2i) -> Node {
    let last = vec2i(textureDimensions(nodes)) - 1;
    let texel = bitcast<vec4i>(textureLoad(nodes, clamp(at, vec2i(0), last), 0));
    let offset = ((vec2i(texel.w) >> vec2u(8u, 16u)) & vec2i(255)) - 128;
    return Node(texel.x, texel.y, texel.z, texel.w & 15, (texel.w & 16) != 0, offset);
}
