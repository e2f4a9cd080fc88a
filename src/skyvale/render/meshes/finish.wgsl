// The `Finish` of a mesh's pixel, from its material.
#import "render/frame/finish.wgsl"
#import "render/meshes/resolve.wgsl"

var finishes_out: texture_storage_2d<rgba32uint, write>;

@default fn store_pane(pixel: Pixel, spot: Spot, surface: Surface) {}

@hook fn store_finish(pixel: Pixel, spot: Spot, surface: Surface) -> f32 {
    let mesh = spot.instance.mesh;
    let coat = finish_record(mesh, 2u);
    let sheen = finish_record(mesh, 3u);
    let lit = f32(!has_flag(spot.instance, INSTANCE_UNLIT));
    let finish = Finish(
        finish_record(mesh, 4u).rgb * sample_slot(spot, SLOT_SPECULAR_COLOR).rgb,
        load_glass(mesh).transmission * sample_slot(spot, SLOT_TRANSMISSION).r,
        lit * coat.x * sample_slot(spot, SLOT_CLEARCOAT).r,
        coat.y * sample_slot(spot, SLOT_CLEARCOAT_ROUGHNESS).g,
        spot.side * mapped_normal(spot, SLOT_CLEARCOAT_NORMAL, coat.z),
        lit * sheen.rgb * sample_slot(spot, SLOT_SHEEN).rgb,
        sheen.a * sample_slot(spot, SLOT_SHEEN_ROUGHNESS).r,
    );
    if pixel.live {
        textureStore(finishes_out, pixel.at, pack_finish(finish));
    }
    store_pane(pixel, spot, surface);
    return sample_slot(spot, SLOT_SPECULAR).r;
}
