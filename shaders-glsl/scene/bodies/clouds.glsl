// The cloud layer, from a map or invented, and its shadow.
#include "scene/bodies/sky.glsl"
#include "scene/bodies/weather.glsl"

uniform sampler2D clouds_map;

const float CLOUD_ALBEDO = 0.95;
// Brings Earth's disc to its measured geometric albedo.
const float BACKSCATTER = 0.18;
// Invented weather ends at this octave, and billows take over as they do under a map.
const float FINEST_WEATHER_OCTAVE = 8.0;

bool has_clouds() {
    return globe.cloud_height > 0.0 && (has(CLOUDS) || weather.cloud_cover > 0.0);
}

float cloud_opacity(float thickness) {
    float depth = thickness * (1.25 + 3.4 * thickness);
    return 1.0 - exp(-depth);
}

// The step along the ground over which the line to the Sun climbs by this much.
vec3 sunward_step(vec3 up, float climb) {
    float mu = dot(up, globe.to_sun);
    return (globe.to_sun - up * mu) * climb / length(vec2(mu, 0.08));
}

// The map's thickness at a step from a point.
float mapped_cloud(MapPoint point, vec3 up, vec3 step) {
    vec2 shift = vec2(dot(step, point.east) / (TAU * max(length(up.xy), 0.1)), dot(step, point.north) / -PI);
    return glance_at_map(clouds_map, point, point.uv + shift);
}

// Breaks the even veil of a coarse map into billows. Gives their slope (xyz) and the thickness (w).
vec4 billow(Hit hit, float mean) {
    // The lowest codes are a JPEG's noise.
    mean -= 1.5 / 255.0;
    if (mean <= 0.0) return vec4(0.0);
    float coarsest = has(CLOUDS) ? surface.first_cloud_octave : FINEST_WEATHER_OCTAVE;
    if (finest_octave(pixel_size(hit)) <= coarsest) return vec4(0.0, 0.0, 0.0, mean);
    // The wind combs them, and they are heaped in some regions and sheets in others.
    vec4 region = noise(corners_at(lattice.from_body * hit.nearby, int(max(coarsest - 3.0, 0.0))));
    hit.nearby += cross(hit.up, region.xyz * lattice.from_body) * 0.17 / cells_per_radius(int(coarsest));
    vec4 billows = roughness(hit, coarsest) * (0.85 + 0.6 * region.w);
    return vec4(billows.xyz, max(mean + billows.w * mean * (1.0 - mean) * inversesqrt(mean + 0.05), 0.0));
}

// The share of sunlight that cloud keeps from the ground.
float cloud_shadow(Hit hit, MapPoint point) {
    if (!has_clouds() || hit.height > globe.cloud_height) return 0.0;
    vec3 step = sunward_step(hit.up, globe.cloud_height - hit.height);
    float mean = has(CLOUDS) ? mapped_cloud(point, hit.up, step) : invented_cloud(hit.up + step, finest_octave(pixel_size(hit)));
#if MESH_SAMPLES > 0
    // The Sun's width blurs the shadow.
    hit.nearby += step;
    hit.step_x = hit.step_y = vec3(max(pixel_size(hit), 0.02 * globe.cloud_height), 0.0, 0.0);
    mean = mix(mean, billow(hit, mean).w, globe.rise);
#endif
    return cloud_opacity(mean);
}

// The cloud layer's light where it is opaque, and its opacity.
vec4 shade_clouds(Hit hit, vec3 to_eye) {
    MapPoint point = map_point(normalize(hit.up * globe.squash), hit);
    float finest = finest_octave(pixel_size(hit));
    float mean = has(CLOUDS) ? read_map(clouds_map, point).r : invented_cloud(hit.up, finest);
    vec4 billows = billow(hit, mean);
    float thickness = billows.w, mu = dot(hit.up, globe.to_sun);
    if (thickness == 0.0) return vec4(0.0);

    // Thicker cloud stands taller, and shades what lies behind it.
    vec3 step = sunward_step(hit.up, 0.6 * globe.cloud_height);
    float rise = has(CLOUDS) ? mapped_cloud(point, hit.up, step) - mapped_cloud(point, hit.up, vec3(0.0))
                             : invented_cloud(hit.up + step, finest) - mean;
    float relief = exp(-1.6 * rise - 0.09 * dot(billows.xyz, globe.to_sun - hit.up * mu));
    // Tops and flanks catch a low Sun that level ground would miss.
    float lit = mix(max(mu, 0.0), 1.0, 0.07) * relief;
    Daylight day = daylight_at(hit);
    // Thick cloud is the whiter from above and the greyer from below, where thin cloud glows by the Sun.
    bool is_below = dot(to_eye, hit.up) < 0.0;
    float by_side = is_below ? 1.0 - 0.7 * saturate(thickness) : min(0.66 + 0.48 * thickness, 1.05);
    // Droplets send extra light straight back, where no cloud's shadow shows either.
    if (!is_enhanced()) by_side *= 1.0 + BACKSCATTER * exp(3.0 * (dot(to_eye, lights.to_sun) - 1.0));
    if (is_below) lit += (0.12 + 0.1 / (1.08 + dot(to_eye, lights.to_sun))) * exp(-2.0 * thickness) * relief;
    return vec4(CLOUD_ALBEDO * by_side * (day.direct * lit + day.sky + day.night), cloud_opacity(thickness));
}
