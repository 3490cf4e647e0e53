// Everything from glare to the screen's encoding, in one read and one write of the picture.
#version 460
#include <params>
#include "sensor/assist.glsl"
#include "sensor/diffraction.glsl"
#include "sensor/encoding.glsl"
#include "sensor/filters.glsl"
#include "sensor/noise.glsl"
#include "sensor/response.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

uniform sampler2D light;
uniform writeonly image2D display;
#if GLARE
uniform sampler2D narrow_halo;
uniform sampler2D wide_halo;
#endif
#if OVERLAY
uniform sampler2D overlay;
#endif

#if SPIKES
#include "sensor/spikes.glsl"

readonly buffer Points { BrightPoint points[]; };
readonly buffer Lists { uvec4 lists[]; };

// A star's sprite, roughly.
const float POINT_RADIUS_PX = 0.8;

// A workgroup lies within one cell, and most cells are reached by no spike.
bool group_has_spikes;

bool has_spikes(ivec2 pixel) {
    int first = cell_index(pixel / CELL_PX) * (WORDS_PER_CELL / 4);
    return (lists[first] | lists[first + 1]) != uvec4(0u);
}

vec3 spikes_at(ivec2 pixel) {
    ivec2 cell = pixel / CELL_PX;
    vec3 sum = vec3(0.0);
    for (int part = 0; part < WORDS_PER_CELL / 4; part++) {
        uvec4 words = lists[cell_index(cell) * (WORDS_PER_CELL / 4) + part];
        if (words == uvec4(0u)) continue;
        for (int word = 0; word < 4; word++) {
            for (uint bits = words[word]; bits != 0u; bits &= bits - 1u) {
                ivec2 other = cell + window_offset(part * 4 + word, findLSB(bits));
                float shift_px = bool(WRAPS) ? wrap_cell(other) : 0.0;
                BrightPoint point = points[cell_index(other)];
                vec2 offset = vec2(pixel) + 0.5 - point.position_px - vec2(shift_px, 0.0);
                float room = 1.0 - dot(offset, offset) / (point.reach_px * point.reach_px);
                if (room > 0.0) sum += point.flux * diffracted(offset, POINT_RADIUS_PX) * ease(1.5 * room);
            }
        }
    }
    return sum * spikes.mean_ray;
}
#endif

// Red is read a little outward and blue a little inward, more so toward the corners.
vec3 through_glass(ivec2 pixel, vec2 from_centre_px) {
    if (glass.lateral_px == 0.0) return light_of_pixel(light, pixel);
    vec2 uv = (vec2(pixel) + 0.5) * glass.pixel_uv;
    vec2 position = 2.0 * from_centre_px * glass.pixel_uv;
    vec2 shift_uv = position * (0.5 * dot(position, position) * glass.lateral_px) * glass.pixel_uv;
    vec3 outer = textureLod(light, uv + shift_uv, 0.0).rgb;
    vec3 inner = textureLod(light, uv - shift_uv, 0.0).rgb;
    // Green from both is as soft as they are. A sharper green would ring every star with purple.
    vec3 seen = vec3(outer.r, 0.5 * (outer.g + inner.g), inner.b);
    return is_finite(seen) ? seen : light_of_pixel(light, pixel);
}

// In a panorama the step is measured on the sphere, so the glow is round there and has no seam.
vec2 from_sun_px(vec2 position_px) {
    vec2 offset_px = position_px - sun.position_px;
    if (!bool(WRAPS)) return offset_px;
    vec2 rad_per_px = vec2(TAU, PI) * glass.pixel_uv, turn = offset_px * rad_per_px;
    float sun_from_pole = sun.position_px.y * rad_per_px.y, level = sin(position_px.y * rad_per_px.y);
    float half_sine = sin(0.5 * turn.x), sag = 2.0 * level * half_sine * half_sine;
    vec2 sideways = vec2(level * sin(turn.x), sin(turn.y) - cos(sun_from_pole) * sag);
    float sine = max(length(sideways), 1e-9);
    return sideways * (atan(sine, cos(turn.y) - sin(sun_from_pole) * sag) / (sine * rad_per_px.y));
}

vec3 signal_at(ivec2 pixel) {
    vec2 from_centre_px = vec2(pixel) + 0.5 - 0.5 * vec2(glass.size);
    float off_axis_px2 = dot(from_centre_px, from_centre_px);
    vec3 signal = max(through_glass(pixel, from_centre_px), 0.0);
#if GLARE
    signal = signal * (1.0 - glass.scatter.x - glass.scatter.y)
        + textureLod(narrow_halo, (vec2(pixel) + 0.5) * glass.narrow_pixel_uv, 0.0).rgb * glass.scatter.x
        + textureLod(wide_halo, (vec2(pixel) + 0.5) * glass.wide_pixel_uv, 0.0).rgb * glass.scatter.y;
#endif
#if SPIKES
    if (group_has_spikes) signal += spikes_at(pixel);
#endif
    if (sun.flux_cd_m2 > 0.0) signal += solar_glow(from_sun_px(vec2(pixel) + 0.5));

    float cosine2 = 1.0 / (1.0 + off_axis_px2 * glass.tangent2_per_px2);
    float vignette = 1.0 - glass.vignette * (1.0 - cosine2 * cosine2);
    return min(signal * vignette * detector.balance, HALF_MAX);
}

void develop(ivec2 pixel) {
    uvec4 bits = random_bits(uvec2(pixel), detector.tick);
    vec3 signal = signal_at(pixel);
    if (detector.per_electron > 0.0) {
        signal = with_noise(signal, detector.per_electron, detector.read_variance, bits);
        signal = max(signal - detector.black, detector.least);
    }
    // A dome master is black beyond its rim, without noise or dither.
    float inside = bool(ROUND) ? saturate(glass.rim_px - distance(vec2(pixel) + 0.5, 0.5 * vec2(glass.size))) : 1.0;
    if (ENCODING == SIGNAL) {
        imageStore(display, pixel, vec4(signal * inside, 1.0));
        return;
    }

    vec3 shown = respond(signal, screen.curve, screen.headroom, screen.shoulder);
    if (ASSIST != 0) shown = assisted(ASSIST, signal, shown, screen.headroom, pixel);
#if OVERLAY
    vec4 panels = texelFetch(overlay, pixel, 0);
#else
    vec4 panels = vec4(0.0);
#endif
    vec3 code = encode(shown * inside, panels, ENCODING);
#if DITHER_STEPS
    code = dithered(code, float(DITHER_STEPS), (1.0 - panels.a) * inside, bits);
#endif
    imageStore(display, pixel, vec4(code, 1.0));
}

// An invocation takes several rows, and loads the many parameters once for them all.
void main() {
    ivec2 pixel = ivec2(gl_WorkGroupID.xy * gl_WorkGroupSize.xy * uvec2(1, ROWS) + gl_LocalInvocationID.xy);
#if SPIKES
    group_has_spikes = has_spikes(min(pixel, glass.size - 1));
#endif
    for (int row = 0; row < ROWS && all(lessThan(pixel, glass.size)); row++) {
        develop(pixel);
        pixel.y += int(gl_WorkGroupSize.y);
    }
}
