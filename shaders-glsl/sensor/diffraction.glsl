// The far field of the iris's diffraction pattern, and the Sun's glow.
#include <params>
#include "common/math.glsl"
#include "sensor/exposure.glsl"

// The running share of diffracted light across one period of angle; see engine/src/sensor/iris.rs.
readonly buffer RayTable { float ray_table[]; };
const float RAY_STEPS = 128.0;
// Diffracted energy grows with wavelength: 610, 550 and 465 nm.
const vec3 DIFFRACTED_COLOUR = vec3(610.0, 550.0, 465.0) / 550.0;
// A signal this small changes no 8-bit code.
const float FAINTEST = 2e-4;

float rays_up_to(float periods) {
    float position = min(fract(periods) * RAY_STEPS, RAY_STEPS - 0.001);
    int index = int(position);
    return floor(periods) + mix(ray_table[index], ray_table[index + 1], fract(position));
}

// Light diffracted to `offset_px` by a source of this radius: 1 / r³ on average, gathered into
// rays. The table's running sum averages it exactly over the angle that the source spans.
vec3 diffracted(vec2 offset_px, float radius_px) {
    float squared = dot(offset_px, offset_px);
    float inverse = inversesqrt(squared + 4.0 * radius_px * radius_px);
    float periods = (atan(offset_px.y, offset_px.x + 1e-6) - rays.rotation_rad) * rays.periods_per_rad;
    float span = max(radius_px * inversesqrt(squared + 1e-6) * rays.periods_per_rad, 1.0 / RAY_STEPS);
    float gathering = (rays_up_to(periods + span) - rays_up_to(periods - span)) / (2.0 * span);
    return DIFFRACTED_COLOUR * (gathering * inverse * inverse * inverse);
}

// What the Sun scatters and diffracts beyond what the picture's own pixels can pay for.
vec3 solar_glow(vec2 offset) {
    float squared = dot(offset, offset);
    float flux = min(sun.flux_cd_m2 * exposure.pre_exposure, 1e24);
    float scattered = max(flux - sun.captured_flux, 0.0);

    // Most of the picture is too far from the Sun for one part or another to show.
    vec3 glow = vec3(0.0);
    float faintest = FAINTEST * squared * sqrt(squared);
    if (scattered * sun.halo * sun.skirt_px > faintest) {
        float halo = sun.skirt_px * inversesqrt(sun.skirt_px * sun.skirt_px + squared) / (squared + sun.core_px2);
        vec2 along_streak = offset * sun.per_streak_px;
        float streak = exp2(-abs(along_streak.x)) / (1.0 + along_streak.y * along_streak.y);
        glow += max(scattered * (sun.halo * halo + sun.streak * streak * streak) - FAINTEST, 0.0);
    }
    if (flux * sun.spikes * rays.contrast > faintest) glow += flux * sun.spikes * diffracted(offset, sun.radius_px);
    return glow * sun.colour;
}
