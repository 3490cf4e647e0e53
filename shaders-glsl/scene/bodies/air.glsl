// An atmosphere's density. Lengths are in radii of the body.
// The pass must have an AirParams named `air`.
#include <params>
#include "common/math.glsl"

// Coefficients per radius.
struct Medium {
    vec3 gas;
    vec3 haze;
    vec3 extinction;
};

Medium medium_at(float height) {
    float haze_density = exp(-height / air.haze_height);
    float ozone_density = max(1.0 - abs(height - air.ozone_height) / air.ozone_half_width, 0.0);
    vec3 gas = air.gas_scattering * exp(-height / air.gas_height);
    return Medium(gas, air.haze_scattering * haze_density,
                  gas + air.haze_extinction * haze_density + air.ozone_absorption * ozone_density);
}

float gas_phase(float cosine) {
    return 3.0 / (16.0 * PI) * (1.0 + cosine * cosine);
}

vec3 haze_phase(float cosine) {
    vec3 g = air.haze_anisotropy, base = 1.0 + g * g - 2.0 * g * cosine;
    return (1.0 - g * g) / (4.0 * PI) * inversesqrt(base) / base;
}

// The distance from a height to its horizon.
float to_horizon(float height) {
    return sqrt(height * (2.0 + height));
}

// The distance from a height to the top of the air, along a ray of zenith cosine mu.
float to_top(float height, float mu) {
    float rise = (1.0 + height) * mu;
    return sqrt(max(rise * rise + (air.top - height) * (2.0 + air.top + height), 0.0)) - rise;
}
