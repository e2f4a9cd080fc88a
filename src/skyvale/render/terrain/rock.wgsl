// Bare rock. Its beds and joints are a solid pattern that the ground cuts through, so they are sharp
// and unstretched on any slope, and run on through the ledges. A tile roughens the faces between.
#import "render/terrain/grain.wgsl"

@varied override BEDS: u32 = 0u; // How many the terrain has.

var rock_tile: texture_2d<f32>;

const MOST_BEDS = 32;

// From the bottom up: each bed's top, in x; and its colour as a factor on the rock's, and its hardness.
struct Beds { tops: array<vec4f, MOST_BEDS>, looks: array<vec4f, MOST_BEDS> }

var<uniform> beds: Beds;

const ROCK_SCALES = 2u + u32(CLOSE_DETAIL);
const LARGEST_ROCK = 1500.0;  // Metres across the tile.
const ROCK_STEP = 5.3;
const ROCK_KEPT_TO = 1.0;  // Pixels a texel, at which a tile starts to fade.

const BLOCK_SCALES = 3u + u32(CLOSE_DETAIL);
const LARGEST_BLOCK = 75.0;  // Metres.
const BLOCK_STEP = 3.1;
const SMALLEST_BLOCK_PIXELS = 3.5;

const BANDS_METRES = 330.0;  // Up the tile of thin beds.
const SPOTS_METRES = 6.0;  // Across the tile of lichens.

const SCREE_SHADE = vec3f(0.86, 0.85, 0.8);  // These three are factors on the rock's colour.
const LICHEN_GREY = vec3f(0.76, 0.77, 0.78);
const CLIFF_SHADE = 0.8;

// `color` is a factor, of which `bands` is the thin beds' part. `sunlight` is the share that its own
// steps let by, and `spots` is a mottled tile.
struct Rock { grain: Grain, color: vec3f, bands: vec3f, sunlight: f32, hardness: f32, spots: vec4f }

// Metres up through the beds.
fn bed_level(spot: Spot) -> f32 {
    return spot.position.y - dot(spot.rock.dip, spot.position.xz);
}

// The colour factor and the hardness at a level, averaged over `blur` metres.
fn bed_at(level: f32, blur: f32) -> vec4f {
    var look = beds.looks[0];
    for (var index = 1u; index < BEDS; index++) {
        look = mix(look, beds.looks[index], saturate((level - beds.tops[index - 1u].x) / blur + 0.5));
    }
    return select(vec4f(1.0, 1.0, 1.0, 0.5), look, BEDS > 0u);
}

// Of the three planes, the two that a surface faces most.
// The first faces x and the second z, unless the level one has taken its place.
struct Planes { first: vec2f, second: vec2f, shares: vec2f, is_top: vec2<bool> }

fn planes_of(spot: Spot) -> Planes {
    let p = spot.position * vec3f(1.0, mix(0.75, 1.1, spot.rock.bedding), 1.0); // Massive rock weathers into ribs.
    let facing = abs(spot.normal) * vec3f(1.0, 0.8, 1.0);
    let least = min(facing.x, min(facing.y, facing.z));
    let weights = normalize(pow(facing - least + 1e-4, vec3f(3.0)));
    let is_top = vec2(facing.x == least, facing.z == least && facing.x != least);
    return Planes(select(p.zy, p.xz, is_top.x), select(p.xy + 0.43 * LARGEST_ROCK, p.xz, is_top.y), select(weights.xz, weights.yy, is_top), is_top);
}

fn rough_grain(spot: Spot, planes: Planes, roughness: f32) -> Grain {
    let is_top = planes.is_top;
    // Sizes step down from the largest. A tile enlarged far past its texels would only add blur,
    // so it fades, and a finer one takes its turn.
    let blur = sqrt(spot.pixel * spot.blur);
    let zoom = max(log2(LARGEST_ROCK / (1024.0 * ROCK_KEPT_TO * blur)) / log2(ROCK_STEP), 0.0);
    var metres = LARGEST_ROCK / pow(ROCK_STEP, floor(zoom));
    var grain = Grain();
    for (var i = 0u; i < ROCK_SCALES; i++) {
        let age = zoom - floor(zoom) - f32(i);
        let weathered = mix(0.6, 1.0, smooth_ramp(3.0, 8.0, log2(metres)));  // Small forms are smoother.
        // The mips average facets to a plane, though their shadows would still show. This makes up for it.
        let restored = mix(0.7, 1.6, smooth_ramp(-0.1, -1.4, age));
        let strength = roughness * weathered * restored * saturate(1.0 - age) * saturate(2.0 * (age + f32(ROCK_SCALES) - 1.0));
        let a = planes.shares.x * tile_at(rock_tile, planes.first, metres, 0.75 * spot.blur);
        let b = planes.shares.y * tile_at(rock_tile, planes.second, metres, 0.75 * spot.blur);
        let slope = select(vec3f(0.0, a.y, a.x), vec3f(a.x, 0.0, a.y), is_top.x) + select(vec3f(b.xy, 0.0), vec3f(b.x, 0.0, b.y), is_top.y);
        grain.lean -= 2.6 * strength * slope;
        grain.proud += 0.55 * strength * (a.z + b.z);
        grain.tone += 0.85 * strength / sqrt(weathered) * (a.w + b.w);
        metres /= ROCK_STEP;
    }
    return grain;
}

