// Water and lava.
#include "scene/bodies/clouds.glsl"
#include "scene/terrain/relief.glsl"
#if MESH_SAMPLES > 0
#include "scene/terrain/skyline.glsl"
#endif

// Values of `terrain.sea`, as in Fill.
const uint WATER_SEA = 1u, LAVA_SEA = 2u;

const vec3 DEEP_WATER_ALBEDO = vec3(0.003, 0.013, 0.038);
// Down and back up through a metre of clear coastal water.
const vec3 WATER_EXTINCTION_PER_M = vec3(0.6, 0.11, 0.085);
// The variance of the sea's slopes in a wind of 5 m/s (Cox and Munk 1954).
const float SEA_SLOPE_VARIANCE = 0.029;
const float LONGEST_WAVE_CELL_M = 40.0;
const int WAVE_OCTAVES = 9;
const float WAVE_CYCLE_S = 600.0;
// Molten rock at about 1400 K, and what Enhanced shows it as, in shares of white.
const vec3 LAVA_CD_M2 = vec3(7000.0, 900.0, 40.0);
const float LAVA_LIFT = 1.0 / 3000.0;

float fresnel_of_water(float cosine) {
    return 0.02 + 0.98 * pow(1.0 - saturate(cosine), 5.0);
}

// The slope of the waves that a pixel can show (xyz), and the share of all slopes that is left (w).
vec4 waves(Hit hit, out float swell) {
    int first = int(max(octave_of(LONGEST_WAVE_CELL_M / terrain.radius_m), 0.0));
    float finest = finest_octave(1.3 * sqrt(hit.width * pixel_size(hit))), left = 1.0;
    vec3 place = lattice.from_body * hit.nearby, up = lattice.from_body * hit.up, slope = vec3(0.0);
    vec3 downwind = normalize(cross(up, WIND_AXIS)), across = cross(up, downwind);
    swell = 0.0;
    for (int octave = first; octave < min(float(first + WAVE_OCTAVES), finest); ++octave) {
        float veer = 0.9 * sin(2.4 * (octave - first)), weight = min(finest - octave, 1.0);
        // The long swell is gentle, and ripples hold most of the slope.
        float share = (octave - first + 1.0) * 2.0 / (WAVE_OCTAVES * (WAVE_OCTAVES + 1));
        vec3 heading = downwind * cos(veer) + across * sin(veer);
        // Deep water's dispersion, rounded to whole turns of the cycle.
        float wavelength_m = terrain.radius_m / cells_per_radius(octave);
        float phase = TAU * fract(round(WAVE_CYCLE_S * sqrt(9.8 / (TAU * wavelength_m))) * globe.wave_time);
        Corners corners = corners_at(place, octave);
        vec2 wave;
        wave.x = stripes(corners, heading, 0.5, wave.y).w;
        wave *= mat2(cos(phase), sin(phase), -sin(phase), cos(phase));
        vec4 gusts = noise(corners);
        slope += (heading * wave.y * (1.0 + gusts.w) + 0.3 * (gusts.xyz - up * dot(gusts.xyz, up))) * weight * sqrt(share);
        swell += wave.x * weight * exp2(0.6 * (first - octave));
        left -= 0.94 * weight * weight * share;
    }
    return vec4(slope * lattice.from_body * sqrt(SEA_SLOPE_VARIANCE), left);
}

// `bed` is the albedo of the floor, `depth_m` down. `wind` multiplies the variance of the slopes.
vec3 shade_water(Hit hit, vec3 level, vec3 to_eye, Daylight day, vec3 bed, float depth_m, float wind) {
    float swell = 0.0, lit = max(dot(level, lights.to_sun), 0.0);
    vec4 slopes = vec4(0.0, 0.0, 0.0, 1.0);
#if MESH_SAMPLES > 0
    slopes = waves(hit, swell);
#endif
    vec3 normal = normalize(level - slopes.xyz * sqrt(wind)), facet = normalize(to_eye + lights.to_sun);
    float flat2 = pow(max(dot(facet, normal), 0.01), 2.0), seen = max(dot(normal, to_eye), 0.0);
    float variance = SEA_SLOPE_VARIANCE * wind * slopes.w;
    float facets = exp((flat2 - 1.0) / (flat2 * variance)) / (variance * flat2 * flat2);
    // Waves hide one another at a slant, and those that show lean toward the eye.
    float glint = fresnel_of_water(dot(facet, to_eye)) * facets / (4.0 * length(vec2(seen, 0.15))) * saturate(30.0 * lit);
    float leaning = length(vec2(seen, 1.1 * sqrt(variance))), mirrored = fresnel_of_water(leaning);
    vec3 daylight = day.direct * lit + day.sky + day.night, sky = day.sky;
#if MESH_SAMPLES > 0
    if (has_air()) {
        vec3 ray = reflect(-to_eye, normal);
        float climb = dot(ray, level);
        ray = normalize(ray + level * (length(vec2(climb, 0.8 * sqrt(variance))) - climb));
        float open = over_skyline(hit.nearby, hit.up, ray, 0.02 + 0.6 * sqrt(variance), globe.rise / terrain.radius_m);
        sky = mix(sky, mix(0.1 * daylight, sky_toward(hit.up, ray) * day.unshaded, mix(open, 1.0, 0.25)), globe.rise);
    }
#endif
    vec3 albedo = mix(DEEP_WATER_ALBEDO, bed, exp(-WATER_EXTINCTION_PER_M * depth_m));
    // Waves break where the water is about as deep as they are tall.
    float foam = smoothstep(0.5, 0.0, depth_m - 0.25 * swell + 0.25) * (1.0 - slopes.w);
    return mix(mix(albedo * daylight, sky, mirrored) + day.direct * glint, 0.7 * daylight, foam);
}

// Plates of dark crust, with the melt showing between them.
vec3 shade_lava(Hit hit, vec3 level, Daylight day, float depth_m) {
    const float SEAM = 0.05;
    float finest = finest_octave(pixel_size(hit)), melt = 1.0;
    vec3 place = lattice.from_body * hit.nearby;
    for (int octave = 3; octave < min(finest, float(OCTAVES)); octave += 3) {
        vec4 found = noise(corners_at(place, octave));
        place += found.xyz * 0.04 / cells_per_radius(octave);
        // Seams too fine to show keep their mean, so the glow is the same from any height.
        float width = max(SEAM, exp2(octave - finest) * 0.6), seam = exp(-abs(found.w) / width) / (2.2 * width + 0.3);
        melt *= mix(1.0, 0.25 + 2.4 * seam, min(finest - octave, 1.0) * exp2(0.06 * (octave - finest)));
    }
    float heat = min(0.06 * melt + 0.5 * exp(-depth_m / 4.0), 2.0);
    vec3 glow = LAVA_CD_M2 * pow(vec3(heat), vec3(1.0, 1.35, 1.8));
    vec3 daylight = day.direct * max(dot(level, lights.to_sun), 0.0) + day.sky + day.night;
    return 0.03 * daylight + glow * (is_enhanced() ? LAVA_LIFT : 1.0 / white_cd_m2()) / lights.tint;
}
