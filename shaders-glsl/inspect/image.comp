#version 460
// Draws an image whole and unfiltered in the middle of the screen, and reads one texel of it.
#include <params>
#include "common/math.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

#if IS_INTEGER
#define SAMPLER(shape) usampler##shape
#define BITS(texel) (texel)
#else
#define SAMPLER(shape) sampler##shape
#define BITS(texel) floatBitsToUint(texel)
#endif

#if IS_VOLUME
uniform SAMPLER(3D) source;
#define SOURCE_SIZE textureSize(source, 0).xy
#define FETCH(texel) texelFetch(source, ivec3(texel, inspect.slice), 0)
#elif IS_MULTISAMPLED
uniform SAMPLER(2DMS) source;
#define SOURCE_SIZE textureSize(source)
#define FETCH(texel) texelFetch(source, texel, int(inspect.slice))
#else
uniform SAMPLER(2D) source;
#define SOURCE_SIZE textureSize(source, 0)
#define FETCH(texel) texelFetch(source, texel, 0)
#endif

uniform writeonly image2D captured;
writeonly buffer Result { Probe probe; };

const vec3 MARGIN = vec3(0.06);
const vec3 NOT_FINITE = vec3(1.0, 0.0, 1.0);
// Where a logarithmic range begins if it is asked to begin at zero, relative to its end.
const float LEAST_RATIO = 1e-8;

ivec2 texel_at(vec2 screen_px) {
    vec2 screen = vec2(imageSize(captured)), size = vec2(SOURCE_SIZE);
    vec2 fit = size / screen;
    return ivec2(floor((screen_px - 0.5 * screen) * max(fit.x, fit.y) + 0.5 * size));
}

vec3 shade(vec4 texel) {
    vec3 value = inspect.channel < 0 ? texel.rgb : vec3(texel[inspect.channel]);
    if (any(isnan(value)) || any(isinf(value))) return NOT_FINITE;
    vec2 range = inspect.range;
    if (inspect.is_logarithmic != 0) {
        range.x = max(range.x, range.y * LEAST_RATIO);
        value = log2(max(value, range.x));
        range = log2(range);
    }
    return saturate((value - range.x) / (range.y - range.x));
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 texel = texel_at(vec2(pixel) + 0.5);
    bool is_inside = all(lessThan(uvec2(texel), uvec2(SOURCE_SIZE)));
    imageStore(captured, pixel, vec4(is_inside ? shade(vec4(FETCH(texel))) : MARGIN, 1.0));

    if (pixel == ivec2(0)) {
        ivec2 probed = clamp(texel_at(inspect.probe_uv * imageSize(captured)), ivec2(0), SOURCE_SIZE - 1);
        uvec4 bits = BITS(FETCH(probed));
        for (int channel = 0; channel < 4; channel++) probe.words[channel] = bits[channel];
        probe.texel = uvec2(probed);
        probe.size = uvec2(SOURCE_SIZE);
        probe.word_count = CHANNELS;
        probe.is_integer = IS_INTEGER;
    }
}
