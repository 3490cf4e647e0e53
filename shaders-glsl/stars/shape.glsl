// How a spot's light falls on one pixel: as a point, a small disk or a large one.
#include "stars/spot.glsl"

const uint DISK_POINTS = 96u;
const float GOLDEN_ANGLE = 2.39996323;

// The linear law with a coefficient of 0.6, scaled to a mean of 1 over the disk.
float limb_darkening(float radius_squared) {
    return (0.4 + 0.6 * sqrt(max(1.0 - radius_squared, 0.0))) / 0.8;
}

// From a spot to a point of the picture, the short way round a panorama.
vec2 offset_from(vec2 centre_px, vec2 px) {
    vec2 offset_px = px - centre_px;
    float width = float(picture.size.x);
    if (picture.camera.projection == PANORAMA) offset_px.x -= width * round(offset_px.x / width);
    return offset_px;
}

// A point's share in a pixel. A panorama's outer rows keep what would fall past the poles.
float point_share(vec2 offset_px, float row) {
    float vertical = spread(offset_px.y);
    if (picture.camera.projection == PANORAMA) {
        if (row < 1.0) vertical += spread(offset_px.y - 1.0);
        if (row > float(picture.size.y) - 1.0) vertical += spread(offset_px.y + 1.0);
    }
    return spread(offset_px.x) * vertical;
}

// The share of a point's or small disk's light in the pixel centred at `px`. Shares sum to 1.
float small_share(Spot spot, vec2 px) {
    vec2 offset_px = offset_from(spot.centre_px, px);
    float radius_px = disk_radius_px(spot);
    if (any(greaterThan(abs(offset_px), vec2(radius_px + 1.5)))) return 0.0;
    if (radius_px < LEAST_DISK_PX) return point_share(offset_px, px.y);
    float share = 0.0, total = 0.0;
    for (uint i = 0u; i < DISK_POINTS; i++) {
        float radius_squared = (float(i) + 0.5) / float(DISK_POINTS), angle = GOLDEN_ANGLE * float(i);
        vec2 on_disk_px = vec2(cos(angle), sin(angle)) * (sqrt(radius_squared) * radius_px);
        share += limb_darkening(radius_squared) * point_share(offset_px - on_disk_px, px.y);
        total += limb_darkening(radius_squared);
    }
    return share / total;
}

// How far from a disk's centre the ray through `px` passes, in radii.
float impact(Spot spot, vec2 px) {
    vec3 ray = camera_ray(picture.camera, px / vec2(picture.size));
    float sine = length(cross(ray, spot.direction));
    return (dot(ray, spot.direction) > 0.0 ? sine : 2.0 - sine) / spot.sin_radius;
}

// A large disk in the pixel centred at `px`: its brightness over the disk's mean, and its cover.
vec2 trace_disk(Spot spot, vec2 px) {
    float centre = impact(spot, px);
    float from_limb_px = (centre - 1.0) * disk_radius_px(spot);
    if (from_limb_px > 4.0) return vec2(0.0);
    if (from_limb_px < -6.0) return vec2(limb_darkening(centre * centre), 1.0);
    // A Fibonacci lattice, whose samples share no row or column.
    vec2 sum = vec2(0.0);
    for (uint i = 0u; i < 34u; i++) {
        float radii = impact(spot, px + (vec2(i, i * 21u % 34u) + 0.5) / 34.0 - 0.5);
        if (radii < 1.0) sum += vec2(limb_darkening(radii * radii), 1.0);
    }
    return sum / 34.0;
}
