// What other features may ask about the ground. These answers are for a scene without terrain;
// render/terrain/lookup.wgsl has the real ones. Positions are world metres.

// Each from 0 to 1.
struct GroundCover {
    meadow: f32,  // Share where grass grows: none on rock, scree, snow, shore or lake bed.
    canopy: f32,  // Share under crowns.
    dryness: f32,  // High on convex, sunny and high ground.
    wetness: f32,  // High where water gathers.
}

@default fn ground_height(xz: vec2f) -> f32 {
    return 0.0;
}

@default fn ground_normal(xz: vec2f) -> vec3f {
    return vec3f(0.0, 1.0, 0.0);
}

@default fn ground_cover(xz: vec2f) -> GroundCover {
    return GroundCover(1.0, 0.0, 0.3, 0.0);
}

// From afar, with the woods and the water on it.
@default fn ground_albedo(xz: vec2f) -> vec3f {
    return vec3f(0.0);
}

// What footpaths and tracks leave of the ground; render/terrain/wear.wgsl knows.
struct PathWear {
    past_edge: f32,  // Metres to the nearest, up to 4; below 0 on it.
    turf: f32,  // 0 on its bare soil, and 1 off it.
    spared: f32,  // The share of its height that grass keeps.
}

@default fn path_wear(xz: vec2f) -> PathWear {
    return PathWear(1e4, 1.0, 1.0);
}

// The share of the shadow-casting light that passes the mountains: 1 is lit.
@default fn terrain_shadow(position: vec3f) -> f32 {
    return 1.0;
}

// The share of skylight that passes the mountains round the ground under `position`.
@default fn terrain_openness(position: vec3f) -> f32 {
    return 1.0;
}

// The same for any light, from `steps` heights on the way to it: slower, and softer.
@default fn marched_terrain_shadow(position: vec3f, towards: vec3f, steps: u32) -> f32 {
    return 1.0;
}

// Metres above the terrain's lowest point, up to those of its highest.
@default fn height_in_relief(position: vec3f) -> f32 {
    return 0.0;
}
