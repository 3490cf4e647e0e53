// The dust before each star, kept from frame to frame. engine/src/stars/traces.rs sets its age.
#include "galaxy/dust_depth.glsl"

// A stamp, over a half float of V optical depth. That is negative if its trace stopped early.
buffer Traces { uint traces[]; };

// The V optical depth before a star, or some depth over `enough`. A whole group has its turn at
// once, so that no thread waits for another's trace.
float kept_depth_v(uint slot, vec3 direction, float distance_pc, float enough) {
    bool has_slot = slot < traces.length();
    uint word = has_slot ? traces[slot] : 0u;
    float depth = unpackHalf2x16(word).x;
    bool is_fresh = tracing.stamp - (word >> 16) <= (tracing.stamp + gl_WorkGroupID.x) % tracing.turns;
    if (is_fresh && (depth >= 0.0 || -depth > enough)) return abs(depth);

    // The margin lets a hidden star stay hidden as the gain drifts.
    float stop = max(enough, 0.0) + 0.1;
    depth = star_depth_v(picture.eye_pc, direction, distance_pc, stop, tracing.turns > 1u);
    word = packHalf2x16(vec2(depth > stop ? -depth : depth, 0.0));
    if (has_slot) traces[slot] = tracing.stamp << 16 | word;
    return abs(unpackHalf2x16(word).x);
}
