// Classifying on a GPU, whose caches suit tiles and whose many threads would queue at the counters.
#import "render/raster/classify.wgsl"

var<workgroup> next_slots: array<atomic<u32>, LISTS>;

@hook fn take_slot(list: u32) -> u32 {
    return atomicAdd(&next_slots[list], 1u);
}

// A group counts its blocks, takes that much room in each list, and fills it.
@compute @workgroup_size(8, 8)
fn classify_tiles(@builtin(global_invocation_id) block: vec3u, @builtin(local_invocation_index) lane: u32) {
    if lane < LISTS {
        atomicStore(&next_slots[lane], 0u);
    }
    workgroupBarrier();
    let masks = classify(block.xy);
    for (var list = 0u; list < LISTS; list++) {
        if extractBits(masks[list / 4u], 8u * (list & 3u), 8u) != 0u {
            atomicAdd(&next_slots[list], 1u);
        }
    }
    workgroupBarrier();
    if lane < LISTS && atomicLoad(&next_slots[lane]) > 0u {
        atomicStore(&next_slots[lane], atomicAdd(&counters[lane].length, atomicLoad(&next_slots[lane])));
    }
    workgroupBarrier();
    list_block(block.xy, masks);
}