// From -1 to 1, in straight pieces.
fn zigzags(x: vec3f) -> vec3f {
    return 4.0 * abs(fract(x) - 0.5) - 1.0;
}

// The block at a point, among those about `metres` long. Each bed has its own joints, and each
// block its own tilt; one that has weathered back lies in the shade of its neighbours.
fn block_at(spot: Spot, metres: f32, scale: u32, bedding: f32, rough: Grain) -> Rock {
    let angle = 0.5 + 0.37 * f32(scale);
    let strike = vec2f(cos(angle), sin(angle));
    // Thin beds break into slabs, and massive rock into leaning pillars.
    let is_slab = f32(scale % 2u == 1u);
    let thin = mix(mix(0.45, 1.0, is_slab), mix(0.7, 3.2, is_slab), spot.rock.bedding);
    let slant = (1.0 - spot.rock.bedding) * vec2f(cos(2.4 * f32(scale)), sin(2.4 * f32(scale)));
    let bed_axis = vec3f(-spot.rock.dip.x, 1.0, -spot.rock.dip.y) + 0.9 * vec3f(slant.x, 0.0, slant.y);
    let axes = mat3x3f(vec3f(strike.x, 0.0, strike.y), thin * bed_axis, vec3f(-strike.y, 0.0, strike.x)) * (1.0 / metres);
    var q = spot.position * axes;
    let swing = zigzags(0.23 * q.yzx + 0.17 * q.zxy);
    let crooked = 0.2 * swing + 0.045 * zigzags(vec3f(0.9, 1.3, 1.1) * (q.yzx + 0.6 * q.zxy) + swing);
    let pixels = pixel_spans(spot, axes);
    q += crooked * vec3f(1.0, mix(1.0, 0.4, spot.rock.bedding), 1.0) + 9.0 * pixels * vec3f(rough.tone, rough.proud, -rough.tone);
    q.y += 0.33 * zigzags(vec3f(0.37 * q.y)).x + 0.12 * zigzags(vec3f(0.61 * q.y)).x;

    let row = hash_cell(vec2i(i32(floor(q.y)), 0), scale);
    let bed = unpack4x8unorm(row) - 0.5;
    let stretch = exp2(1.2 * bed.z - 0.2);
    q = vec3f(q.x * stretch + 9.0 * bed.x + 0.7 * bed.y * fract(q.y), q.y, q.z * stretch + 9.0 * bed.y + 0.7 * bed.x * fract(q.y));
    let block = unpack4x8unorm(hash_cell(vec2i(floor(q.xz)), row)) - 0.5;
    let inside = fract(q);
    let span = pixels * vec3f(stretch, 1.0, stretch);
    let to_edges = min(inside, 1.0 - inside) / span;  // In pixels.
    let clear = saturate(1.5 * min(to_edges.x, min(to_edges.y, to_edges.z)));
    let shows = saturate(2.0 - 4.0 * max(span.x, max(span.y, span.z)));

    // Metres that it lies back. Soft beds do so as a whole.
    let back = mix(block.w, 0.5 * block.w + 0.9 * bed.w, bedding * is_slab);
    let depth = 0.5 * min(metres, 20.0) / max(thin, 1.0) * max(back - 0.06 - dot(block.xyz, inside - 0.5) + 0.5 * rough.tone, 0.0);
    let light = lights.each[0].direction;
    let rising = max(dot(light, spot.normal), 0.1);
    let way = (light - rising * spot.normal) * axes * vec3f(stretch, 1.0, stretch) * (depth / rising);
    let gaps = select(inside, 1.0 - inside, way > vec3f(0.0));
    let hidden = saturate((min(abs(way), vec3f(0.6)) - gaps) / span + 0.5) - saturate(0.5 - gaps / span);
    let shadow = max(hidden.x, max(hidden.y, hidden.z));
    // Some joints gape.
    let gape = max(vec3f(block.x, 0.6 * bedding * is_slab + bed.w - 0.1, block.y) - 0.1 + 0.3 * swing.yzx + 1.2 * rough.tone, vec3f(0.0)) * min(0.05 / span, vec3f(2.5));
    let cracks = saturate(gape - to_edges + 0.5) * min(2.0 * gape, vec3f(1.0));
    let crack = max(cracks.x, max(cracks.y, cracks.z));
    // On a slope, a bed is a step: its face is steeper, and its top is level.
    let tread = saturate((inside.y - 0.5 - 0.5 * (1.0 - square(spot.normal.y)) + 0.08) / span.y + 0.5);
    let step = (tread - 0.5 * square(spot.normal.y) - 0.08) * bedding * is_slab * max(0.5 - bed.w, 0.0);

    let lean = clear * (1.05 * block.xyz + vec3f(0.0, 1.3 * step, 0.0));
    let tone = clear * (0.13 * block.z + 0.25 * bedding * is_slab * bed.x) - 0.22 * crack;
    return Rock(Grain(shows * lean, shows * (-0.12 * back * clear - 0.2 * crack), shows * tone), vec3f(), vec3f(), 1.0 - shows * shadow, 0.0, vec4f());
}

