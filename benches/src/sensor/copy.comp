// The least that any pass over the picture can cost.
#version 460

layout(local_size_x = 16, local_size_y = 16) in;

uniform sampler2D source;
uniform writeonly image2D copy;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, textureSize(source, 0)))) imageStore(copy, pixel, texelFetch(source, pixel, 0));
}
