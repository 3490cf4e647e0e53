// Blurs the halved picture through the iris into two premultiplied layers: what lies behind the
// focus, and what lies in front and spills over everything else.
#version 460
#include "sensor/blur.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

uniform sampler2D halved;
uniform sampler2D neighbourhoods;
uniform writeonly image2D far_layer;
uniform writeonly image2D near_layer;

// iris.taps holds the few, then the many: xy in a unit iris, z the radius before shaping.
const int FEW_TAPS = 12;
const int MANY_TAPS = 48;
const float FEW_TAPS_UP_TO_PX = 10.0;
// Halving, bilinear taps and enlarging blur as much as a disk of this squared diameter.
const float RESAMPLING_PX2 = 24.0;
// Sharp texels stay in the far layer just enough to stand behind a blurred edge.
const float SHARP_WEIGHT = 1.0 / 128.0;

// The radius, in halved texels, that comes out as a disk of this diameter.
float reach_of(float diameter_px) {
    float diameter = max(diameter_px, COARSE_DISK_PX);
    float after_filling = 1.0 - 16.0 * FILL_PER_PX * FILL_PER_PX;
    return 0.25 * sqrt(diameter * diameter * after_filling - RESAMPLING_PX2);
}

vec4 tap(vec2 uv, vec2 reach_uv, int index) {
    return textureLod(halved, uv + iris.taps[index].xy * reach_uv, 0.0);
}

// A near texel's blur shows whatever is around it. A far one's shows only what is blurred enough
// to reach it, and the iris appears the other way up.
vec3 own_blur(vec2 uv, vec4 centre, int first, int count) {
    float reach = reach_of(abs(centre.a));
    bool is_near = centre.a < 0.0;
    vec2 reach_uv = blur.halved_texel_uv * (is_near ? reach : -reach);
    float per_own_px = 1.0 / centre.a;
    vec4 sum = vec4(centre.rgb, 1.0) * 1e-5;
    for (int index = first; index < first + count; index++) {
        vec4 other = tap(uv, reach_uv, index);
        // Squared, because a tap that straddles a sharp edge has half the width and none of the reach.
        float width = is_near ? 1.0 : saturate(other.a * per_own_px);
        float area = width * width;
        sum += vec4(other.rgb, 1.0) * (area * saturate((area - iris.taps[index].z) * reach + 1.0));
    }
    return sum.rgb / sum.a;
}

// Light from texels whose near disk is wider than `least_px`. Colour is normalised apart from
// cover, so a wide disk close by cannot darken a narrow one.
vec4 spill(vec2 uv, float least_px, float widest_px, int first, int count) {
    float reach = reach_of(widest_px);
    vec2 reach_uv = blur.halved_texel_uv * reach;
    vec4 sum = vec4(0.0);
    for (int index = first; index < first + count; index++) {
        vec4 other = tap(uv, reach_uv, index);
        float width = max(-other.a, 1.0) / widest_px;
        float reaches = saturate((width - iris.taps[index].z) * reach + 1.0);
        sum += vec4(other.rgb, 1.0) * (reaches * saturate(-other.a - least_px) / (width * width));
    }
    return vec4(mean_of(sum), 1.0) * saturate(sum.a / float(count)) * layer_share(widest_px);
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(texel * 2, blur.size))) return;

    vec2 uv = (vec2(texel) + 0.5) * blur.halved_texel_uv;
    vec4 centre = texelFetch(halved, texel, 0);
    float share = layer_share(centre.a);
    vec3 own = centre.rgb;
    if (share > 0.0) {
        own = abs(centre.a) <= FEW_TAPS_UP_TO_PX ? own_blur(uv, centre, 0, FEW_TAPS)
                                                 : own_blur(uv, centre, FEW_TAPS, MANY_TAPS);
    }
    bool is_near = centre.a < -FINE_DISK_PX;
    vec4 far = is_near ? vec4(0.0) : vec4(own, 1.0) * max(share, SHARP_WEIGHT);
    vec4 near = is_near ? vec4(own, 1.0) * share : vec4(0.0);

    // A texel's own blur already shows neighbours that are about as near as itself.
    float least_px = max(-1.5 * centre.a, FINE_DISK_PX);
    float widest_px = neighbourhood_at(neighbourhoods, texel * 2).near_disk_px;
    if (widest_px > least_px) {
        vec4 over = widest_px <= FEW_TAPS_UP_TO_PX ? spill(uv, least_px, widest_px, 0, FEW_TAPS)
                                                   : spill(uv, least_px, widest_px, FEW_TAPS, MANY_TAPS);
        near = over + near * (1.0 - over.a);
    }
    imageStore(far_layer, texel, min(far, HALF_MAX));
    imageStore(near_layer, texel, min(near, HALF_MAX));
}