// No block is larger than `largest` metres. With 0 there are none, which is quicker.
fn rock_at(spot: Spot, mottles: Mottles, roughness: f32, largest: f32) -> Rock {
    let planes = planes_of(spot);
    let rough = rough_grain(spot, planes, roughness * clamp(1.0 - 0.3 * spot.rock.bedding + 1.2 * mottles.vast.x + 1.6 * mottles.broad.w, 0.45, 1.15));
    let level = bed_level(spot) + 9.0 * mottles.broad.x + 4.0 * spot.blur * rough.tone;
    let rise = pixel_spans(spot, mat3x3f(vec3f(-spot.rock.dip.x, 1.0, -spot.rock.dip.y), vec3f(), vec3f())).x;
    let bed = bed_at(level, 1.5 * rise + 0.5);
    let bedding = saturate(spot.rock.bedding * (1.7 - 1.4 * bed.w + 1.5 * mottles.vast.w));
    let section = vec2f(0.02 * (spot.position.x + spot.position.z), level);
    let layered = tile_at(mottle_tile, section, BANDS_METRES, 1.3 * rise);
    let bands = exp2(bedding * (1.5 * layered.x + vec3f(0.0, 0.45, 0.8) * layered.y));
    // A hard bed has a lit top, and shades the soft one under it, for as far as it runs.
    let above = tile_at(mottle_tile, section + vec2f(0.0, 0.5 + 1.5 * rise), BANDS_METRES, 1.3 * rise);
    let juts = clamp(11.0 * (layered.z - above.z), -1.0, 1.0) * roughness * bedding * smooth_ramp(0.03, 0.25, rise)
        * mix(0.45, 1.0, smooth_ramp(-0.12, 0.12, mottles.broad.y + 0.5 * rough.proud)) * mix(1.0, 0.5, ramp(1.5, 6.0, rise));
    let ledged = Grain(vec3f(0.0, 0.8 * juts, 0.0), 0.1 * juts, 0.08 * juts);
    var spots = vec4f();
    if CLOSE_DETAIL {
        spots = planes.shares.x * tile_at(mottle_tile, planes.first, SPOTS_METRES, spot.blur) + planes.shares.y * tile_at(mottle_tile, planes.second, SPOTS_METRES, spot.blur);
    }
    var rock = Rock(joined(rough, ledged), bed.rgb * bands, bands, smooth_ramp(-1.1, -0.3, juts), bed.w, spots);

    let zoom = max(log2(LARGEST_BLOCK / (SMALLEST_BLOCK_PIXELS * spot.pixel)) / log2(BLOCK_STEP) - f32(BLOCK_SCALES - 1u), 0.0);
    var i = 0u;
    loop { // Tested at its foot, since a software driver would run a `for` once more.
        let scale = u32(zoom) + i;
        let metres = LARGEST_BLOCK * pow(BLOCK_STEP, -f32(scale));
        let block = block_at(spot, metres, scale, bedding, rough);
        // Rock is shattered in some places and whole in others, and the smallest blocks are rare.
        let broken = smooth_ramp(-0.16, 0.1, select(mottles.broad.z, mottles.fine.y, metres < 4.0) * select(1.0, -1.0, scale % 2u == 0u));
        let kept = saturate(f32(i) + 1.0 - fract(zoom)) * saturate(2.0 - metres / max(largest, 1e-6)) * mix(0.5, 1.0, smooth_ramp(0.03, 0.4, metres));
        let massive = smooth_ramp(0.55, 0.9, bed.w) * ramp(12.0, 3.0, metres);
        let strength = roughness * kept * mix(0.25, 1.0, broken) * (1.0 - 0.5 * massive);
        rock.grain = joined(rock.grain, scaled(block.grain, strength));
        rock.sunlight *= mix(1.0, block.sunlight, saturate(1.5 * strength));
        continuing {
            i++;
            break if i == BLOCK_SCALES || largest == 0.0;
        }
    }
    return rock;
}

