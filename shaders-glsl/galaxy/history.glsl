// Finds a pixel's light in the last picture.
#include "common/camera.glsl"

uniform sampler2D previous;

const float MOST_UNDERSHOOT = 0.3;

// Catmull–Rom in five bilinear taps, at a position in texels. The corner taps weigh little and are
// left out. Repeated bilinear resampling would blur the picture away.
vec4 sample_sharp(sampler2D image, vec2 position) {
    vec2 texel = 1.0 / vec2(textureSize(image, 0));
    vec2 centre = floor(position - 0.5) + 0.5;
    vec2 f = position - centre;
    vec2 before = f * (f * (1.0 - 0.5 * f) - 0.5);
    vec2 after = f * f * (0.5 * f - 0.5);
    vec2 inner = 1.0 - before - after;
    vec2 middle = (centre + f * (0.5 + f * (2.0 - 1.5 * f)) / inner) * texel;
    vec2 low = (centre - 1.0) * texel;
    vec2 high = (centre + 2.0) * texel;
    vec4 arms = vec4(before.x, after.x, before.y, after.y) * inner.yyxx;
    vec4 smoothed = textureLod(image, middle, 0.0);
    vec4 sum = smoothed * (inner.x * inner.y)
        + textureLod(image, vec2(low.x, middle.y), 0.0) * arms.x
        + textureLod(image, vec2(high.x, middle.y), 0.0) * arms.y
        + textureLod(image, vec2(middle.x, low.y), 0.0) * arms.z
        + textureLod(image, vec2(middle.x, high.y), 0.0) * arms.w;
    vec4 sharpening = sum / (inner.x * inner.y + dot(arms, vec4(1.0))) - smoothed;
    // Beside a bright edge the undershoot could empty one channel and leave a false colour.
    vec4 undershoot = -sharpening / (MOST_UNDERSHOOT * smoothed + 1e-9);
    vec2 worst = max(undershoot.xy, undershoot.zw);
    return smoothed + sharpening / max(1.0, max(worst.x, worst.y));
}

struct Recalled {
    vec3 radiance;
    // How far travel alone moved it. Light at other depths moved otherwise, so this measures doubt.
    float parallax_px;
};

// False if the last picture did not show that direction.
bool recall(HistoryParams history, vec3 direction, float distance_kpc, out Recalled found) {
    vec2 size = vec2(textureSize(previous, 0));
    vec3 from_last_eye = direction * max(distance_kpc, 1e-6) + history.travel_kpc;
    vec2 uv;
    if (history.weight == 0.0 || !camera_project(history.camera, from_last_eye, uv)) return false;
    if (any(greaterThan(abs(uv - 0.5) * size, 0.5 * size - 0.49))) return false;
    found.radiance = sample_sharp(previous, uv * size).rgb;
    found.parallax_px = length(normalize(from_last_eye) - direction) / history.pixel_angle_rad;
    return true;
}
