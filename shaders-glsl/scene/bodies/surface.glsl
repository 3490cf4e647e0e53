// The ground and the clouds, as shares of a sunlit white surface's brightness.
// The pass must have a SurfaceParams named `surface`.
#include "scene/bodies/air_light.glsl"
#include "scene/bodies/detail.glsl"
#include "scene/bodies/rings.glsl"

uniform sampler2D colour_map;
uniform sampler2D slopes_map;
uniform sampler2D water_map;
uniform sampler2D clouds_map;
uniform sampler2D lights_map;

// Bits of `surface.maps`, in the order of MapKind.
const uint COLOUR = 1u, SLOPES = 2u, WATER = 4u, CLOUDS = 8u, LIGHTS = 16u;

const vec3 DEEP_WATER_ALBEDO = vec3(0.003, 0.013, 0.038);
// The variance of the sea's slopes in a wind of 5 m/s (Cox and Munk 1954).
const float SEA_SLOPE_VARIANCE = 0.029;
const float WATER_REACTIVITY = 0.3;
const float CLOUD_ALBEDO = 0.95;
// A city's core from above, by sodium light.
const vec3 CITY_CD_M2 = vec3(0.8, 0.46, 0.18);
// Enhanced's light on the night side, and its brightest city, as shares of white.
const float NIGHT_FILL = 0.03;
const float CITY_LIFT = 1.6;

bool has(uint map) {
    return (surface.maps & map) != 0u;
}

bool has_air() {
    return air.top > 0.0;
}

// The luminance of a white surface that faces the Sun, above any air.
float white_cd_m2() {
    return is_enhanced() ? SCENE_UNIT_CD_M2 * lights.enhanced_white : lights.white_cd_m2;
}

// How fully Enhanced lifts the night. Within air the meter takes over, and would flood the ground.
float night_lift() {
    return !is_enhanced() ? 0.0 : has_air() ? smoothstep(0.8 * air.top, 1.5 * air.top, globe.eye_height) : 1.0;
}

// What reaches a place from the Sun: straight, and as irradiance by way of the sky.
struct Daylight {
    vec3 direct;
    vec3 sky;
    // Irradiance on level ground from the brightest neighbour, and Enhanced's fill.
    vec3 night;
};

Daylight daylight_at(Hit hit, float height) {
    vec3 point = hit.up * (1.0 + height) / globe.squash;
    vec3 unshaded = past_other_bodies(point) * past_rings(point, pixel_size(hit));
    float mu = dot(hit.up, globe.to_sun), shine_mu = dot(hit.up, lights.to_shine);
    Daylight day = Daylight(unshaded, vec3(0.0), lights.shine * max(shine_mu, 0.0));
    day.night += NIGHT_FILL * night_lift();
    if (has_air()) {
        day.direct *= sunlight_through(height, mu);
        day.sky = skylight_at(height, mu) * max(unshaded, air.umbra_sky);
        day.night += globe.airglow_cd_m2 * 2.0 / white_cd_m2();
    } else {
        // Slopes that face the Sun stay lit a little past the terminator.
        day.direct *= smoothstep(-0.02, 0.03, mu);
    }
    return day;
}

// The reflectance law's gain at the phase angle of this ray; see surface.rs.
float phase_gain(vec3 to_eye) {
    float place = min(acos(clamp(dot(to_eye, lights.to_sun), -1.0, 1.0)) / radians(10.0), 15.999);
    float stops = mix(surface.log2_gains[int(place)], surface.log2_gains[int(place) + 1], fract(place));
    // Enhanced keeps a crescent nearly as bright as a full disc, and lifts the darkest ground.
    return is_enhanced() ? exp2(mix(surface.log2_gains[0], stops, 0.15)) * surface.enhanced_lift : exp2(stops);
}

float fresnel_of_water(float cosine) {
    return 0.02 + 0.98 * pow(1.0 - saturate(cosine), 5.0);
}

// `wind` multiplies the variance of the waves' slopes.
vec3 shade_water(vec3 normal, vec3 to_eye, Daylight day, float wind) {
    vec3 facet = normalize(to_eye + lights.to_sun);
    float level = max(dot(facet, normal), 0.01), level2 = level * level;
    float seen = max(dot(normal, to_eye), 0.0), lit = max(dot(normal, lights.to_sun), 0.0);
    float variance = SEA_SLOPE_VARIANCE * wind;
    float facets = exp((level2 - 1.0) / (level2 * variance)) / (variance * level2 * level2);
    // Waves hide one another at a slant.
    float glint = fresnel_of_water(dot(facet, to_eye)) * facets / (4.0 * length(vec2(seen, 0.15))) * saturate(8.0 * lit);
    return DEEP_WATER_ALBEDO * (day.direct * lit + day.sky + day.night) + day.direct * glint
        + fresnel_of_water(length(vec2(seen, 0.2))) * day.sky;
}

float cloud_opacity(float thickness) {
    float depth = thickness * (0.85 + 3.1 * thickness);
    return 1.0 - exp(-depth);
}

// Where the line to the Sun from a map point has climbed by this much.
vec2 toward_sun(MapPoint point, vec3 up, float climb) {
    vec3 step = globe.to_sun * climb / length(vec2(dot(up, globe.to_sun), 0.08));
    return point.uv + vec2(dot(step, point.east) / (TAU * max(length(up.xy), 0.1)), dot(step, point.north) / -PI);
}

