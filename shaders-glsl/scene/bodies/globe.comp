#version 460
// Paints one body: its ground, clouds, air and rings.
#include "scene/bodies/layer.glsl"
#include "scene/bodies/sky.glsl"

// The most rays that one sample sends through the air on the limb.
const float MOST_LIMB_RAYS = 6.0;
const float CLEARED_HAZE = 0.55;

// One ray's view of the globe. `cd_m2` is a share of white until the pixel is finished.
Paint trace(Ray ray, bool lands, mat2x3 spread) {
    vec3 to_eye = -normalize(ray.direction / globe.squash);
    float cloud_chord2 = shell_chord2(ray, globe.cloud_height);
    bool is_above = globe.eye_height > globe.cloud_height;
    bool meets_clouds = has(CLOUDS) && (is_above ? cloud_chord2 > 0.0 && ray.eye < 0.0 : !lands);
    float cloud_place = sqrt(max(cloud_chord2, 0.0)) * (is_above ? -1.0 : 1.0);

    AirPath before, whole = through_air(ray, lands, cloud_place, before);
    // From orbit Enhanced thins the haze over a living world, as processed photographs do.
    if (is_enhanced() && lands && has(WATER)) {
        float haze = mix(1.0, CLEARED_HAZE, sqrt(max(ray.chord2, 0.0)) * smoothstep(air.top, 3.0 * air.top, globe.eye_height));
        whole.light *= haze;
        before.light *= haze;
    }
    Paint paint = Paint(whole.light, 1.0 - whole.clear, 0.0, 0.0, 0.0, max(-ray.eye, air.top), vec3(0.0));
    if (lands) {
        Hit hit = hit_at(ray, 0.0, -sqrt(max(ray.chord2, 0.0)), spread);
        vec4 ground = shade_ground(hit, to_eye);
        vec3 light = whole.light + whole.clear * ground.rgb, normal = normalize(hit.up * globe.squash);
        paint = Paint(light, vec3(1.0), 0.0, 1.0, ground.a, hit.distance, normal);
    }
    if (meets_clouds) {
        vec4 cloud = shade_clouds(hit_at(ray, globe.cloud_height, cloud_place, spread), to_eye);
        // A sheet seen edge on would end in a hard line above the limb.
        if (!lands && is_above) cloud.a *= saturate(cloud_chord2 / (2.0 * globe.cloud_height));
        paint.cd_m2 = mix(paint.cd_m2, before.light + before.clear * cloud.rgb, cloud.a);
        paint.opacity = mix(paint.opacity, vec3(1.0), cloud.a);
        paint.reactive *= 1.0 - cloud.a;
    }
    paint.cd_m2 += limb_halo(ray);
    return paint;
}

void add(inout Paint sum, Paint paint, float share) {
    sum.cd_m2 += paint.cd_m2 * share;
    sum.opacity += paint.opacity * share;
    sum.drowning += paint.drowning * share;
    sum.reactive += paint.reactive * share;
    // Ground decides the distance if there is any.
    if (paint.solid > 0.0 || (sum.solid == 0.0 && paint.distance > 0.0)) {
        sum.distance = paint.distance;
        sum.normal = paint.normal;
    }
    sum.solid += paint.solid * share;
}

