// The height of the ground, and what it is made of. relief.rs and landforms.rs are the twins.
//
// Octaves are added from the coarsest, and each may follow the slope of those before it. So the sum
// can stop at any octave, and leaves out only what is finer.
#include "scene/terrain/elevation.glsl"
#include "scene/terrain/lattice.glsl"

const int GULLY_OCTAVES = 8;
const float GULLY_CYCLES = 1.5;
// How far the valleys lie below the mean of the massifs, as a share of their peaks.
const float VALLEY_DEPTH = 0.325;
const float DUNE_CYCLES = 1.5;
const float LARGEST_STONE_CELL_M = 12.0;
const float COMPLEX_CRATER_RADIUS_M = 14000.0;
// The wind blows round this axis of the lattices.
const vec3 WIND_AXIS = vec3(0.48, 0.6, 0.64);

struct Ground {
    // Vectors are in the lattices' axes until the sum is done, and then in the body's.
    vec3 up;
    vec3 slope;
    // Below 0 under a sea.
    float height_m;
    // The continents' noise, from the coast; and a noise near whose zeros the ranges stand.
    float land;
    float belt;
    // How tall mountains are here; the noise that shapes them; and how far up them this is, 0 to 1.
    // Each vec4 is a gradient by the metre, and a value.
    float peak_m;
    vec4 massif;
    vec4 ridge;
    // The slope that water would follow.
    vec3 drain;
    // From −1 in the last gully to 1 on its crest, and how much of that finer gullies leave alone.
    vec4 crest;
    vec4 spared;
    // How much of the ground is each of these, 0 to 1.
    float sand;
    float stone;
    // Multiplies the number of stones.
    float rubble;

    // The rest decide only its colour.
    float climate;
    float mottle;
    float hollow;
    float ejecta;
    float crack;
    // The gradient and value of a noise at the scale of trees and tussocks.
    vec4 tufts;
    vec3 real_slope;
};

const Ground LEVEL_GROUND = Ground(vec3(0.0), vec3(0.0), 0.0, 0.0, 0.0, 0.0, vec4(0.0), vec4(0.0), vec3(0.0), vec4(0.0),
                                   vec4(0.0), 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, vec4(0.0), vec3(0.0));

// One octave at one place.
struct Octave {
    int index;
    float cell_m;
    // Falls to 0 at the finest that is wanted.
    float weight;
    Corners corners;
    // Its gradient lies along the ground.
    vec4 noise;
    vec2 others;
};

// Adds a landform's gradient by cell (xyz) and height (w), scaled by `height_m`.
void raise(inout Ground ground, Octave octave, vec4 form, float height_m) {
    ground.height_m += form.w * height_m * octave.weight;
    ground.slope += form.xyz * (height_m * octave.weight / octave.cell_m);
}

void add_continents(inout Ground ground, Octave octave) {
    float share = 0.72 * exp2(-0.72 * abs(octave.index - 0.3)) * octave.weight;
    ground.land += share * octave.noise.w;
    ground.belt += octave.others.x * octave.weight * exp2(-0.8 * abs(octave.index - 2));
    raise(ground, octave, octave.noise, terrain.continents_m * 0.72 * exp2(-0.72 * abs(octave.index - 0.3)));
}

// Of two values, each with its gradient.
vec4 product(vec4 a, vec4 b) {
    return vec4(a.xyz * b.w + a.w * b.xyz, a.w * b.w);
}

// Massifs, squared so that they rise steeply from broad valleys. Their two widest octaves only
// group them into ranges, before their height is known.
void add_massif(inout Ground ground, Octave octave, int order) {
    float share = order < 0 ? 0.6 : order == 0 ? 0.85 : order == 1 ? 0.35 : 0.06;
    ground.massif += vec4(octave.noise.xyz / octave.cell_m, octave.noise.w) * (0.51 * share * octave.weight);
    if (order < 0) return;
    vec4 ridge = mix(ground.ridge, product(ground.massif, ground.massif + vec4(0.0, 0.0, 0.0, 1.14)), octave.weight);
    vec4 rise = (ridge - ground.ridge) * ground.peak_m;
    ground.ridge = ridge;
    ground.height_m += rise.w;
    ground.slope += rise.xyz;
    ground.drain += rise.xyz;
}