// The ground's light, and its reactivity.
vec4 shade_ground(Hit hit, vec3 to_eye) {
    vec3 level = normalize(hit.up * globe.squash);
    MapPoint point = map_point(level, hit);
    vec4 rough = surface.grain > 0.0 ? roughness(hit, surface.first_octave) * surface.grain : vec4(0.0);
    // Up close, ragged edges look sharper than the smooth ones that filtering leaves.
    vec2 texel = 1.0 / vec2(textureSize(colour_map, 0));
    if (has(COLOUR)) point.uv += 0.22 * enlargement(colour_map, point) * texel * vec2(dot(rough.xyz, point.east), dot(rough.xyz, point.north));
    vec3 mapped = has(COLOUR) ? read_map(colour_map, point).rgb : vec3(1.0);
    vec3 albedo = mapped * surface.colour_gain, slope = 0.045 * rough.xyz;
    if (surface.craters > 0.0) {
        // Dark plains are young lava, with fewer scars.
        float age = smoothstep(0.55, 1.0, luminance(albedo));
        vec4 scars = craters(hit, surface.first_crater_octave, surface.craters * mix(0.3, 1.0, age));
        slope += scars.xyz;
        albedo *= 1.0 + 0.3 * scars.w;
    }
    albedo *= exp((has(COLOUR) ? 0.12 : 0.25) * rough.w);
    if (has(SLOPES)) {
        vec2 tilt = 2.0 * (read_map(slopes_map, point).rg - 128.0 / 255.0);
        slope -= tilt.x * point.east + tilt.y * point.north;
    }
    vec3 normal = normalize(level - (slope - level * dot(slope, level)));

    Daylight day = daylight_at(hit, 0.0);
    if (has(CLOUDS)) {
        vec2 overhead = toward_sun(point, hit.up, globe.cloud_height);
        float shade = cloud_opacity(glance_at_map(clouds_map, point, overhead));
        day.sky += 0.3 * shade * day.direct * max(dot(level, lights.to_sun), 0.0);
        day.direct *= 1.0 - shade;
    }
    float lit = max(dot(normal, lights.to_sun), 0.0), seen = max(dot(level, to_eye), 0.0);
    float law = mix(lit, 2.0 * lit / (lit + seen + 1e-3), surface.flatness);
    vec3 light = albedo * (day.direct * law * phase_gain(to_eye) + (day.sky + day.night) * exp2(surface.log2_gains[0]));

    float wet = 0.0;
    if (has(WATER)) {
        wet = read_map(water_map, point).r;
        float shore = smoothstep(0.42, 0.58, wet + 1.2 * rough.w * wet * (1.0 - wet));
        wet = mix(wet, shore, enlargement(water_map, point));
        // Land is black under the sea, so a map's blend of the two has already made room.
        light = light * smoothstep(1.0, 0.8, wet) + wet * shade_water(level, to_eye, day, exp(0.14 * rough.w));
    }
    float dusk = smoothstep(0.02, -0.08, dot(level, lights.to_sun));
    if (has(LIGHTS) && dusk > 0.0) {
        // The lowest codes are a JPEG's noise, which would outshine the night sky.
        float lamps = max(read_map(lights_map, point).r - 2.5 / 255.0, 0.0) * exp(0.9 * rough.w) * dusk;
        light += lamps * CITY_CD_M2 * (CITY_LIFT * night_lift() + 1.0 / white_cd_m2());
    }
    return vec4(light, wet * WATER_REACTIVITY);
}

// The cloud layer's light where it is opaque, and its opacity.
vec4 shade_clouds(Hit hit, vec3 to_eye) {
    MapPoint point = map_point(normalize(hit.up * globe.squash), hit);
    float mapped = read_map(clouds_map, point).r;
    if (mapped < 1.5 / 255.0) return vec4(0.0);
    vec4 billows = roughness(hit, surface.first_cloud_octave);
    float thickness = max(mapped + billows.w * 1.1 * mapped * (1.0 - mapped) - 1.5 / 255.0, 0.0);

    // Thicker cloud stands taller, and shades what lies behind it.
    vec2 sunward = toward_sun(point, hit.up, 0.6 * globe.cloud_height);
    float rise = glance_at_map(clouds_map, point, sunward) - glance_at_map(clouds_map, point, point.uv);
    float mu = dot(hit.up, globe.to_sun);
    float relief = exp(-1.6 * rise - 0.06 * dot(billows.xyz, globe.to_sun - hit.up * mu));
    // Tops and flanks catch a low Sun that level ground would miss.
    float lit = mix(max(mu, 0.0), 1.0, 0.07) * relief;
    Daylight day = daylight_at(hit, globe.cloud_height);
    // Thick cloud is the whiter from above and the greyer from below.
    float by_side = dot(to_eye, hit.up) < 0.0 ? 1.0 - 0.7 * saturate(thickness) : min(0.66 + 0.48 * thickness, 1.05);
    return vec4(CLOUD_ALBEDO * by_side * (day.direct * lit + day.sky + day.night), cloud_opacity(thickness));
}
