#version 460
// Paints the Sun's limb-darkened disc and its corona.
#include "scene/bodies/layer.glsl"
#include "scene/bodies/noise.glsl"

// Linear limb darkening: 0.6 in V, and stronger toward the blue.
const vec3 LIMB_DARKENING = vec3(0.54, 0.6, 0.69);
// What Enhanced multiplies the corona by once the disc is hidden.
const float CORONA_LIFT = 6e5;
// An upscaler spreads the limb this far, and history there would add to a small disc's flux.
const float REACTIVE_RIM_PX = 2.0;

// The unit vector from the disc's centre toward a ray.
vec3 outward_of(vec3 ray) {
    vec3 outward = ray - sun.direction * dot(ray, sun.direction);
    return outward / max(length(outward), 1e-12);
}

// How much brighter the corona is on one side, as a logarithm: in streamers, and off the poles.
float streaming(vec3 outward) {
    float streamers = 0.0;
    for (float cells = 2.5; cells < 30.0; cells *= 2.3) {
        vec3 place = outward * cells + 40.0;
        streamers += value_noise(ivec3(place), fract(place)).w * inversesqrt(cells);
    }
    float polar = dot(outward, sun.pole);
    return 1.2 * streamers + 0.4 - polar * polar;
}

// As a share of the disc's centre, at r radii (Baumbach 1937).
float corona(float r, float streamers) {
    float shape = exp(streamers * min(0.4 + 1.5 * (r - 1.0), 1.2));
    float radiance = 0.0532 * pow(r, -2.5) + (1.425 * pow(r, -7.0) + 2.565 * pow(r, -17.0)) * shape;
    return 1e-6 * radiance * smoothstep(1.0, 0.4, r / sun.corona_radii);
}

void main() {
    ivec2 pixel;
    if (!find_pixel(pixel)) return;
    vec3 centre_cd_m2 = sun.mean_cd_m2;
    if (is_enhanced()) centre_cd_m2 *= sun.enhanced_units * SCENE_UNIT_CD_M2 / max(luminance(sun.mean_cd_m2), 1e-20);
    float corona_gain = is_enhanced() ? mix(1.0, CORONA_LIFT / sun.enhanced_units, sun.totality) : 1.0;
    float share = 1.0 / float(disc.samples * disc.samples);
    vec2 step_uv = 1.0 / (view.render_size * float(disc.samples));

    vec3 outward = outward_of(camera_ray(view.camera, uv_at(vec2(pixel) + 0.5)));
    float streamers = streaming(outward);

    Paint paint = NOTHING;
    for (uint index = 0u; index < disc.samples * disc.samples; ++index) {
        vec2 uv = uv_at(vec2(pixel) + sample_place(index));
        vec3 ray = camera_ray(view.camera, uv);
        float tangent = half_tangent(ray, sun.direction);
        vec2 beside = vec2(half_tangent(camera_ray(view.camera, uv + vec2(step_uv.x, 0.0)), sun.direction),
                           half_tangent(camera_ray(view.camera, uv + vec2(0.0, step_uv.y)), sun.direction));
        float width = max(EDGE_WIDTH * length(beside - tangent), 1e-12);
        float covered = saturate((sun.limb_tangent - tangent) / width + 0.5);
        // The middle of the part of the sample that lies on the disc.
        float r = min((tangent - 0.5 * width * (1.0 - covered)) / sun.limb_tangent, 1.0);
        vec3 darkening = (1.0 - LIMB_DARKENING * (1.0 - sqrt(1.0 - r * r))) / (1.0 - LIMB_DARKENING / 3.0);
        float glow = corona(max(tangent / sun.limb_tangent, 1.0), streamers) * corona_gain;
        // In totality the filtered edge would leak round a moon that is barely a pixel larger.
        paint.cd_m2 += centre_cd_m2 * mix(vec3(glow), darkening, sun.totality < 1.0 ? covered : 0.0) * share;
        paint.solid += covered * share;
        float from_limb_px = (tangent - sun.limb_tangent) * EDGE_WIDTH / (width * float(disc.samples));
        if (from_limb_px < REACTIVE_RIM_PX) paint.reactive = 1.0;
        paint.normal = outward * r - sun.direction * sqrt(1.0 - r * r);
    }
    paint.opacity = vec3(paint.solid);
    if (paint.solid > 0.0) paint.distance = sun.distance;
    lay_over(pixel, paint);
}
