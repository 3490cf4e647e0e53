#version 460
// Paints one body: its ground, clouds, air and rings.
#include "scene/bodies/layer.glsl"
#include "scene/bodies/ground.glsl"

// The most rays that one sample sends through the air on the limb.
const float MOST_LIMB_RAYS = 6.0;
const float CLEARED_HAZE = 0.55;

// One ray's view of the globe, which ends at `hit` if it lands. `cd_m2` is a share of white until
// the pixel is finished.
Paint trace(Ray ray, bool lands, Hit hit, float end, mat2x3 spread) {
    vec3 to_eye = -normalize(ray.direction / globe.squash);
    float cloud_chord2 = shell_chord2(ray, globe.cloud_height);
    bool is_above = globe.eye_height > globe.cloud_height;
    float cloud_place = sqrt(max(cloud_chord2, 0.0)) * (is_above ? -1.0 : 1.0);
    bool meets_clouds = has_clouds() && (!is_above || (cloud_chord2 > 0.0 && ray.eye < 0.0)) && (!lands || cloud_place < end);

    AirPath before, whole = through_air(ray, lands, end, cloud_place, before);
    // From orbit Enhanced thins the haze over a living world, as processed photographs do.
    if (is_enhanced() && lands && terrain.sea == WATER_SEA) {
        float haze = mix(1.0, CLEARED_HAZE, sqrt(max(ray.chord2, 0.0)) * smoothstep(air.top, 3.0 * air.top, globe.eye_height));
        whole.light *= haze;
        before.light *= haze;
    }
    // Seen from inside, air is the backdrop of every ridge, whose edge needs its history.
    float veil = (1.0 - whole.clear.g) * smoothstep(0.5 * air.top, air.top + 1e-9, globe.eye_height);
    Paint paint = Paint(whole.light, 1.0 - whole.clear, 0.0, 0.0, veil, max(-ray.eye, air.top), vec3(0.0));
    if (lands) {
        Shaded ground = shade_ground(hit, to_eye);
        paint = Paint(whole.light + whole.clear * ground.light, vec3(1.0), 0.0, 1.0, mix(ground.reactive, 1.0, veil), hit.distance, ground.normal);
    }
    if (meets_clouds) {
        vec4 cloud = shade_clouds(hit_at(ray, globe.cloud_height, cloud_place, spread), to_eye);
        // A sheet would end in a hard line above the limb, against a peak, and level with the eye.
        if (!lands && is_above) cloud.a *= saturate(cloud_chord2 / (2.0 * globe.cloud_height));
        if (lands) cloud.a *= saturate(8.0 * abs(1.0 - hit.height / globe.cloud_height));
        cloud.a *= smoothstep(0.0, 0.1, abs(1.0 - globe.eye_height / globe.cloud_height));
        paint.cd_m2 = mix(paint.cd_m2, before.light + before.clear * cloud.rgb, cloud.a);
        paint.opacity = mix(paint.opacity, vec3(1.0), cloud.a);
        paint.reactive = mix(paint.reactive, 1.0, cloud.a);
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

// The unit vector, square to the line to the centre, toward which a ray leans.
vec3 side_of(vec3 direction, mat2x3 spread) {
    vec3 side = cross(cross(globe.to_centre, direction - globe.to_centre), globe.to_centre);
    return dot(side, side) > 1e-30 ? normalize(side) : normalize(spread[0]);
}

#if MESH_SAMPLES > 0
#if MESH_SAMPLES > 1
uniform sampler2DMS mesh_depth;
#else
uniform sampler2D mesh_depth;
#endif

// A pixel's depth samples fall into the nearest ground, any ground behind it, and the sky, and each
// of the three is shaded once. `unit_depth` is the depth of a point one unit along the ray.
Paint sample_globe(ivec2 pixel, vec3 direction, mat2x3 spread, float unit_depth) {
    const float SAME_GROUND = 0.94;
    float depths[MESH_SAMPLES], nearest = 0.0;
    for (int index = 0; index < MESH_SAMPLES; ++index) {
        depths[index] = texelFetch(mesh_depth, pixel, index).r;
        nearest = max(nearest, depths[index]);
    }
    vec3 counts = vec3(0.0), sums = vec3(0.0);
    for (int index = 0; index < MESH_SAMPLES; ++index) {
        vec3 group = depths[index] == 0.0 ? vec3(0, 0, 1) : depths[index] < SAME_GROUND * nearest ? vec3(0, 1, 0) : vec3(1, 0, 0);
        counts += group;
        sums += group * depths[index];
    }
    Ray ray = ray_at(half_tangent(direction, globe.to_centre), side_of(direction, spread));
    Paint sum = NOTHING;
    // Every invocation starts with a group that it has, so that few wait for an edge.
    while (counts != vec3(0.0)) {
        int group = counts.z > 0.0 ? 2 : counts.y > 0.0 ? 1 : 0;
        // Where flat cells fall short of the round sea, the ray meets the sea itself.
        bool lands = group < 2 || (ray.chord2 > 0.0 && ray.eye < 0.0);
        float distance = group < 2 ? unit_depth * counts[group] / sums[group] : distance_to_shell(ray, 0.0, -sqrt(max(ray.chord2, 0.0)));
        add(sum, trace(ray, lands, hit_after(direction, distance, spread), ray.eye + distance, spread), counts[group] / MESH_SAMPLES);
        counts[group] = 0.0;
    }
    return sum;
}
#else
// The limb is an edge in one dimension only, so a sample is cut along it: one ray stands for the
// part on the ground, and as many as the air's scale height calls for share the rest.
Paint sample_globe(ivec2 pixel, vec3 direction, mat2x3 spread, float unit_depth) {
    Paint sum = NOTHING;
    float tangent = half_tangent(direction, globe.to_centre);
    vec3 side = side_of(direction, spread);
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
        Ray ray = ray_at(low + place * width, side);
        float end = -sqrt(max(ray.chord2, 0.0));
        add(sum, trace(ray, lands, hit_at(ray, 0.0, end, spread), end, spread), lands ? grounded : each);
    }
    return sum;
}
#endif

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
    paint.reactive = mix(paint.reactive, 1.0, ring.a * (is_nearer ? 1.0 : 1.0 - paint.solid));
    if (paint.solid == 0.0) paint.distance = distance;
}

