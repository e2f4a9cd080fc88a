// An orthographic camera's view is drawn from far behind it, but its sight starts level with it.
#import "render/frame/view.wgsl"

@hook fn line_of_sight(position: vec3f) -> vec3f {
    return view.forward * max(dot(position - view.eye, view.forward), 1e-3);
}
