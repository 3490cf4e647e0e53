#version 460
// Empties the layer. Only the cover is ever read outside the painted rectangle.
#include <params>

layout(local_size_x = 16, local_size_y = 8) in;

uniform writeonly image2D layer_light;
uniform writeonly image2D layer_cover;
uniform writeonly uimage2D layer_geometry;

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(pixel, uvec2(imageSize(layer_cover))))) return;
    imageStore(layer_cover, ivec2(pixel), vec4(0.0));
    if (any(lessThan(pixel, painted.low)) || any(greaterThanEqual(pixel, painted.high))) return;
    imageStore(layer_light, ivec2(pixel), vec4(0.0));
    imageStore(layer_geometry, ivec2(pixel), uvec4(0u));
}
