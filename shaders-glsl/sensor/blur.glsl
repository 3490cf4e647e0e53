// What the defocus and shutter passes share: the motion attachment in pixels of the picture.
#include <params>
#include "common/math.glsl"
#include "sensor/filters.glsl"

// Neither blur reaches past the next tile.
const int TILE_PX = 20;
const float LONGEST_STREAK_PX = 20.0;
const float WIDEST_DISK_PX = 40.0;
// Disks up to the first width are drawn at full size, and from the second at half size alone.
const float FINE_DISK_PX = 4.0;
const float COARSE_DISK_PX = 6.0;

// xy is the change in uv since the last frame, and z is 1 / distance in metres.
vec3 motion_at(sampler2D motion, vec2 position_px) {
    ivec2 texel = ivec2(floor(position_px * blur.motion_per_px));
    if (blur.wraps != 0u) texel = wrapped(texel, blur.last_motion_texel.x + 1);
    texel = clamp(texel, ivec2(0), blur.last_motion_texel);
    return finite_or(texelFetch(motion, texel, 0).xyz, vec3(0.0));
}

// How far a point travels while the shutter is open.
vec2 streak_px(vec3 motion) {
    vec2 streak = motion.xy * blur.streak_px_per_uv;
    return streak * min(1.0, LONGEST_STREAK_PX * inversesqrt(dot(streak, streak) + 1e-6));
}

// The thin lens's blur diameter: negative nearer than the focus.
float disk_px(vec3 motion) {
    float diameter = blur.disk_px_per_dioptre * (blur.focus_dioptres - motion.z);
    return clamp(diameter, -WIDEST_DISK_PX, WIDEST_DISK_PX);
}

// The half-size layers' part in a disk. Variances mix linearly, so this keeps its width exact.
float layer_share(float diameter_px) {
    const float FINE = FINE_DISK_PX * FINE_DISK_PX;
    return saturate((diameter_px * diameter_px - FINE) / (COARSE_DISK_PX * COARSE_DISK_PX - FINE));
}

// In a wide disk, gaps open between the iris's samples. So each sample is this share of a mean of
// 4×4 texels, whose four quarters lie at the squared radius below.
float widening(float diameter_px) {
    return saturate((abs(diameter_px) - 16.0) / 12.0);
}
const float WIDENING_PX2 = 8.0;

// The layers are then read with three taps at this radius, squared, which smooths what is left.
float fill_px2(float diameter_px) {
    return max(0.0028 * diameter_px * diameter_px - 1.9, 0.0);
}

int tile_index(ivec2 tile) {
    return tile.y * blur.tiles.x + tile.x;
}

int tile_at(ivec2 pixel) {
    return tile_index(ivec2(uvec2(pixel) / uint(TILE_PX)));
}