// How far up the mountains this is, from 0 in the valleys to about 1.
vec4 loftiness(Ground ground) {
    return ground.ridge + vec4(0.0, 0.0, 0.0, VALLEY_DEPTH);
}

// 1 where the mountains are a tenth as tall as they are far apart.
float boldness(Ground ground) {
    return 10.0 * ground.peak_m * cells_per_radius(int(terrain.range_octave)) / terrain.radius_m;
}

// Gullies run straight down the slope, so the next octave's run down their sides, and the pattern
// branches as drainage does. Along a crest or a bed there is no downhill, and they keep its height.
void add_gullies(inout Ground ground, Octave octave, int order) {
    float bold = boldness(ground), gentle = 0.14 * bold + 0.002, sine;
    vec3 cycles = cross(ground.up, ground.drain) * (GULLY_CYCLES * inversesqrt(dot(ground.drain, ground.drain) + gentle * gentle));
    vec4 wave = stripes(octave.corners, cycles, 0.1, sine);
    wave.xyz = (wave.xyz - ground.up * dot(wave.xyz, ground.up)) / octave.cell_m;
    float from_bed = sqrt(1.03 + wave.w), from_crest = sqrt(1.01 - wave.w);
    vec4 form = vec4(0.4 * (1.0 / from_bed + 1.0 / from_crest) * wave.xyz, 0.8 * (from_bed - from_crest) - 0.3);
    ground.crest = form + product(ground.crest - form, ground.spared);
    vec4 depth = (loftiness(ground) + vec4(0.0, 0.0, 0.0, 0.22)) * (0.068 * exp2(-0.13 * order) * terrain.erosion * bold * octave.weight);
    vec4 cut = product(depth, ground.crest) * octave.cell_m;
    ground.height_m += cut.w;
    ground.slope += cut.xyz;
    ground.hollow -= 7.0 * depth.w * ground.crest.w;
    ground.drain -= cycles * (3.2 * depth.w * (1.0 - ground.spared.w) * sine * inversesqrt(sine * sine + 0.1));
    ground.spared = 0.7 * wave.w * wave.w * wave.w * vec4(4.0 * wave.xyz, wave.w);
}

// Creased noise on summits and steep faces, and smooth noise elsewhere.
void add_roughness(inout Ground ground, Octave octave, int order) {
    float bold = boldness(ground), lofty = loftiness(ground).w;
    float rocky = smoothstep(0.3, 0.9, length(ground.drain)), fine = 30.0 / (30.0 + octave.cell_m);
    float gentle = (0.008 * min(bold, 1.0) + 0.014 * fine + 0.03 * ground.stone) * (1.0 - 0.9 * ground.sand);
    float craggy = terrain.erosion * (0.04 * bold * lofty * lofty * exp2(-0.12 * order) + 0.03 * rocky * fine) + 0.09 * ground.stone;
    float from_crease = sqrt(octave.noise.w * octave.noise.w + 0.006);
    vec4 crags = vec4(-octave.noise.xyz * octave.noise.w / from_crease, 0.33 - from_crease);
    raise(ground, octave, gentle * octave.noise + craggy * crags, octave.cell_m);
}

// Hard beds stand as cliffs, and soft ones wear back into benches.
void add_terraces(inout Ground ground, Octave octave, float spacing_m) {
    float phase = TAU * ground.height_m / spacing_m, strength = 0.9 * terrain.terraces * octave.weight;
    ground.height_m -= strength * sin(phase) * spacing_m / TAU;
    ground.slope *= 1.0 - strength * cos(phase);
}

