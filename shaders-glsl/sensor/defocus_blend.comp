// Draws small disks at full size, then lays the far and near layers over them.
#version 460
#include "sensor/blur.glsl"

layout(local_size_x = 8, local_size_y = 16) in;

uniform sampler2D light;
uniform sampler2D motion;
readonly buffer Neighbourhoods { BlurTile neighbourhoods[]; };
uniform sampler2D far_layer;
uniform sampler2D near_layer;
uniform writeonly image2D defocused;

vec4 layer_at(sampler2D layer, vec2 position_px, float diameter_px) {
    const vec2 CORNERS[3] = { vec2(0.966, 0.259), vec2(-0.707, 0.707), vec2(-0.259, -0.966) };
    vec2 pixel_uv = 0.5 * blur.halved_texel_uv;
    float radius_px = sqrt(fill_px2(diameter_px));
    if (radius_px == 0.0) return textureLod(layer, position_px * pixel_uv, 0.0);
    vec4 sum = vec4(0.0);
    [[unroll]] for (int corner = 0; corner < 3; corner++) {
        sum += textureLod(layer, (position_px + CORNERS[corner] * radius_px) * pixel_uv, 0.0);
    }
    return sum / 3.0;
}

// Bilinear taps a fraction of a pixel away have that fraction for their variance, and a disk's
// is its diameter squared over 16. Below 1.5 px the blur fades out, to nothing at 0.5 px.
vec3 fine_disk(ivec2 pixel, float diameter_px) {
    vec3 sharp = light_of_pixel(light, pixel);
    if (diameter_px <= 0.5) return sharp;
    float variance = min(diameter_px * diameter_px / 16.0, 1.0) * saturate(diameter_px - 0.5);
    vec2 uv = (vec2(pixel) + 0.5) * blur.pixel_uv;
    // At a whole pixel the taps would skip the centre and draw four dots; half a pixel is a tent.
    if (variance <= 0.5) return finite_or(four_taps(light, uv, variance * blur.pixel_uv), sharp);
    vec3 tent = four_taps(light, uv, 0.5 * blur.pixel_uv);
    vec3 rim = vec3(0.0);
    for (int side = 0; side < 4; side++) {
        vec2 along = vec2(side & 1, ~side & 1) * float((side & 2) - 1);
        rim += 0.25 * textureLod(light, uv + (1.5 * along + 0.5 * along.yx * vec2(1, -1)) * blur.pixel_uv, 0.0).rgb;
    }
    // The rim's variance is 1.5.
    return finite_or(mix(tent, rim, variance - 0.5), sharp);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, blur.size))) return;

    vec2 position = vec2(pixel) + 0.5;
    float disk = disk_px(motion_at(motion, position));
    float diameter = abs(disk);
    float near_disk = neighbourhoods[tile_at(pixel)].near_disk_px;
    vec4 near = vec4(0.0);
    if (near_disk > FINE_DISK_PX) {
        near = layer_at(near_layer, position, disk < -FINE_DISK_PX ? diameter : near_disk);
    }

    vec3 behind = vec3(0.0);
    if (near.a < 0.999) {
        float share = layer_share(diameter);
        vec4 far = share > 0.0 ? layer_at(far_layer, position, diameter) : vec4(0.0);
        if (far.a < 1e-3) share = 0.0;
        behind = mean_of(far);
        if (share < 1.0) behind = mix(fine_disk(pixel, diameter), behind, share);
    }
    imageStore(defocused, pixel, vec4(min(near.rgb + behind * max(1.0 - near.a, 0.0), HALF_MAX), 1.0));
}
