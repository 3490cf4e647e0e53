// The light of the ground, or of cloud tops that stand in for it.
#include "scene/bodies/sea.glsl"

uniform sampler2D colour_map;
uniform sampler2D slopes_map;
uniform sampler2D water_map;
uniform sampler2D lights_map;

const float WATER_REACTIVITY = 0.3;
const vec3 SNOW_ALBEDO = vec3(0.8, 0.82, 0.86);
// A city's core from above, by sodium light; and Enhanced's brightest city, as a share of white.
const vec3 CITY_CD_M2 = vec3(0.8, 0.46, 0.18);
const float CITY_LIFT = 1.6;

struct Shaded {
    vec3 light;
    float reactive;
    vec3 normal;
};

// How much of a slope is too steep for soil.
float bare_rock(Ground ground) {
    return max(smoothstep(0.5, 0.85, length(ground.slope) + 0.07 * ground.mottle - 0.1 * ground.hollow) * (1.0 - ground.sand), ground.stone);
}

// Beds of rock, lighter and darker by height.
float strata(Ground ground, Hit hit) {
    float sum = 0.0, finest_m = 4.0 * hit.width * terrain.radius_m;
    for (float bed_m = terrain.mountains_m / 9.0; bed_m > max(finest_m, 0.3); bed_m *= 0.37) {
        sum += sin(TAU * ground.height_m / bed_m + 0.4 * ground.mottle) * min(bed_m / finest_m - 1.0, 1.0);
    }
    return sum * (0.02 + 0.08 * terrain.terraces);
}

// A palette's colours, by height, slope and climate; and how much of the ground is plants.
vec4 painted_albedo(Ground ground, Hit hit) {
    PaletteParams palette = surface.palette;
    float high = terrain.sea == 0u ? smoothstep(-0.25, 0.12, ground.land + 0.1 * ground.climate + 0.25 * ground.peak_m * loftiness(ground).w / terrain.mountains_m)
                                   : smoothstep(0.0, 0.5, ground.height_m / terrain.mountains_m + 0.1 * ground.climate + 0.1);
    vec3 albedo = mix(palette.lowland, palette.highland, high * (1.0 - 0.4 * saturate(ground.hollow)));
    albedo = mix(albedo * exp(ground.climate * vec3(0.2, 0.15, 0.1)), palette.lowland, ground.sand);

    float polar = hit.up.z * hit.up.z, rock = bare_rock(ground);
    float under_snow_m = palette.snow_line_m - 7000.0 * polar * polar * polar - 1500.0 * polar - max(ground.height_m, 0.0) + 250.0 * ground.climate;
    // Deserts lie under the sinking air of the subtropics, and far from the sea.
    float damp = 2.6 * palette.plant_cover - 1.0 + 0.6 * ground.climate + 0.45 * cos(7.2 * hit.up.z) - 0.8 * ground.land;
    damp = min(damp + 0.3 * ground.hollow, under_snow_m / 900.0 - 0.6) + 0.22 * ground.mottle;
    float grown = palette.plant_cover > 0.0 ? smoothstep(1.5, 5.0, ground.height_m + ground.mottle) : 0.0;
    vec2 grass_and_forest = grown * smoothstep(vec2(-0.35, 0.3), vec2(0.1, 0.42), vec2(damp + 0.1 * ground.tufts.w));
    albedo = mix(albedo, mix(2.0 * palette.plants, palette.lowland, saturate(0.2 - 0.1 * ground.mottle)), grass_and_forest.x);
    albedo = mix(albedo, palette.plants * exp(ground.mottle * vec3(0.25, 0.15, 0.05)), grass_and_forest.y);

    albedo = mix(albedo, palette.rock * exp(strata(ground, hit) * vec3(0.8, 1.0, 1.2)), max(rock, 0.9 * ground.crack));
    float snow = smoothstep(80.0, -80.0, under_snow_m - 350.0 * ground.hollow + 70.0 * ground.mottle);
    albedo = mix(albedo, SNOW_ALBEDO * exp(-0.07 * ground.mottle), snow * (1.0 - 0.9 * rock));
    return vec4(albedo, dot(grass_and_forest, vec2(0.4, 0.6)) * (1.0 - rock));
}

