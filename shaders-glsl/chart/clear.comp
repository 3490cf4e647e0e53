#version 460
// Empties both layers. A transfer would run at the rasteriser's speed.
layout(local_size_x = 32, local_size_y = 8) in;

uniform writeonly uimage2D lines;
uniform writeonly uimage2D letters;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(lines)))) return;
    imageStore(lines, pixel, uvec4(0u));
    imageStore(letters, pixel, uvec4(0u));
}