// Dunes and ripples: a long slope to windward, and a short one in the lee.
void add_dunes(inout Ground ground, Octave octave, float steepness) {
    vec3 cycles = cross(ground.up, WIND_AXIS);
    cycles *= DUNE_CYCLES * inversesqrt(dot(cycles, cycles) + 0.01);
    float sine;
    vec4 wave = stripes(octave.corners, cycles, 0.1, sine);
    float from_crest = sqrt(1.003 - wave.w);
    vec3 skewing = sine * wave.xyz + TAU * cycles * wave.w * (1.0 + wave.w);
    vec4 form = vec4(0.5 * wave.xyz / from_crest + 0.15 * skewing, 1.0 - from_crest + 0.15 * sine * (1.0 + wave.w));
    raise(ground, octave, form, steepness * octave.cell_m * ground.sand);
}

// Something round that a corner may hold: the step from its centre along the ground, and its share.
struct Spots {
    mat3x4 from_centre;
    vec4 distance;
    vec4 share;
};

// `slack` is how far each may stray from its corner. Those that lie off the ground fade out.
Spots spots_about(Corners corners, vec3 up, vec4 slack, vec4 luck, float density) {
    mat3x4 offset = mat3x4(corners.x + slack * corners.random[0], corners.y + slack * corners.random[1],
                           corners.z + slack * corners.random[2]);
    vec4 off_ground = offset * up;
    offset -= outerProduct(off_ground, up);
    vec4 share = saturate(50.0 * (density - 0.5 - 0.5 * luck)) * saturate(3.0 - 11.0 * abs(along(corners, up)));
    return Spots(offset, sqrt(offset[0] * offset[0] + offset[1] * offset[1] + offset[2] * offset[2] + 1e-8), share);
}

// A bowl, a rim that is the sharper the fresher it is, and an apron out to twice its radius.
void add_craters(inout Ground ground, Octave octave, float density) {
    mat4 traits = bytes_of(scramble(octave.corners.bits));
    vec4 size = 0.5 + 0.5 * traits[0], fresh = 0.5 + 0.5 * traits[1];
    vec4 radius = 0.12 + 0.16 * size * size;
    fresh *= fresh * fresh;
    Spots spots = spots_about(octave.corners, ground.up, (0.65 - 2.0 * radius) * 0.57, traits[2], density);
    vec4 x = min(spots.distance / radius, 2.0), x2 = x * x, left = 2.0 - x;
    vec4 simple = 1.0 / (1.0 + radius * octave.cell_m / COMPLEX_CRATER_RADIUS_M), peak = max(1.0 - 4.0 * x, 0.0);
    vec4 bowl = mix(x2 * x2 + 0.5 * peak * peak, x2, simple) - 0.75, apron = 0.25 * left * left * left;
    vec4 bowl_rate = mix(4.0 * (x2 * x - peak), 2.0 * x, simple), apron_rate = -0.75 * left * left;
    vec4 soft = mix(vec4(0.9), vec4(0.12), fresh), inside = saturate(0.5 + 0.5 * (apron - bowl) / soft);
    vec4 depth = 0.4 * radius * simple * mix(vec4(0.25), vec4(1.0), fresh) * spots.share;
    vec4 profile = mix(apron, bowl, inside) - soft * inside * (1.0 - inside);
    vec4 rate = mix(apron_rate, bowl_rate, inside) * depth / (radius * spots.distance);
    raise(ground, octave, vec4(rate * spots.from_centre, dot(profile, depth)), octave.cell_m);
    // Fresh ones throw out pale rock, and lava has darkened the floors of old basins.
    vec4 pale = (0.25 + 1.5 * fresh * fresh) * min(left * left, 0.3 + 0.7 * x2 * x2);
    ground.ejecta += octave.weight * dot(spots.share, pale - (1.0 - simple) * (1.0 - fresh) * smoothstep(0.95, 0.7, x));
}