// The same from a map, with bare rock where it is steep. `wet` is how much of the map's texel is sea.
vec4 mapped_albedo(Ground ground, Hit hit, MapPoint point, float wet) {
    const vec3 SHORE_ALBEDO = vec3(0.1, 0.1, 0.05);
    vec3 albedo = (has(COLOUR) ? read_map(colour_map, point).rgb : vec3(1.0)) * surface.colour_gain;
    // The map is black under the sea.
    albedo = mix(albedo / max(1.0 - wet, 0.3), SHORE_ALBEDO, smoothstep(0.4, 0.9, wet));
    // Green is a patchwork of woods and drier clearings.
    float plants = terrain.sea == 0u ? 0.0 : smoothstep(0.75, 1.2, albedo.g / (albedo.r + 0.002)) * smoothstep(0.2, 0.1, albedo.g);
    albedo *= exp(plants * clamp(1.5 * ground.mottle, -0.7, 1.2) * vec3(0.6, 0.35, 0.3));
    float grey = terrain.sea == 0u ? luminance(albedo) * 1.1 : 0.12, bare = bare_rock(ground);
    vec3 rock = mix(albedo, grey * vec3(1.06, 1.0, 0.92), terrain.sea == 0u ? 0.45 : 0.8);
    return vec4(mix(albedo, rock * exp(strata(ground, hit)), bare) * exp(-0.12 * ground.hollow), plants * (1.0 - bare));
}

// What level ground would get from the sky, brought to a slope. At dusk most comes from the Sun's side.
vec3 skylight_on(vec3 normal, vec3 level, Hit hit, Daylight day) {
    float mu = dot(level, lights.to_sun), sunward = dot(normal, lights.to_sun - level * mu);
    float lean = has_air() ? look_up_diffuse(air_lean, clamp(hit.height, 0.0, air.top), mu).x : 0.0;
    return day.sky * max(0.5 + 0.5 * dot(normal, level) + lean * sunward * vec3(2.6, 1.9, 1.2), 0.2);
}

