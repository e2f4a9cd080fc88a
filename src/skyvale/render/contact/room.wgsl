// `mesh_room`, from square maps of the ground.
#import "gpu/library/math.wgsl"
#import "render/frame/contact.wgsl"

const MOST_ROOM = 2.0; // Metres. What is farther counts as out of the way.
const HEADROOM = 64.0; // A cell of `tread` holds these metres less a height, so that 0 is nothing.

// For each map, finest first: the x and z of its middle, and cells a metre; or zeros.
struct RoomMaps { each: array<vec4f, 3>, side: u32 }

var<uniform> room_maps: RoomMaps;
var<storage, read> rooms: array<f32>;

fn is_on_room_map(map: vec4f, xz: vec2f) -> bool {
    // Near its rim, a map does not know of the meshes just outside.
    return map.z > 0.0 && all((abs(xz - map.xy) + MOST_ROOM) * map.z < vec2f(0.5 * f32(room_maps.side)));
}

@hook fn mesh_room(xz: vec2f) -> MeshRoom {
    let index = select(select(2u, 1u, is_on_room_map(room_maps.each[1], xz)), 0u, is_on_room_map(room_maps.each[0], xz));
    let map = select(select(room_maps.each[2], room_maps.each[1], index == 1u), room_maps.each[0], index == 0u);
    let side = room_maps.side;
    let texel = clamp((xz - map.xy) * map.z + 0.5 * f32(side) - 0.5, vec2f(0.0), vec2f(f32(side) - 1.01));
    let at = (select(0u, index, map.z > 0.0) * side + u32(texel.y)) * side + u32(texel.x);
    let found = vec4f(rooms[at], rooms[at + 1u], rooms[at + side], rooms[at + side + 1u]);
    let t = fract(texel);
    let column = mix(found.xy, found.zw, t.y);
    let row = mix(found.xz, found.yw, t.x);
    let metres = mix(column.x, column.y, t.x);
    let is_near = is_on_room_map(map, xz) && metres < 0.99 * MOST_ROOM;
    return MeshRoom(select(FAR, metres, is_near), vec2f(column.y - column.x, row.y - row.x) * map.z * f32(is_near), is_near);
}
