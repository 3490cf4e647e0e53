// Enhanced's rules for stars. They imitate a long exposure: faint stars are linear, like the glow
// that they come out of, and brighter ones grow a coloured halo instead of only clipping.
// Levels are scene units summed over the pixels of a picture of 1,080 rows.
#include "common/math.glsl"

const float ENHANCED_SATURATION = 1.45;

// Above the knee, level grows as this power of flux, and ever slower toward the ceiling.
const float KNEE_LEVEL = 0.08;
const float BRIGHT_POWER = 0.8;
const float CEILING_LEVEL = 6000.0;

// The halo takes none of the first level's light, and its largest share from the second.
const vec2 HALO_LEVELS = vec2(1.0, 6.0);
const float MOST_HALO_SHARE = 0.85;
// It is cut off where it falls to this, and never reaches farther than this.
const float FAINTEST_HALO = 0.0007;
const float MOST_HALO_PX = 160.0;

float log_step(vec2 levels, float level) {
    return ease(log(max(level, 1e-9) / levels.x) / log(levels.y / levels.x));
}

float enhanced_level(float linear_level) {
    float level = linear_level * pow(1.0 + linear_level / KNEE_LEVEL, BRIGHT_POWER - 1.0);
    return level / (1.0 + level / CEILING_LEVEL);
}

float enhanced_halo_share(float level) {
    return MOST_HALO_SHARE * log_step(HALO_LEVELS, level);
}

// A halo stops swelling past Sirius. A more brilliant star gains an aureole and rays instead.
const float FULLEST_HALO_LEVEL = 320.0;
const vec2 BRILLIANT_LEVELS = vec2(200.0, 5500.0);

// Sizes are in pixels of the picture being drawn.
struct Halo {
    float core_px;
    float reach_px;
    // The shares of the light in the Moffat profile and, per reference pixel, in the aureole.
    float moffat_share;
    float aureole_share;
    float scale;
};

Halo halo_of(float level, float scale) {
    float moffat_share = 1.0 / (1.0 + level / FULLEST_HALO_LEVEL);
    float core_px = 0.75 + 0.16 * pow(level * moffat_share, 0.36);
    float reach_px = pow(core_px * level * moffat_share / (TAU * FAINTEST_HALO), 1.0 / 3.0);
    float brilliance = log_step(BRILLIANT_LEVELS, level);
    reach_px = mix(reach_px, MOST_HALO_PX, brilliance);
    // Narrower than a pixel, it would twinkle as it moved.
    return Halo(max(core_px * scale, 1.0), reach_px * scale + 2.0, moffat_share, brilliance / max(level, 1.0), scale);
}

// The share of a halo's light in a pixel this far beyond the star's limb, at an offset from its centre.
float halo_share(Halo halo, float from_limb_px, vec2 offset_px, float ray_strength) {
    float falloff = inversesqrt(halo.core_px * halo.core_px + from_limb_px * from_limb_px);
    float share = halo.moffat_share * halo.core_px * falloff * falloff * falloff / TAU;
    if (halo.aureole_share > 0.0) {
        const vec2 RAY_NORMALS[3] = vec2[](vec2(0.966, 0.259), vec2(0.259, 0.966), vec2(-0.707, 0.707));
        float rays = 0.0;
        for (int i = 0; i < 3; i++) {
            float across = dot(offset_px, RAY_NORMALS[i]) / max(1.1 * halo.scale, 0.9);
            rays += exp(-across * across);
        }
        float spread = 1.0 / (1.0 + from_limb_px / (10.0 * halo.scale));
        share += halo.aureole_share * (0.55 + 3.0 * ray_strength * rays) * spread * spread / (halo.scale * halo.scale);
    }
    float window = saturate(1.0 - from_limb_px * from_limb_px / (halo.reach_px * halo.reach_px));
    return share * window * window;
}

// The level of each pixel of a disk. It dims as it nears, so that its limb darkening shows.
float enhanced_disk_level(float sin_radius) {
    return 8.0 * (1.0 - 0.945 * saturate((sin_radius - 0.015) / 0.085));
}
