// Enhanced's rules for stars. They imitate a long exposure: faint stars are linear, like the glow
// that they come out of, and brighter ones grow a coloured halo instead of only clipping.
// Levels are scene units summed over the pixels of a picture of 1,080 rows.
#include "common/math.glsl"

const float ENHANCED_SATURATION = 1.45;
const float REFERENCE_ROWS = 1080.0;

// Above the knee, level grows as this power of flux, and ever slower toward the ceiling.
const float KNEE_LEVEL = 0.08;
const float BRIGHT_POWER = 0.8;
const float CEILING_LEVEL = 6000.0;

// The halo takes none of the first level's light, and its largest share from the second.
const vec2 HALO_LEVELS = vec2(1.0, 6.0);
const float MOST_HALO_SHARE = 0.85;
// It is cut off where it falls to this, or at this radius.
const float FAINTEST_HALO = 0.0007;
const float MOST_HALO_PX = 160.0;

float enhanced_level(float linear_level) {
    float level = linear_level * pow(1.0 + linear_level / KNEE_LEVEL, BRIGHT_POWER - 1.0);
    return level / (1.0 + level / CEILING_LEVEL);
}

float enhanced_halo_share(float level) {
    return MOST_HALO_SHARE * ease(log(max(level, 1e-9) / HALO_LEVELS.x) / log(HALO_LEVELS.y / HALO_LEVELS.x));
}

// The halo is a Moffat profile with this core radius, in pixels of the reference picture.
float halo_core_px(float halo_level) {
    return 0.75 + 0.16 * pow(halo_level, 0.36);
}

float halo_profile(float radius_px, float core_px) {
    float falloff = inversesqrt(core_px * core_px + radius_px * radius_px);
    return core_px * falloff * falloff * falloff / TAU;
}

float halo_reach_px(float halo_level, float core_px) {
    return min(pow(core_px * halo_level / (TAU * FAINTEST_HALO), 1.0 / 3.0), MOST_HALO_PX);
}

// The level of each pixel of a disk. It dims as it nears, so that its limb darkening shows.
float enhanced_disk_level(float sin_radius) {
    return 8.0 * (1.0 - 0.9 * saturate((sin_radius - 0.015) / 0.085));
}