// Domes with tilted tops, drawn out along one axis. Finer octaves roughen them.
void add_stones(inout Ground ground, Octave octave, float density) {
    mat4 traits = bytes_of(scramble(~octave.corners.bits));
    vec4 radius = 0.2 + 0.08 * traits[0];
    Spots spots = spots_about(octave.corners, ground.up, vec4(0.2), traits[2], density);
    mat3x4 axis = mat3x4(traits[1], traits[3], octave.corners.random[3]);
    vec4 lean = (spots.from_centre[0] * axis[0] + spots.from_centre[1] * axis[1] + spots.from_centre[2] * axis[2]) / radius;
    vec4 x = spots.distance / radius, within = max(1.0 - x * x - lean * lean, 0.0);
    vec4 dome = within / (within + 1.0), dome_rate = saturate(30.0 * within) / ((within + 1.0) * (within + 1.0));
    vec4 tall = 1.3 * spots.share, top = 1.0 + 0.5 * lean;
    vec3 gradient = (-2.0 * tall * top * dome_rate / radius) * spots.from_centre + (tall * (0.5 * dome - 2.0 * top * dome_rate * lean)) * axis;
    raise(ground, octave, vec4(gradient - ground.up * dot(gradient, ground.up), dot(tall * radius, top * dome)), octave.cell_m);
    ground.stone = max(ground.stone, octave.weight * saturate(dot(saturate(8.0 * within), spots.share)));
}

// A trough between two ridges, along the zeros of the noise.
void add_cracks(inout Ground ground, Octave octave, float sharpness) {
    float x = 14.0 * octave.noise.w, within = max(1.0 - x * x, 0.0);
    float share = terrain.cracks * smoothstep(-0.25, 0.25, octave.others.y) * sharpness;
    vec4 form = vec4(14.0 * octave.noise.xyz * x * within * (14.0 * within - 4.0 * (7.0 * x * x - 0.4)), within * within * (7.0 * x * x - 0.4));
    raise(ground, octave, form, share * min(0.004 * octave.cell_m, 0.04 * terrain.mountains_m));
    ground.crack = max(ground.crack, within * share);
}

void add_octave(inout Ground ground, Octave octave, float finest) {
    int order = octave.index - int(terrain.range_octave);
    if (order < 0) add_continents(ground, octave);
    if (order == 0 && terrain.elevation.top_m == 0.0) {
        float inland = terrain.sea == 0u ? smoothstep(-0.25, 0.15, ground.land) : smoothstep(-0.2, 0.02, ground.land);
        float belt = smoothstep(0.25, -0.25, abs(ground.belt) - 0.9 * terrain.ruggedness + 0.1);
        ground.peak_m = terrain.mountains_m * mix(0.08, 1.0, belt * inland);
        ground.height_m += 0.2 * ground.peak_m * octave.weight;
    }
    if (abs(order) <= 2) add_massif(ground, octave, order);
    if (order == 2) {
        float above_plain = ground.peak_m * loftiness(ground).w / terrain.mountains_m;
        ground.sand = smoothstep(0.0, 0.025, 0.085 * terrain.dunes - 0.015 - above_plain) * min(10.0 * terrain.dunes, 1.0) * octave.weight;
    }
    if (order >= 2) add_roughness(ground, octave, order);
    if (order >= 2 && order < 2 + GULLY_OCTAVES && terrain.erosion > 0.0) add_gullies(ground, octave, order);
    if (order == 4 && terrain.terraces > 0.0) add_terraces(ground, octave, terrain.mountains_m / 5.0);
    if (ground.sand > 0.0) {
        int dune_order = octave.index - int(terrain.dune_octave);
        if (dune_order == 0 || dune_order == 2 || dune_order == 11) add_dunes(ground, octave, dune_order == 0 ? 0.055 : 0.018);
    }
    if (terrain.craters > 0.0 && octave.index >= terrain.crater_octave && octave.cell_m > 1.0) {
        // Low plains are young lava, with fewer of the large scars.
        float age = octave.cell_m > 3000.0 ? mix(0.4, 1.1, smoothstep(-0.2, 0.05, ground.land)) : 0.6;
        add_craters(ground, octave, terrain.craters * age * (1.0 - ground.sand) * (1.0 - ground.stone));
    }
    // Stones lie in drifts.
    if (octave.cell_m >= LARGEST_STONE_CELL_M && octave.cell_m < 8.0 * LARGEST_STONE_CELL_M) ground.rubble *= 1.0 + 0.9 * octave.others.x;
    if (terrain.stones > 0.0 && octave.cell_m < LARGEST_STONE_CELL_M) {
        float density = terrain.stones * ground.rubble * (0.05 + 0.3 / (1.0 + 1.5 * octave.cell_m));
        add_stones(ground, octave, density * (1.0 - ground.sand) * (1.0 - ground.stone));
    }
    if (terrain.cracks > 0.0 && order < 8 && (octave.index & 1) == 0) add_cracks(ground, octave, saturate(finest - octave.index - 3.5));
}

