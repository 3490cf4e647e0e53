// Reads the picture that `Galaxy::draw` makes.
#include "common/photometry.glsl"

// Green is V radiance in this unit; red and blue are relative colour.
const float SKY_UNIT_NW = 16.0;

uniform sampler2D sky;

// The glow at a point of the unjittered picture, scaled so that its luminance is that of V.
vec3 sky_cd_m2(vec2 uv) {
    vec3 radiance = textureLod(sky, uv, 0.0).rgb;
    return radiance * (radiance.g / max(luminance(radiance), 1e-12) * (SKY_UNIT_NW * CD_M2_PER_NW));
}
