// Rings: a thin layer that scatters once. The pass must have a RingParams named `rings`.
#include "scene/bodies/shadow.glsl"

// Opacity face on, and albedo times that, from the innermost edge to the outermost.
uniform sampler2D ring_profile;

// Light that scatters many times, which keeps the unlit side of a thick ring from being black.
const float RING_DIFFUSE = 0.06;
// The planet's light on its rings, as a share of sunlight on a ring that touches it.
const float PLANETSHINE = 0.03;

// Optical depth and albedo, averaged over a width about a radius.
vec2 ring_at(float radius, float width) {
    float span = rings.outer - rings.inner, x = (radius - rings.inner) / span, blur = max(width / span, 1e-6);
    vec2 texel = textureLod(ring_profile, vec2(x, 0.5), log2(blur * textureSize(ring_profile, 0).x)).rg;
    float within = saturate(x / blur + 0.5) - saturate((x - 1.0) / blur + 0.5);
    return vec2(-log(1.0 - min(texel.r * within, 0.999)), texel.g / max(texel.r, 1e-4));
}

// The share of sunlight that the rings let through to a point, blurred by a pixel and the penumbra.
float past_rings(vec3 point, float pixel) {
    float distance = -point.z / lights.to_sun.z, slant = max(abs(lights.to_sun.z), 1e-3);
    if (rings.outer == 0.0 || !(distance > 0.0 && distance < 1e3)) return 1.0;
    float width = (pixel + 2.0 * distance * lights.sun_radius_rad) / slant;
    return exp(-ring_at(length(point.xy + lights.to_sun.xy * distance), width).x / slant);
}

// The rings' light as a share of a white surface's, and their opacity, along a ray from `eye`.
// `spread` is how the ray turns across the sample, and `squash` makes the globe a unit sphere.
vec4 shade_rings(vec3 eye, vec3 ray, mat2x3 spread, vec3 squash) {
    float distance = -eye.z / ray.z;
    if (!(distance > 0.0 && distance < 1e9)) return vec4(0.0);
    vec3 point = eye + ray * distance, outward = normalize(point);
    vec3 across = distance * (outward - vec3(0.0, 0.0, dot(outward, ray) / ray.z));
    // Toward the plane's horizon a pixel's footprint is endless, but only outward.
    vec2 ring = ring_at(length(point), min(length(across * spread), length(point)));
    float depth = ring.x, seen = max(abs(ray.z), 1e-4), lit = max(abs(lights.to_sun.z), 1e-4);
    if (depth == 0.0) return vec4(0.0);

    // Single scattering in a thin layer (Chandrasekhar 1960), as in rings.rs.
    float opacity = 1.0 - exp(-depth / seen), scattered;
    if (ray.z * lights.to_sun.z < 0.0) {
        scattered = lit / (seen + lit) * (1.0 - exp(-depth / seen - depth / lit));
    } else {
        float gap = abs(seen - lit) < 1e-3 * lit ? 1e-3 * lit : seen - lit;
        scattered = lit / gap * (exp(-depth / (lit + gap)) - exp(-depth / lit));
    }
    float phase = acos(clamp(-dot(ray, lights.to_sun), -1.0, 1.0));
    float by_phase = exp(-phase / rings.phase_scale_rad * (is_enhanced() ? 0.4 : 1.0));
    float diffuse = RING_DIFFUSE * lit * opacity * exp(-0.6 * depth);
    vec3 sunlight = past_other_bodies(point) * past_sphere(-point * squash, 1.0, normalize(lights.to_sun * squash));
    float planetshine = PLANETSHINE * (0.52 + 0.48 * dot(outward, lights.to_sun)) / dot(point, point);
    vec3 light = sunlight * (2.0 * by_phase * scattered + diffuse) + planetshine * opacity;
    return vec4(rings.colour * ring.y * light, opacity);
}
