#version 460
// Two triangles over the pixels that the bodies have painted, at infinite depth.
#include <params>

void main() {
    const ivec2 CORNERS[6] = ivec2[](ivec2(0, 0), ivec2(1, 0), ivec2(0, 1), ivec2(0, 1), ivec2(1, 0), ivec2(1, 1));
    vec2 pixel = mix(vec2(painted.low), vec2(painted.high), vec2(CORNERS[gl_VertexIndex]));
    gl_Position = vec4(2.0 * pixel / view.render_size - 1.0, 0.0, 1.0);
}
