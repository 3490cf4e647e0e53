// Positions on the two pixel grids.
#include <params>
#include "common/math.glsl"

vec2 display_uv(ivec2 pixel) {
    return (vec2(pixel) + 0.5) * grids.display_texel;
}

// Where a display pixel's centre lies among this frame's samples, in render pixels.
vec2 among_samples_px(ivec2 pixel) {
    return (vec2(pixel) + 0.5) * grids.render_per_display + grids.jitter_px;
}

ivec2 nearest_sample(vec2 position_px) {
    if (grids.wraps != 0u) return clamp(wrapped(ivec2(floor(position_px)), grids.render_size.x), ivec2(0), grids.render_size - 1);
    return min(ivec2(position_px), grids.render_size - 1);
}
