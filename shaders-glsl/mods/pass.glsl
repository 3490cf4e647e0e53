// What every mod pass begins with. docs/modding.md has a worked example.
#include <params>
#include <parameters>
#include "common/camera.glsl"
#include "sensor/exposure.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler2D picture;        // the frame so far: pre-exposed linear light
uniform writeonly image2D result; // the new picture, or the image that the pass's file names

// This invocation's pixel of `result`. One past the edge is harmless: stores there are dropped.
ivec2 pixel() {
    return ivec2(gl_GlobalInvocationID.xy);
}

// That pixel's centre, for sampling an image of any size.
vec2 pixel_uv() {
    return (vec2(pixel()) + 0.5) / vec2(imageSize(result));
}
