// The images that the bodies are painted into, farthest first, and what every painter shares.
// The pass must have a ViewParams named `view` and a DiscParams named `disc`.
#include <params>
#include "common/camera.glsl"
#include "sensor/exposure.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

// Pre-exposed light, and reactivity.
layout(rgba16f) uniform image2D layer_light;
// How much of the sky is hidden in each channel, and how much of the pixel is solid.
layout(rgba16f) uniform image2D layer_cover;
// The bits of the motion in uv and of 1 / distance in metres, then the packed normal.
layout(rgba32ui) uniform uimage2D layer_geometry;

// An edge fades over this many sample spacings.
const float EDGE_WIDTH = 1.25;

// What a body puts in front of whatever is behind it.
struct Paint {
    vec3 cd_m2;
    vec3 opacity;
    // How much of the sky that still shows through is drowned by its light.
    float drowning;
    float solid;
    float reactive;
    // To whatever dominates the pixel, in radii, and that thing's normal.
    float distance;
    vec3 normal;
};

const Paint NOTHING = Paint(vec3(0.0), vec3(0.0), 0.0, 0.0, 0.0, 0.0, vec3(0.0));

// This invocation's pixel, unless it lies outside the body's rectangle.
bool find_pixel(out ivec2 pixel) {
    pixel = ivec2(disc.origin + gl_GlobalInvocationID.xy);
    return all(lessThan(gl_GlobalInvocationID.xy, disc.size));
}

vec2 uv_at(vec2 pixel) {
    return (pixel - view.jitter_px) / view.render_size;
}

// Where in the pixel one of its samples lies. A disc of few pixels takes many.
vec2 sample_place(uint index) {
    return (vec2(index % disc.samples, index / disc.samples) + 0.5) / float(disc.samples);
}

// tan(θ/2) of the angle between two unit vectors: exact for tiny angles, and needs no trigonometry.
float half_tangent(vec3 a, vec3 b) {
    return length(a - b) / max(length(a + b), 1e-6);
}

void lay_over(ivec2 pixel, Paint paint) {
    vec3 opacity = paint.opacity * disc.weight;
    vec4 light = imageLoad(layer_light, pixel), cover = imageLoad(layer_cover, pixel);
    vec3 exposed = expose(paint.cd_m2 * disc.weight) + light.rgb * (1.0 - opacity);
    float solid = paint.solid * disc.cover;
    imageStore(layer_light, pixel,
               vec4(min(exposed, HALF_MAX), mix(light.a * (1.0 - solid), 1.0, paint.reactive)));
    vec4 hidden = vec4(mix(opacity, vec3(1.0), paint.drowning), paint.solid);
    imageStore(layer_cover, pixel, mix(cover, vec4(1.0), hidden * disc.cover));

    if (paint.solid > 0.0 || (cover.a == 0.0 && paint.distance > 0.0)) {
        vec2 uv = uv_at(vec2(pixel) + 0.5), previous_uv;
        vec3 point = camera_ray(view.camera, uv) * paint.distance;
        vec3 previous_point = disc.previous_turn * point + disc.previous_shift;
        bool was_shown = camera_project(view.previous_camera, previous_point, previous_uv);
        vec2 motion = was_shown ? clamp(uv - previous_uv, -2.0, 2.0) : vec2(2.0);
        // A panorama's left and right edges meet.
        if (view.camera.projection == PANORAMA) motion.x -= round(motion.x);
        uvec3 bits = floatBitsToUint(vec3(motion, 1.0 / (paint.distance * disc.radius_m)));
        imageStore(layer_geometry, pixel, uvec4(bits, packSnorm4x8(vec4(paint.normal, 0.0))));
    }
}