const uint LANES = 64u;
shared Paint lane_paints[LANES];

void main() {
    // One thread would be slow to take all the samples of a small disc's pixel, so a group does.
    bool is_shared = disc.group_per_pixel != 0u;
    uint lane = is_shared ? gl_LocalInvocationIndex : 0u;
    ivec2 pixel = ivec2(disc.origin + gl_WorkGroupID.xy);
    if (!is_shared && !find_pixel(pixel)) return;
    vec2 step_uv = 1.0 / (view.render_size * float(disc.samples));
    Paint sum = NOTHING;
    for (uint index = lane; index < disc.samples * disc.samples; index += is_shared ? LANES : 1u) {
        vec2 uv = uv_at(vec2(pixel) + sample_place(index));
        if (!camera_covers(view.camera, uv)) continue;
        vec3 ray = camera_ray(view.camera, uv), direction = globe.body_from_world * ray;
        mat2x3 spread = globe.body_from_world * mat2x3(camera_ray(view.camera, uv + vec2(step_uv.x, 0.0)) - ray,
                                                       camera_ray(view.camera, uv + vec2(0.0, step_uv.y)) - ray);
        float stretch = length(direction * globe.squash);
        vec3 squash = globe.squash / stretch;
        float along_axis = view.camera.projection == PERSPECTIVE ? -dot(ray, view.camera.world_from_camera[2]) : 1.0;
        float unit_depth = NEAR_M * stretch / (disc.radius_m * along_axis);
        Paint paint = sample_globe(pixel, direction * squash, mat2x3(spread[0] * squash, spread[1] * squash), unit_depth);
        paint.distance /= stretch;
        if (rings.outer > 0.0) add_rings(paint, direction, spread);
        add(sum, paint, 1.0 / float(disc.samples * disc.samples));
    }
    if (is_shared) {
        lane_paints[lane] = sum;
        barrier();
        if (lane != 0u) return;
        for (uint other = 1u; other < LANES; ++other) add(sum, lane_paints[other], 1.0);
    }
    sum.cd_m2 *= white_cd_m2() * lights.tint;
    sum.normal *= globe.body_from_world;
    if (sum.distance > 0.0) lay_over(pixel, sum);
}
