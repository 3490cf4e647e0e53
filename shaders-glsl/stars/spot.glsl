// Turns a source's magnitude and dust into the light that it leaves in the picture.
#include <params>
#include "common/camera.glsl"
#include "common/photometry.glsl"
#include "stars/look.glsl"

const float MAG_PER_OCTAVE = 0.752574989; // 2.5 log₁₀ 2
// A star narrower than this is a point.
const float LEAST_DISK_PX = 0.05;
// A disk of at least this radius is traced, and a smaller one is a cloud of points.
const float TRACED_DISK_PX = 3.0;

float disk_radius_px(Spot spot) {
    return spot.sin_radius / picture.pixel_angle_rad;
}

Halo halo_of(Spot spot) {
    return halo_of(luminance(spot.light) * spot.halo_share, picture.scale);
}

// `tint` is a colour of luminance 1, then the angular radius at V = 0. The spot's light is flux
// relative to V = 0, or in Enhanced the level summed over its pixels.
Spot make_spot(vec3 direction, float dust_free_v, vec3 depth, vec4 tint, float weight) {
    Spot spot;
    spot.direction = direction;
    vec2 uv;
    bool is_shown = camera_project(picture.camera, direction, uv);
    spot.centre_px = is_shown ? uv * vec2(picture.size) : vec2(-1e9);

    float dust_free_flux = exp2(-dust_free_v / MAG_PER_OCTAVE);
    spot.sin_radius = min(tint.w * sqrt(dust_free_flux), 1.0);
    float flux = dust_free_flux * exp(-depth.g);
    vec3 colour = tint.rgb * exp(clamp(depth.g - depth, -4.0, 4.0));
    spot.halo_share = 0.0;
    if (picture.enhanced != 0u) {
        flux = enhanced_level(flux * picture.enhanced_gain);
        colour = pow(max(colour, 1e-6), vec3(ENHANCED_SATURATION));
        spot.halo_share = enhanced_halo_share(flux);
    }
    spot.light = colour * (flux * weight / luminance(colour));
    spot.reach_px = disk_radius_px(spot) + (spot.halo_share > 0.0 ? halo_of(spot).reach_px : 1.5);
    // A projection may stretch a large disk anywhere.
    if (disk_radius_px(spot) >= TRACED_DISK_PX) spot.reach_px = 1e30;
    return spot;
}

// The quadratic B-spline. At any phase its samples sum to 1, with the same centre and variance.
float spread(float offset_px) {
    float away = abs(offset_px);
    float tail = max(1.5 - away, 0.0);
    return away < 0.5 ? 0.75 - away * away : 0.5 * tail * tail;
}
