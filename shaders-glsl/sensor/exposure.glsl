// How the scene's shaders turn light into the half floats they store. Bind `exposure`.
#include "common/math.glsl"
#include "common/photometry.glsl"

// A white surface in sea-level sunlight: the unit of Enhanced's rules.
const float SCENE_UNIT_CD_M2 = 30000.0;
// Enhanced shows the sky as this × SKY_GREY × (luminance / grey)^contrast. The meter sets the grey
// and the contrast. Past the knee the power is fixed, so that a bulge glows and only a nucleus is white.
const float SKY_SCALE_CD_M2 = 0.8 * SCENE_UNIT_CD_M2;
const float SKY_KNEE = 0.6;
const float SKY_TOP_CONTRAST = 0.9;
const float SKY_GREY = 0.16;
const float SKY_TINTING = 0.35;

// The head of ExposureRecord in engine/src/sensor/exposure.rs.
readonly buffer ExposureState {
    float pre_exposure;
    float previous_pre_exposure;
    float zenith_air_cd_m2;
    uint enhanced;
    float sky_grey_cd_m2;
    float sky_contrast;
} exposure;

bool is_enhanced() {
    return exposure.enhanced != 0u;
}

// Light too bright for a half float keeps its colour.
vec3 expose(vec3 cd_m2) {
    float brightest = max(max(cd_m2.r, cd_m2.g), max(cd_m2.b, 1e-30));
    return min(cd_m2 * min(exposure.pre_exposure, HALF_MAX / brightest), HALF_MAX);
}

// The share of Enhanced's lift that stars and the galaxy keep under bright air. It goes between
// nautical and astronomical twilight, and leaves them about three times as bright as they are.
float lift_in_air() {
    const float DARK_AIR_CD_M2 = 4e-4;
    float dark = 1.0 / (1.0 + exposure.zenith_air_cd_m2 / DARK_AIR_CD_M2);
    return mix(3.0 * exposure.sky_grey_cd_m2 / (SKY_GREY * SKY_SCALE_CD_M2), 1.0, dark * dark * dark * dark);
}

// Enhanced's factor on a sky of this luminance.
float sky_lift(float cd_m2) {
    float seen_cd_m2 = clamp(cd_m2, 1e-3 * exposure.sky_grey_cd_m2, 1e6);
    float level = SKY_GREY * pow(seen_cd_m2 / exposure.sky_grey_cd_m2, exposure.sky_contrast);
    return SKY_SCALE_CD_M2 * level * pow(1.0 + level / SKY_KNEE, SKY_TOP_CONTRAST / exposure.sky_contrast - 1.0) / seen_cd_m2 * lift_in_air();
}

// For diffuse light from beyond the Solar System.
vec3 expose_sky(vec3 cd_m2) {
    if (!is_enhanced()) return expose(cd_m2);
    float grey_cd_m2 = max(luminance(cd_m2), 1e-20);
    // Starlight's tints are deepened, but not a nebula's, which are deep already.
    vec3 tint = max(cd_m2 / grey_cd_m2, 1e-6), off_grey = tint - 1.0;
    tint = pow(tint, vec3(1.0 + SKY_TINTING / (1.0 + 4.0 * dot(off_grey, off_grey))));
    return expose(tint * (grey_cd_m2 * sky_lift(grey_cd_m2) / luminance(tint)));
}
