// Tone curves: from the detector's signal to linear screen light, where white is 1.
#include "common/math.glsl"
#include "common/photometry.glsl"

const uint HUE_KEEPING = 0u;
const uint NATURAL = 1u;
const uint DIRECT = 2u;

// Stephen Hill's fit to the ACES rendering and output transforms, and the matrices about it.
// The matrices are written by rows, so vectors multiply them from the left.
#define ACES_FIT(x) ((x * (x + 0.0245786) - 0.000090537) / (0.983729 * x * (x + 0.432951) + 0.238081))
const float ACES_GAIN = 1.0 / 0.6;
const mat3 INTO_ACES = mat3(0.59719, 0.35458, 0.04823, 0.076, 0.90834, 0.01566, 0.0284, 0.13383, 0.83777);
const mat3 FROM_ACES = mat3(1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327, -0.07276, 1.07602);

// The brightest highlights keep this much colour: under one 8-bit code, but enough to have a hue.
const float LEAST_CHROMA = 1.0 / 128.0;

float brightest_of(vec3 colour) {
    return max(colour.r, max(colour.g, colour.b));
}

// Curves luminance alone. A channel that would pass 1 is mixed toward grey of equal luminance.
vec3 hue_keeping(vec3 signal) {
    float level = max(luminance(signal), 1e-9);
    float scaled = level * ACES_GAIN;
    float grey = saturate(ACES_FIT(scaled));
    vec3 colour = signal * (grey / level);
    float brightest = brightest_of(colour);
    if (brightest <= 1.0) return colour;
    float chroma = clamp((1.0 - grey) / max(brightest - grey, 1e-6), LEAST_CHROMA, 1.0);
    return (grey + (colour - grey) * chroma) / (grey + (brightest - grey) * chroma);
}

vec3 natural(vec3 signal) {
    vec3 inside = signal * ACES_GAIN * INTO_ACES;
    return saturate(ACES_FIT(inside) * FROM_ACES);
}

// `headroom` is the screen's peak over its white; tones above `shoulder` are stretched into it.
vec3 respond(vec3 signal, uint curve, float headroom, float shoulder) {
    if (curve == DIRECT) return min(signal, headroom);
    vec3 colour = curve == NATURAL ? natural(signal) : hue_keeping(signal);
    if (headroom == 1.0) return colour;
    return colour * mix(1.0, headroom, smoothstep(shoulder, 1.0, luminance(colour)));
}
