#version 460
// Puts an inspected image under the interface. Both are premultiplied.

layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler2D captured;
layout(rgba8) uniform image2D interface_layer;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(interface_layer)))) return;
    vec4 above = imageLoad(interface_layer, pixel);
    imageStore(interface_layer, pixel, above + (1.0 - above.a) * texelFetch(captured, pixel, 0));
}