// The limb is an edge in one dimension only, so a sample is cut along it: one ray stands for the
// part on the ground, and as many as the air's scale height calls for share the rest.
Paint sample_globe(vec3 direction, mat2x3 spread) {
    Paint sum = NOTHING;
    float tangent = half_tangent(direction, globe.to_centre);
    vec3 side = cross(cross(globe.to_centre, direction - globe.to_centre), globe.to_centre);
    side = dot(side, side) > 1e-30 ? normalize(side) : normalize(spread[0]);
    vec3 outward = cross(cross(globe.to_centre, side), direction);
    float angle = EDGE_WIDTH * length(outward * spread);
    float width = max(0.5 * (1.0 + tangent * tangent) * angle, 1e-12);
    // Overhead the tangent runs away, but there is no edge there to find.
    width = min(width, max(tangent, globe.limb_tangent));

    float low = tangent - 0.5 * width, grounded = saturate((globe.limb_tangent - low) / width);
    float aired = max(saturate((globe.outer_tangent - low) / width) - grounded, 0.0);
    float climb = aired * angle * max(dot(direction, globe.to_centre), 0.0) * (1.0 + globe.eye_height);
    float air_rays = aired > 0.0 ? clamp(ceil(climb / air.gas_height), 1.0, MOST_LIMB_RAYS) : 0.0;
    float each = aired / max(air_rays, 1.0);
    for (float index = grounded > 0.0 ? -1.0 : 0.0; index < air_rays; ++index) {
        bool lands = index < 0.0;
        float place = lands ? 0.5 * grounded : grounded + each * (index + 0.5);
        add(sum, trace(ray_at(low + place * width, side), lands, spread), lands ? grounded : each);
    }
    return sum;
}

// Puts the rings in front of the globe or behind it. Directions are in the body's axes.
void add_rings(inout Paint paint, vec3 direction, mat2x3 spread) {
    const vec2 TAPS[4] = vec2[](vec2(-1, -3), vec2(3, -1), vec2(1, 3), vec2(-3, 1));
    vec3 eye = -globe.to_centre * (1.0 + globe.eye_height) / globe.squash;
    vec4 ring = vec4(0.0);
    for (int tap = 0; tap < 4; ++tap) {
        vec3 ray = direction + spread * TAPS[tap] / 8.0;
        ring += shade_rings(eye, ray, spread * 0.6 * disc.map_sharpness, globe.squash) / 4.0;
    }
    if (ring.a == 0.0) return;
    float distance = abs(eye.z) / max(abs(direction.z), 1e-9);
    vec3 squashed = direction * globe.squash;
    bool is_nearer = distance * dot(squashed, squashed) < -dot(eye * globe.squash, squashed);
    paint.cd_m2 = is_nearer ? ring.rgb + paint.cd_m2 * (1.0 - ring.a) : paint.cd_m2 + ring.rgb * (1.0 - paint.opacity);
    paint.opacity = mix(paint.opacity, vec3(1.0), ring.a);
    // Enhanced lifts the stars so far that they would otherwise sparkle through the thickest ring.
    if (is_enhanced()) paint.drowning = 1.0 - pow(1.0 - ring.a, 3.0) * exp(-40.0 * luminance(ring.rgb));
    // Only where they cross the globe do the rings move otherwise than the pixel's motion says.
    if (is_nearer) paint.reactive = mix(paint.reactive, 1.0, ring.a * paint.solid);
    if (paint.solid == 0.0) paint.distance = distance;
}

void main() {
    ivec2 pixel;
    if (!find_pixel(pixel)) return;
    vec2 step_uv = 1.0 / (view.render_size * float(disc.samples));
    Paint sum = NOTHING;
    for (uint index = 0u; index < disc.samples * disc.samples; ++index) {
        vec2 uv = uv_at(vec2(pixel) + sample_place(index));
        if (!camera_covers(view.camera, uv)) continue;
        vec3 ray = camera_ray(view.camera, uv), direction = globe.body_from_world * ray;
        mat2x3 spread = globe.body_from_world * mat2x3(camera_ray(view.camera, uv + vec2(step_uv.x, 0.0)) - ray,
                                                       camera_ray(view.camera, uv + vec2(0.0, step_uv.y)) - ray);
        float stretch = length(direction * globe.squash);
        vec3 squash = globe.squash / stretch;
        Paint paint = sample_globe(direction * squash, mat2x3(spread[0] * squash, spread[1] * squash));
        paint.distance /= stretch;
        if (rings.outer > 0.0) add_rings(paint, direction, spread);
        add(sum, paint, 1.0 / float(disc.samples * disc.samples));
    }
    sum.cd_m2 *= white_cd_m2();
    sum.normal *= globe.body_from_world;
    if (sum.distance > 0.0) lay_over(pixel, sum);
}
