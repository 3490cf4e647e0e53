// What every fragment shader of the scene writes, whichever rows the layout has.
#include <params>
#include "common/camera.glsl"

struct Surface {
    vec3 radiance;          // pre-exposed, and already multiplied by opacity
    float opacity;          // how much of what lies behind is hidden; 0 for the sky itself
    vec2 motion_uv;         // where it is now minus where it was, without jitter
    float inverse_distance; // 1 / metres from the eye
    float reactivity;       // how little the upscaler should trust its history: 0 to 1
    vec3 normal;            // in world axes, or zero
};

Surface empty_surface() {
    return Surface(vec3(0.0), 0.0, vec2(0.0), 0.0, 0.0, vec3(0.0));
}

// The point of the unjittered picture that this fragment samples.
vec2 fragment_uv() {
    return (gl_FragCoord.xy - view.jitter_px) / view.render_size;
}

// The motion of something at uv that lay toward `previous_direction` in the last frame.
vec2 motion_since(vec2 uv, vec3 previous_direction) {
    vec2 previous_uv;
    if (!camera_project(view.previous_camera, previous_direction, previous_uv)) {
        return vec2(2.0); // from outside the picture, where there is no history
    }
    vec2 motion = uv - previous_uv;
    if (view.camera.projection == PANORAMA) motion.x -= round(motion.x);
    return clamp(motion, -2.0, 2.0);
}

// A row's value may have fewer than four components. Blending takes the opacity from the last.
vec4 row(Surface surface, vec4 value) { return value; }
vec4 row(Surface surface, vec3 value) { return vec4(value, surface.opacity); }
vec4 row(Surface surface, vec2 value) { return vec4(value, 0.0, surface.opacity); }
vec4 row(Surface surface, float value) { return vec4(value, 0.0, 0.0, surface.opacity); }

// What the row of each name holds, unless the layout gives it a `value`.
#define ROW_radiance row(surface, surface.radiance)
#define ROW_motion row(surface, vec3(surface.motion_uv, surface.inverse_distance))
#define ROW_velocity row(surface, surface.motion_uv)
#define ROW_reactive row(surface, IS_OVERLAY != 0 ? 1.0 : surface.reactivity)
#define ROW_meter_mask row(surface, float(IS_OVERLAY))

#include <rows>

void write_surface(Surface surface) {
    write_rows(surface);
}