// Water streaks a cliff with a dark crust, which a map from above draws out down its face.
fn cliff_color(spot: Spot, rock: Rock, mottles: Mottles, minerals: vec4f, wetness: f32) -> vec3f {
    let p = spot.position;
    let runs = tile_at(mottle_tile, p.xz + 0.03 * p.y, 90.0, spot.pixel);
    let steep = smooth_ramp(0.7, 0.35, spot.normal.y);
    let holds_crust = smooth_ramp(0.55, 0.35, luminance(spot.rock.color));  // Chalk sheds it.
    let streak = steep * (0.2 + 0.8 * holds_crust) * smoothstep(0.0, 0.2, runs.x + 0.7 * mottles.broad.w + 0.3 * (rock.hardness - 0.95) + 0.2 * rock.grain.tone);
    let stain = smoothstep(-0.1, 0.28, 0.3 * mottles.broad.x + 1.2 * mottles.vast.z + 0.4 * rock.grain.tone - 0.6 * (spot.normal.y - 0.45) + 0.3 * (minerals.w - 0.5));
    let lichen = mix(0.85, 1.0, smoothstep(-900.0, -300.0, p.y - spot.rock.snow_line));
    let tone = 0.4 * mottles.broad.y + 1.3 * mottles.vast.y + 0.4 * steep * runs.y - 0.5 * wetness;
    let fresh = spot.rock.color * rock.color * mix(vec3f(0.94, 0.94, 0.91), palette.stain, stain * (0.35 + 0.65 * holds_crust)) * exp2(tone);
    // From afar, lichens grey all but the faces that have lately fallen.
    let aged = palette.lichen_share * smoothstep(-0.25, 0.05, 0.4 * spot.normal.y - 0.2 + mottles.broad.z + mottles.fine.x + rock.grain.tone);
    let stone = mix(fresh, LICHEN_GREY * luminance(fresh), saturate(1.2 * aged) * holds_crust);
    return mix(stone, 0.3 * stone + 0.16 * luminance(stone), 0.8 * streak) * CLIFF_SHADE * (0.75 + 0.5 * minerals.w) * lichen;
}

// Rubble has the colour of the beds that lie about `fall` metres above it.
fn rubble_color(spot: Spot, mottles: Mottles, minerals: vec4f, fall: f32) -> vec3f {
    let bed = bed_at(bed_level(spot) + fall + 90.0 * (minerals.w - 0.5), 25.0 + spot.blur).rgb;
    let tone = 1.6 * (minerals.w - 0.5) + select(1.5, 0.8, CLOSE_DETAIL) * mottles.broad.y + 0.9 * mottles.fine.w + 0.6 * (max(minerals.y, 0.5) - 0.9);
    return SCREE_SHADE * spot.rock.color * bed * exp2(tone);
}

// Iron stains it, and lichens spot it.
fn rock_surface(spot: Spot, rock: Rock, color: vec3f) -> Surface {
    let rusty = color * exp2(rock.spots.x * vec3f(1.1, 0.8, 0.4));
    let old = 0.22 * (palette.lichen_share - 1.0) + 0.6 * rock.spots.w + 0.3 * rock.grain.tone;
    let pale = smoothstep(0.075, 0.095, old + rock.spots.y) * saturate(2.0 * palette.lichen_share);
    let dark = smoothstep(0.0, 0.1, old + rock.spots.z) * saturate(2.0 * palette.lichen_share);
    var surface = grained(spot, rock.grain, mix(rusty * (1.0 - 0.45 * dark), palette.lichen, 0.6 * pale), LABEL_ROCK);
    surface.sunlight *= rock.sunlight;
    return surface;
}

// Moss takes the tops of stones in woods and by water.
fn overgrown(albedo: vec3f, spot: Spot, covers: vec4f, rock: Rock, pattern: f32) -> vec3f {
    let damp = 0.55 * covers.y + 0.12 * covers.w + 0.14 * covers.x - 0.5;
    let moss = smoothstep(0.0, 0.12, damp + 0.25 * spot.normal.y + pattern - 0.8 * rock.grain.proud);
    return mix(albedo, palette.moss * exp2(2.0 * rock.grain.tone), moss * 0.9);
}
