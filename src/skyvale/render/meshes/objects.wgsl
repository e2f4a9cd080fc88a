// The parts of a model share one number in `frame.instances`.
#import "render/frame/ids.wgsl"
#import "render/meshes/data.wgsl"

@hook fn mesh_object(instance: u32) -> u32 {
    return load_instance(instance).object;
}
