#version 460
// Finds which way edges run, once for each 2 × 2 samples, from the structure tensor of the 4 × 4
// about them. The result's angle is twice the gradient's, so that both sides of a line agree and it
// can be filtered. Its length is 1 on a straight edge and 0 at a point, a corner or a gentle slope.
#include <params>
#include "upscale/light.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

uniform sampler2D colour;
uniform writeonly image2D edges;

void main() {
    ivec2 block = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(2 * block, grids.render_size))) return;

    // Green stands for luminance, and its square root weighs edges more nearly as the eye does.
    float tones[4][4];
    float total = 0.0;
    for (int y = 0; y < 4; y += 2) {
        for (int x = 0; x < 4; x += 2) {
            vec4 green = textureGather(colour, vec2(2 * block + ivec2(x, y)) * grids.render_texel, 1);
            green = mix(vec4(0.0), clamp(green, 0.0, HALF_MAX), lessThan(green, vec4(1e30)));
            total += dot(green, vec4(1.0));
            vec4 tone = sqrt(green);
            tones[y][x] = tone.w, tones[y][x + 1] = tone.z;
            tones[y + 1][x] = tone.x, tones[y + 1][x + 1] = tone.y;
        }
    }
    vec3 tensor = vec3(0.0);
    for (int y = 0; y < 3; y++) {
        for (int x = 0; x < 3; x++) {
            float falling = tones[y + 1][x + 1] - tones[y][x];
            float rising = tones[y][x + 1] - tones[y + 1][x];
            tensor += vec3(falling * falling, rising * rising, falling * rising);
        }
    }
    // The differences ran along the diagonals: turn the doubled angle back by 90°.
    vec2 doubled = vec2(2.0 * tensor.z, tensor.x - tensor.y);
    float longest = tensor.x + tensor.y + spatial.faint_edge * total + DARKEST;
    imageStore(edges, block, vec4(doubled / longest, 0.0, 0.0));
}