Shaded shade_ground(Hit hit, vec3 to_eye) {
    vec3 level = normalize(hit.up * globe.squash);
    MapPoint point = map_point(level, hit);
    float finest = finest_octave(hit.width), mapped_wet = has(WATER) ? read_map(water_map, point).r : 0.0;
    // Under an elevation map, relief begins only where the body's other maps give out.
    float relief = terrain.radius_m == 0.0 ? 0.0 : terrain.first_octave == 0u ? 1.0 : saturate(finest - terrain.first_octave);
    Ground ground = LEVEL_GROUND;
    if (relief > 0.0) ground = ground_at(hit.nearby, finest, to_eye);
    vec3 slope = ground.slope - (1.0 - relief) * ground.real_slope;
    if (surface.grain > 0.0) {
        vec4 rough = roughness(hit, surface.first_octave + (has(COLOUR) ? 0.0 : 7.0)) * surface.grain;
        slope += 0.045 * rough.xyz;
        ground.mottle += rough.w;
    }
    if (has(SLOPES)) {
        vec2 tilt = 2.0 * (read_map(slopes_map, point).rg - 128.0 / 255.0);
        slope -= (tilt.x * point.east + tilt.y * point.north) * (terrain.first_octave == 0u ? 1.0 : 1.0 - relief);
    }
    vec4 cover = weather.belts > 0.0 ? vec4(banded_albedo(hit.up, finest_octave(pixel_size(hit))), 0.0)
        : surface.palette.is_given != 0u ? painted_albedo(ground, hit) : mapped_albedo(ground, hit, point, mapped_wet);
    float blotches = 0.11 * ground.mottle * (1.0 - 0.7 * ground.sand) + 0.4 * ground.ejecta + 0.5 * cover.a * ground.tufts.w;
    vec3 albedo = min(cover.rgb * exp(blotches), max(cover.rgb, 0.95));
    slope += 0.16 * cover.a * ground.tufts.xyz;
    vec3 normal = normalize(level - (slope - level * dot(slope, level)));

    Daylight day = daylight_at(hit);
    float mu = dot(level, lights.to_sun), lit = max(dot(normal, lights.to_sun), 0.0), shade = cloud_shadow(hit, point);
    day.sky += 0.3 * shade * day.direct * max(mu, 0.0);
    day.direct *= 1.0 - shade;
    // Sunlit slopes round about light the shadows.
    vec3 bounce = day.direct * albedo * exp2(surface.log2_gains[0]) * saturate(mu + 0.08) * (0.6 - 0.5 * dot(normal, level)) * globe.rise;
#if MESH_SAMPLES > 0
    if (lit > 0.0 && day.direct.r > 0.0) {
        float open = over_skyline(hit.nearby, hit.up, globe.to_sun, lights.sun_radius_rad + 0.008, globe.rise / terrain.radius_m);
        day.direct *= mix(1.0, open, globe.rise);
    }
#endif
    float seen = max(mix(dot(level, to_eye), dot(normal, to_eye), 0.5 * globe.rise), 0.25 * globe.rise);
    float law = mix(lit, 2.0 * lit / (lit + max(seen, 0.0) + 1e-3), surface.flatness * (1.0 - 0.75 * smoothstep(0.2, 0.02, globe.eye_height) * globe.rise));
    vec3 ambient = (skylight_on(normal, level, hit, day) + day.night * (0.3 + 0.7 * dot(normal, level)) + bounce) * exp(-0.3 * max(ground.hollow, 0.0));
    vec3 light = albedo * (day.direct * law * phase_gain(to_eye) + ambient * exp2(surface.log2_gains[0]));

    float wet = 0.0, depth_m = max(-ground.height_m, 0.0);
    if (terrain.sea != 0u || has(WATER)) {
        float blur_m = pixel_size(hit) * terrain.radius_m * (length(ground.slope) + 0.002) + 1e-3;
        // A peak may stand in the mesh though it is too foreshortened for this pixel's octaves.
        wet = smoothstep(blur_m, -blur_m, ground.height_m) * smoothstep(3.0, 1.5, hit.height / hit.width);
        if (has(WATER)) {
            // The map has the truer coast from orbit, and the only lakes.
            float shore = smoothstep(0.42, 0.58, mapped_wet + 1.2 * ground.mottle * mapped_wet * (1.0 - mapped_wet));
            float near = relief * smoothstep(150.0, 40.0, hit.width * terrain.radius_m);
            wet = mix(mix(mapped_wet, shore, enlargement(water_map, point)), wet, near);
            depth_m = mix(100.0, depth_m, near);
        }
    }
    if (wet > 0.0) {
        vec3 bed = surface.palette.is_given != 0u ? 0.7 * surface.palette.lowland : vec3(0.25, 0.22, 0.15);
        vec3 sea = terrain.sea == LAVA_SEA ? shade_lava(hit, level, day, depth_m)
                                           : shade_water(hit, level, to_eye, day, bed, depth_m, exp(0.14 * ground.mottle));
        // Where snow reaches the shore, the sea is frozen too.
        if (surface.palette.is_given != 0u) wet *= smoothstep(0.55, 0.45, albedo.b);
        light = mix(light, sea, wet);
    }
    float dusk = smoothstep(0.02, -0.08, mu);
    if (has(LIGHTS) && dusk > 0.0) {
        // The lowest codes are a JPEG's noise, which would outshine the night sky.
        float lamps = max(read_map(lights_map, point).r - 2.5 / 255.0, 0.0) * exp(0.9 * ground.mottle) * dusk;
        light += lamps * CITY_CD_M2 * (CITY_LIFT * night_lift() + 1.0 / white_cd_m2());
    }
    return Shaded(light, terrain.sea == LAVA_SEA ? 0.0 : wet * WATER_REACTIVITY, mix(normal, level, wet));
}
