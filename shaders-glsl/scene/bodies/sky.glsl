// Follows a ray through a globe's air. Light is a share of a sunlit white surface's brightness.
#include "scene/bodies/daylight.glsl"

// The glowing layer, as shares of the air's height.
const float AIRGLOW_HEIGHT = 0.92;
const float AIRGLOW_THICKNESS = 0.05;

struct AirPath {
    vec3 light;
    vec3 clear;
};

// The glow along a ray's crossing of the layer, which is the longer the more it slants.
vec3 airglow(Ray ray, bool lands) {
    float height = AIRGLOW_HEIGHT * air.top, soft = 2.0 * AIRGLOW_THICKNESS * air.top;
    float chord2 = shell_chord2(ray, height);
    float path = smoothstep(-soft, soft, chord2) * inversesqrt(max(chord2, 0.0) + soft);
    float crossings = float(globe.eye_height > height && ray.eye < 0.0) + float(!lands);
    return globe.airglow_cd_m2 * path * (globe.eye_height > height && ray.eye > 0.0 ? 0.0 : crossings);
}

// The air between the eye and space, or the ground at the place `end`. `before` is the part short
// of the place `split`.
AirPath through_air(Ray ray, bool lands, float end, float split, out AirPath before) {
    AirPath path = AirPath(vec3(0.0), vec3(1.0));
    before = path;
    float exit = sqrt(max(shell_chord2(ray, air.top), 0.0));
    float first = max(ray.eye, -exit), last = lands ? min(end, exit) : exit;
    if (!has_air() || last <= first) return path;

    // Steps are shortest about the lowest point, where the air is densest.
    // Twilight seen from inside has a sharp shadow to find; the way to the ground is an easy case.
    float lowest = clamp(0.0, first, last), steps = lands ? 8.0 : globe.eye_height < air.top ? 20.0 : 12.0;
    Beam sun = beam_from(globe.to_sun, ray.direction), shine = beam_from(lights.to_shine, ray.direction);
    bool is_moonlit = globe.eye_height < air.top && dot(globe.to_centre, globe.to_sun) > 0.0;
    float rings_shade = past_rings(point_on(ray, lowest) / globe.squash, 0.0);
    for (float index = first < lowest ? -steps : 0.0; index < (last > lowest ? steps : 0.0); ++index) {
        vec3 x = (index + vec3(0.0, 0.5, 1.0)) / steps;
        vec3 places = lowest + x * x * (index < 0.0 ? first - lowest : last - lowest);
        float height = min(height_on(ray, places.y), air.top), length = places.z - places.x;
        vec3 point = point_on(ray, places.y), up = point / (1.0 + height);
        Medium medium = medium_at(height);
        float climb = places.y / (1.0 + height);
        vec3 source = scattered_from(sun, medium, up, height, climb);
        source *= max(past_other_bodies(point / globe.squash) * rings_shade, air.umbra_sky);
        if (is_moonlit) source += lights.shine * scattered_from(shine, medium, up, height, climb);
        vec3 light = PI * path.clear * source * escaping(medium.extinction, length);
        vec3 clear = path.clear * exp(-medium.extinction * length);
        if (places.x < split) {
            float part = saturate((split - places.x) / max(length, 1e-12));
            before = AirPath(path.light + light * part, mix(path.clear, clear, part));
        }
        path = AirPath(path.light + light, clear);
    }
    // Seen from below, much of the glow that the air scatters aside is scattered back in.
    vec3 glow = airglow(ray, lands) / white_cd_m2();
    bool is_below = globe.eye_height < AIRGLOW_HEIGHT * air.top;
    path.light += glow * (is_below ? mix(path.clear, vec3(1.0), 0.15) : vec3(1.0));
    if (!is_below) before.light += glow;
    return path;
}

// A quick look at the sky from the ground, for reflections.
vec3 sky_toward(vec3 up, vec3 direction) {
    const float STEPS = 6.0;
    float path = to_top(0.0, dot(up, direction));
    Beam sun = beam_from(globe.to_sun, direction);
    vec3 light = vec3(0.0), clear = vec3(1.0);
    for (float index = 0.5; index < STEPS; ++index) {
        float x = index / STEPS, length = 3.0 * x * x * path / STEPS;
        vec3 point = up + direction * path * x * x * x, above = normalize(point);
        float height = clamp(dot(point, above) - 1.0, 0.0, air.top);
        Medium medium = medium_at(height);
        light += clear * escaping(medium.extinction, length) * scattered_from(sun, medium, above, height, dot(above, direction));
        clear *= exp(-medium.extinction * length);
    }
    return PI * light;
}

// Enhanced's second, taller ring of air on a distant limb, where the real one is under a pixel.
vec3 limb_halo(Ray ray) {
    if (!is_enhanced() || globe.halo_height == 0.0 || ray.eye > 0.0) return vec3(0.0);
    float outside = length(ray.closest) - 1.0, mu = dot(ray.closest, globe.to_sun) / (1.0 + outside);
    float fall = exp(-abs(outside) / globe.halo_height) - exp(-globe.halo_reach);
    return globe.halo_colour * max(fall, 0.0) * smoothstep(-0.25, 0.35, mu);
}
