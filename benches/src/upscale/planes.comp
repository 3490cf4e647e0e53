#version 460
// Copies the four planes of a frame, between flat images or to or from one layer of a clip.
#include <params>

layout(local_size_x = 16, local_size_y = 16) in;

#if FROM_LAYER
#define Source sampler2DArray
#define FROM ivec3(pixel, choice.layer)
#else
#define Source sampler2D
#define FROM pixel
#endif
#if TO_LAYER
#define Target image2DArray
#define TO ivec3(pixel, choice.layer)
#else
#define Target image2D
#define TO pixel
#endif

uniform Source from_colour, from_depth, from_velocity, from_reactive;
uniform writeonly Target colour, depth, velocity, reactive;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(colour).xy))) return;
    imageStore(colour, TO, texelFetch(from_colour, FROM, 0));
    imageStore(depth, TO, texelFetch(from_depth, FROM, 0));
    imageStore(velocity, TO, texelFetch(from_velocity, FROM, 0));
    imageStore(reactive, TO, texelFetch(from_reactive, FROM, 0));
}
