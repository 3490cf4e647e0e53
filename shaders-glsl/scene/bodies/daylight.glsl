// The light that falls on ground and clouds, as shares of a sunlit white surface's brightness.
// The pass must have a SurfaceParams named `surface`.
#include "scene/bodies/air_light.glsl"
#include "scene/bodies/detail.glsl"
#include "scene/bodies/rings.glsl"

// Bits of `surface.maps`, in the order of MapKind.
const uint COLOUR = 1u, SLOPES = 2u, WATER = 4u, CLOUDS = 8u, LIGHTS = 16u;

// Enhanced's light on the night side, as a share of white.
const float NIGHT_FILL = 0.03;

bool has(uint map) {
    return (surface.maps & map) != 0u;
}

bool has_air() {
    return air.top > 0.0;
}

// The luminance of a white surface that faces the Sun, above any air.
float white_cd_m2() {
    if (!is_enhanced()) return lights.white_cd_m2;
    // Close over airless ground Enhanced makes up for a low Sun, as within air the meter does.
    float near = has_air() ? 0.0 : smoothstep(0.4, 0.05, globe.eye_height);
    float sun_height = max(-dot(globe.to_centre, globe.to_sun), 0.0);
    return SCENE_UNIT_CD_M2 * lights.enhanced_white * mix(1.0, 1.15 * inversesqrt(sun_height + 0.2), near);
}

// How fully Enhanced lifts the night. Within air the meter takes over, and would flood the ground.
float night_lift() {
    return !is_enhanced() ? 0.0 : has_air() ? smoothstep(0.8 * air.top, 1.5 * air.top, globe.eye_height) : 1.0;
}

// What reaches a place from the Sun: straight, and as irradiance by way of the sky.
struct Daylight {
    vec3 direct;
    vec3 sky;
    // Irradiance on level ground from the brightest neighbour, and Enhanced's fill.
    vec3 night;
    // The share of sunlight that other bodies and the rings leave.
    vec3 unshaded;
};

Daylight daylight_at(Hit hit) {
    float height = clamp(hit.height, 0.0, air.top);
    vec3 point = hit.up * (1.0 + height) / globe.squash;
    vec3 unshaded = past_other_bodies(point) * past_rings(point, pixel_size(hit));
    float mu = dot(hit.up, globe.to_sun), shine_mu = dot(hit.up, lights.to_shine);
    Daylight day = Daylight(unshaded, vec3(0.0), lights.shine * max(shine_mu, 0.0), unshaded);
    day.night += NIGHT_FILL * night_lift() * (1.0 - 0.5 * globe.rise);
    if (has_air()) {
        day.direct *= sunlight_through(height, mu);
        day.sky = skylight_at(height, mu) * max(unshaded, air.umbra_sky);
        day.night += globe.airglow_cd_m2 * 2.0 / white_cd_m2();
    } else {
        // Slopes that face the Sun stay lit a little past the terminator. A mesh casts true shadows.
        day.direct *= mix(smoothstep(-0.02, 0.03, mu), float(mu > -0.2), globe.rise);
    }
    return day;
}

// The reflectance law's gain at the phase angle of this ray; see surface.rs.
float phase_gain(vec3 to_eye) {
    float place = min(acos(clamp(dot(to_eye, lights.to_sun), -1.0, 1.0)) / radians(10.0), 15.999);
    float stops = mix(surface.log2_gains[int(place)], surface.log2_gains[int(place) + 1], fract(place));
    // Enhanced keeps a crescent nearly as bright as a full disc, and lifts the darkest ground.
    return is_enhanced() ? exp2(mix(surface.log2_gains[0], stops, 0.15)) * surface.enhanced_lift : exp2(stops);
}
