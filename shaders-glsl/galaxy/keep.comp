#version 460
// Copies the sky before it is redrawn. Some GPUs take ten times as long over an image copy command.

layout(local_size_x = 16, local_size_y = 8) in;

uniform sampler2D sky;
uniform writeonly image2D previous;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, textureSize(sky, 0)))) return;
    imageStore(previous, pixel, texelFetch(sky, pixel, 0));
}
