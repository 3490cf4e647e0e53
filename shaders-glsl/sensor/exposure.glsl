// How the scene's shaders turn light into the half floats they store. Bind `exposure`.
#include "common/math.glsl"
#include "common/photometry.glsl"

// A white surface in sea-level sunlight: the unit of Enhanced's rules.
const float SCENE_UNIT_CD_M2 = 30000.0;
// Enhanced multiplies a faint sky by the gain and bends a bright one toward the ceiling.
const float SKY_GAIN = 8388608.0;
const float SKY_CEILING = 0.5;

// The head of ExposureRecord in engine/src/sensor/exposure.rs.
readonly buffer ExposureState {
    float pre_exposure;
    float previous_pre_exposure;
    float zenith_air_cd_m2;
    uint enhanced;
} exposure;

bool is_enhanced() {
    return exposure.enhanced != 0u;
}

// Light too bright for a half float keeps its colour.
vec3 expose(vec3 cd_m2) {
    float brightest = max(max(cd_m2.r, cd_m2.g), max(cd_m2.b, 1e-30));
    return min(cd_m2 * min(exposure.pre_exposure, HALF_MAX / brightest), HALF_MAX);
}

// For diffuse light from beyond the Solar System.
vec3 expose_sky(vec3 cd_m2) {
    if (!is_enhanced()) return expose(cd_m2);
    float level = (luminance(cd_m2) + exposure.zenith_air_cd_m2) / SCENE_UNIT_CD_M2;
    return expose(cd_m2 * (SKY_GAIN / (1.0 + SKY_GAIN * level / SKY_CEILING)));
}

// Undoes that lift on a luminance.
float sky_cd_m2_before_lift(float lifted_cd_m2) {
    float air = SKY_GAIN * exposure.zenith_air_cd_m2 / (SCENE_UNIT_CD_M2 * SKY_CEILING);
    float room = max(1.0 - lifted_cd_m2 / (SCENE_UNIT_CD_M2 * SKY_CEILING), 1e-4);
    return lifted_cd_m2 * (1.0 + air) / (SKY_GAIN * room);
}
