// A moving planet before a panning star field, with a translucent panel down one side.
#version 460
#include <params>
#include "common/math.glsl"
#include "sensor/noise.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform writeonly image2D light;
uniform writeonly image2D motion;
uniform writeonly image2D meter_mask;
uniform writeonly image2D overlay;

const uint STAR_SPACING_PX = 16u;
const vec2 PLANET_CENTRE = vec2(0.65, 0.55);
const float PLANET_RADIUS = 0.33;

// Each square holds one star. As on the real sky, stars brighter than f number about 1 / f.
vec3 stars_at(uvec2 pixel) {
    vec4 random = (vec4(random_bits(pixel / STAR_SPACING_PX, uvec2(0u)) >> 8u) + 1.0) / 16777216.0;
    vec2 offset = vec2(pixel % STAR_SPACING_PX) - mix(vec2(2.5), vec2(12.5), random.xy);
    vec3 colour = mix(vec3(1.2, 0.95, 0.7), vec3(0.85, 1.0, 1.4), random.z);
    return 0.01 + colour * (0.3 / random.w) * exp(-1.5 * dot(offset, offset));
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(vec2(pixel), scene.size))) return;

    vec2 across = ((vec2(pixel) + 0.5) / scene.size.y - PLANET_CENTRE) / PLANET_RADIUS;
    vec4 seen = vec4(min(stars_at(uvec2(pixel)), HALF_MAX), 0.0);
    vec3 moving = vec3(14.0, 5.0, 0.0);
    if (dot(across, across) < 1.0) {
        vec3 normal = vec3(across, sqrt(1.0 - dot(across, across)));
        float land = step(0.3, sin(23.0 * normal.x + 3.0 * sin(9.0 * normal.y)) * sin(17.0 * normal.y));
        float lit = max(dot(normal, vec3(0.6, -0.3, 0.74)), 0.02);
        seen = vec4(mix(vec3(0.04, 0.12, 0.35), vec3(0.6, 0.5, 0.3), land) * lit, 1.0);
        moving = vec3(-9.0, 4.0 + 6.0 * normal.z, scene.planet_dioptres * (0.8 + 0.2 * normal.z));
    }
    imageStore(light, pixel, seen);
    imageStore(motion, pixel, vec4(moving.xy / scene.size, moving.z, 1.0));
    imageStore(meter_mask, pixel, vec4(0.0));
    imageStore(overlay, pixel, float(pixel.x) > 0.9 * scene.size.x ? vec4(0.1, 0.1, 0.1, 0.9) : vec4(0.0));
}
