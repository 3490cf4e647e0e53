#version 460
// Tabulates the optical depth from any height to the top of the air, for `sunlight_through`.
#include "scene/bodies/air.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform writeonly image2D depths;

const int STEPS = 96;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    vec2 place = vec2(texel) / vec2(imageSize(depths) - 1);
    float widest = to_horizon(air.top), horizon = place.y * widest;
    float height = horizon * horizon / (1.0 + sqrt(1.0 + horizon * horizon));
    float path = max(mix(air.top - height, horizon + widest, place.x), 1e-9);
    float rise = (widest * widest - horizon * horizon - path * path) / (2.0 * path);

    vec3 depth = vec3(0.0);
    for (int index = 0; index < STEPS; ++index) {
        float x = (index + 0.5) / STEPS, t = path * x * x;
        float squared_excess = max(horizon * horizon + t * (t + 2.0 * rise), 0.0);
        float step_height = squared_excess / (1.0 + sqrt(1.0 + squared_excess));
        depth += medium_at(step_height).extinction * (2.0 * x * path / STEPS);
    }
    imageStore(depths, texel, vec4(min(depth, HALF_MAX), 0.0));
}