// The ground at a step from that under the eye, in the body's axes, down to the octave `finest`.
// What is foreshortened for an eye along `to_eye` stops sooner; a zero vector stops nothing.
Ground ground_at(vec3 nearby, float finest, vec3 to_eye) {
    vec3 place = lattice.from_body * nearby, view = lattice.from_body * to_eye;
    Ground ground = LEVEL_GROUND;
    ground.up = lattice.from_body * (terrain.ground + nearby);
    ground.height_m = terrain.lift_m;
    ground.land = -terrain.coast;
    if (terrain.elevation.top_m > 0.0) {
        Elevation real = elevation_at(nearby);
        ground.height_m += real.height_m;
        ground.real_slope = real.gradient / terrain.radius_m;
        ground.slope = ground.drain = lattice.from_body * ground.real_slope;
        ground.peak_m = min(min(7.0 * real.spread_m + 60.0, terrain.mountains_m), 1.5 * max(real.height_m, 0.0) + 8.0);
    } else {
        ground.height_m -= terrain.continents_m * terrain.coast;
    }
    for (int index = int(terrain.first_octave); index < OCTAVES; ++index) {
        float facing = view == vec3(0.0) ? 1.0 : clamp(dot(ground.up - ground.slope, view), 0.05, 1.0);
        float shown = finest + 0.6 * log2(facing);
        // Nothing finer could raise the sea floor into sight.
        bool is_drowned = terrain.sea != 0u && index > terrain.range_octave + 2u && ground.height_m < -150.0;
        if (index >= shown || is_drowned) break;
        Corners corners = corners_at(place, index);
        Octave octave = Octave(index, terrain.radius_m / cells_per_radius(index), min(shown - index, 1.0), corners,
                               noise(corners), other_noises(corners));
        octave.noise.xyz -= ground.up * dot(octave.noise.xyz, ground.up);
        add_octave(ground, octave, shown);
        ground.climate += octave.others.y * octave.weight * exp2(-0.45 * abs(index - 1.5));
        if (octave.cell_m < 40.0) ground.tufts += octave.noise * octave.weight * exp2(0.25 * (index - shown));
        // Coarse blotches fade as the eye comes close, so that they do not add up without end.
        ground.mottle += octave.others.x * octave.weight * exp2(0.12 * (index - finest));
    }
    ground.slope *= lattice.from_body;
    ground.tufts.xyz *= lattice.from_body;
    return ground;
}

// The same for geometry, which stops at the sea's surface.
float surface_height_m(vec3 nearby, float finest) {
    return clamp(ground_at(nearby, finest, vec3(0.0)).height_m, 0.0, terrain.tallest_m);
}
