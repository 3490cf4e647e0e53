// Invented cloud: a world's weather, and a giant's bands.
// The pass must have a WeatherParams named `weather`.
#include "scene/bodies/detail.glsl"

// The noise of one octave at a point of the unit sphere, with its gradient in the body's axes.
vec4 noise_at(vec3 point, int octave) {
    vec4 found = noise(corners_at(lattice.from_body * (point + globe.to_centre), octave));
    return vec4(found.xyz * lattice.from_body, found.w);
}

// Carries a point round the hills and hollows of a noise, as wind goes round highs and lows.
vec3 stir(vec3 point, int octave, float cells) {
    return normalize(point + cross(point, noise_at(point.yzx, octave).zxy) * cells / cells_per_radius(octave));
}

// How thick the cloud is, as a cloud map would have it, down to the octave `finest`.
float invented_cloud(vec3 up, float finest) {
    // Storms turn opposite ways in the two hemispheres, and the westerlies draw them out.
    float spin = clamp(4.0 * up.z, -1.0, 1.0);
    vec3 point = stir(stir(up, 0, 0.06 * spin), 1, 0.06 * spin);
    float sum = 0.0;
    for (int octave = 0; octave < min(finest, 8.0); ++octave) {
        vec4 found = noise_at(octave < 5 ? point * vec3(1.0, 1.0, 1.6) : mix(up, point, 0.4), octave);
        sum += found.w * exp2(-0.28 * abs(octave - 1)) * min(finest - octave, 1.0);
        point += cross(up, found.xyz) * 0.012 / cells_per_radius(octave);
    }
    // Air rises at the equator and in the storm belts, and sinks clear between them.
    float climate = 0.25 * cos(7.2 * up.z);
    return smoothstep(0.0, 2.3, sum + climate + 3.0 * weather.cloud_cover - 0.9);
}

// The albedo of a giant's cloud tops.
vec3 banded_albedo(vec3 up, float finest) {
    vec3 point = up;
    float storm = 0.0;
    // Oval storms wind up the cloud about them.
    for (int octave = 1; octave < 4; ++octave) {
        Corners corners = corners_at(lattice.from_body * (point * vec3(1.0, 1.0, 1.7) + globe.to_centre), octave);
        vec4 core = saturate(5.0 * corners.weight - 1.5) * step(octave == 1 ? 0.45 : 0.6, corners.random[3]);
        vec3 outward = core * core * mat3x4(corners.x, corners.y, corners.z) * lattice.from_body;
        point = normalize(point + cross(point, outward) * 2.2 * weather.turbulence / cells_per_radius(octave));
        storm += dot(smoothstep(0.62, 0.8, core), vec4(octave == 1 ? 1.0 : -1.0));
    }
    // Eddies grow where the jets shear, and each size is carried by the one before.
    float shear = weather.turbulence * (0.6 + 0.4 * sin(2.3 * weather.belts * up.z)), streaks = 0.0;
    for (int octave = 3; octave < min(finest, 10.0); ++octave) {
        vec4 found = noise_at(point * vec3(0.6, 0.6, 1.3), octave);
        float weight = min(finest - octave, 1.0);
        point += cross(up, found.xyz) * weight * shear * 0.085 / cells_per_radius(octave);
        streaks += found.w * weight * exp2(-0.4 * (octave - 3));
    }
    float latitude = asin(clamp(normalize(point).z, -1.0, 1.0)), bands = 0.0;
    for (int octave = 0; octave < min(finest - 2.0, 6.0); ++octave) {
        bands += noise_at(vec3(0.3, 0.1, latitude * weather.belts * 0.4), octave).w * exp2(-0.6 * octave) * min(finest - 2.0 - octave, 1.0);
    }
    vec3 albedo = mix(weather.zone, weather.belt, smoothstep(-0.65, 0.75, bands + 0.12 * streaks));
    albedo = mix(albedo, weather.pole * exp(0.5 * bands + 0.25 * streaks), smoothstep(0.75, 1.25, abs(latitude) + 0.15 * bands));
    return mix(albedo, storm > 0.0 ? weather.storm : weather.zone, 0.85 * min(abs(storm), 1.0)) * exp(0.06 * streaks);
}
