#version 460
// Draws a frame of a synthetic sequence, or its 64-sample reference.
// Lengths are display pixels and times are frames, so a larger picture
// shows more of the same material. SEQUENCE follows the order of `Sequence` in sequences.rs.
#include <params>
#include "common/math.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform writeonly image2D colour;
#if SAMPLES < 64
uniform writeonly image2D depth;
uniform writeonly image2D velocity;
uniform writeonly image2D reactive;
#endif

struct Surface {
    vec3 colour;
    float distance_m;
    vec2 velocity_px;
    float reactivity;
};

vec4 random4(vec2 cell, uint stream) {
    uvec4 bits = uvec4(ivec2(cell), stream, 77u) * 1664525u + 1013904223u;
    for (int round = 0; round < 2; round++) {
        bits.x += bits.y * bits.w, bits.y += bits.z * bits.x;
        bits.z += bits.x * bits.y, bits.w += bits.y * bits.z;
        bits ^= bits >> 16;
    }
    return vec4(bits >> 8) / 16777216.0;
}

vec4 noise(vec2 at, uint stream) {
    vec2 cell = floor(at), blend = smoothstep(0.0, 1.0, at - cell);
    return mix(mix(random4(cell, stream), random4(cell + vec2(1, 0), stream), blend.x),
        mix(random4(cell + vec2(0, 1), stream), random4(cell + vec2(1, 1), stream), blend.x), blend.y);
}

vec2 heading(float turns) {
    return vec2(cos(TAU * turns), sin(TAU * turns));
}

vec2 turned(vec2 at, float turns) {
    vec2 axis = heading(turns);
    return mat2(axis.x, axis.y, -axis.y, axis.x) * at;
}

// Patches of rock, brick and woven cloth, with detail down to about three pixels a cycle.
vec3 material(vec2 at) {
    vec4 patch_of = random4(floor(at / 56.0), 1u);
    vec3 tint = 0.25 + 0.75 * noise(at / 37.0, 2u).rgb;
    float grain = noise(turned(at, 0.07) / 7.0, 3u).x + noise(turned(at, 0.19) / 2.2, 4u).x - 1.0;
    float shade = exp2(1.6 * grain);
    if (patch_of.x < 0.25) {
        vec2 brick = at / vec2(14.0, 7.0);
        brick.x += 0.5 * floor(brick.y);
        shade *= all(greaterThan(fract(brick), vec2(0.1, 0.2))) ? 1.0 : 0.3;
    } else if (patch_of.x < 0.5) {
        shade = 1.0 + 0.6 * sin(TAU * dot(at, heading(patch_of.y)) / mix(3.0, 10.0, patch_of.z));
    }
    return 0.45 * tint * shade;
}

// Bright and dark wires, 0.3 to 1.5 pixels wide, and a ring, against a sky.
Surface wires(vec2 at) {
    vec3 sky = mix(vec3(0.02, 0.03, 0.08), vec3(0.3, 0.45, 0.7), noise(at / 90.0, 5u).x);
    Surface surface = Surface(sky, 1e4, vec2(0.0), 0.0);
    vec2 cell = floor(at / 64.0), local = at - 64.0 * cell - 32.0;
    for (uint wire = 0u; wire < 4u; wire++) {
        vec4 chance = random4(cell, 6u + wire);
        float away = wire == 0u ? length(local) - 30.0 * chance.x
                                : dot(local, heading(chance.x)) - 30.0 * (chance.y - 0.5);
        if (abs(away) < 0.5 * mix(0.3, 1.5, chance.z)) {
            surface.colour = chance.w < 0.4 ? vec3(0.01) : 2.0 * chance.w * vec3(1.0, 0.8, 0.5);
            surface.distance_m = 50.0;
        }
    }
    return surface;
}

// Gaussian points on near black: sigma 0.4 to 1.5 pixels, peak 0.5 to 20.
vec3 points(vec2 at) {
    vec2 cell = floor(at / 24.0);
    vec4 chance = random4(cell, 11u);
    vec2 away = (at - 24.0 * cell - 8.0 - 8.0 * chance.xy) / (0.4 * pow(3.75, chance.z * chance.z));
    vec3 tint = mix(vec3(1.0, 0.7, 0.45), vec3(0.7, 0.8, 1.0), random4(cell, 12u).x);
    return 0.002 + tint * 0.5 * pow(40.0, chance.w) * exp(-0.5 * dot(away, away));
}

// A chequer of all three.
Surface medley(vec2 at) {
    vec2 block = floor(at / vec2(96.0, 72.0));
    int kind = int(mod(block.x + block.y + 0.5, 3.0));
    if (kind == 0) return wires(at);
    return Surface(kind == 1 ? material(at) : points(at), 1e4, vec2(0.0), 0.0);
}

// Puts textured discs and leaning posts in front, moving by `velocity_px` each frame.
void occlude(inout Surface surface, vec2 pixel, float frame, vec2 velocity_px) {
    vec2 at = pixel - velocity_px * frame, cell = floor(at / 100.0), local = at - 100.0 * cell - 50.0;
    vec4 chance = random4(cell, 13u);
    bool on_disc = length(local - 20.0 * chance.xy) < mix(12.0, 28.0, chance.z);
    bool on_post = abs(local.x + 35.0 + 0.15 * local.y) < 1.0 + 4.0 * chance.w;
    if (on_disc || on_post) {
        surface = Surface(material(at + 700.0) * (0.3 + 2.0 * chance.yzx), 5.0, velocity_px, 0.0);
    }
}

// A pan whose speed swells and ebbs by half, so that it passes through every sub-pixel phase.
vec2 pan(vec2 speed_px, float frame) {
    return speed_px * (frame + 2.5 * sin(0.2 * frame));
}

// Undoes `frames` of a roll and zoom about the centre, which move the corners three pixels a frame.
vec2 unspiral(vec2 pixel, vec2 centre, float frames) {
    float rate = 3.0 / length(centre);
    return centre + turned(pixel - centre, 0.11 * rate * frames) * exp(-0.7 * rate * frames);
}

// Moving shadows, lamps that switch or pulse, and smoke. None has a velocity; the smoke is reactive.
void relight(inout Surface surface, vec2 pixel, float frame) {
    float clouds = noise((pixel - vec2(1.7, 0.6) * frame) / 45.0, 14u).x;
    surface.colour *= mix(0.25, 1.0, smoothstep(0.38, 0.42, clouds));
    vec2 cell = floor(pixel / 70.0);
    vec4 chance = random4(cell, 15u);
    float cycle = fract(frame / 36.0 + chance.x);
    float lamp = chance.y < 0.5 ? step(0.5, cycle) : 0.5 + 0.5 * sin(TAU * cycle);
    float pool = 1.0 - smoothstep(20.0, 24.0, length(pixel - 70.0 * cell - 35.0));
    surface.colour *= 1.0 + vec3(2.5, 1.0, 0.2) * lamp * pool;
    float smoke = noise((pixel + vec2(0.5, 2.0) * frame) / 30.0, 16u).x;
    surface.reactivity = 0.7 * smoothstep(0.7, 1.0, smoke);
    surface.colour = mix(surface.colour, vec3(0.5), surface.reactivity);
}

Surface surface_at(vec2 pixel, vec2 centre, float frame) {
    const vec2 SPEEDS_PX[] =
        {{1.3, 0.45}, {0.37, -0.11}, {-0.6, 0.2}, {0.4, 0.13}, {0.15, 0.05}, {0.0, 0.0}, {0.0, 0.0}};
    vec2 speed_px = SPEEDS_PX[SEQUENCE], at = pixel - pan(speed_px, frame);
    Surface surface = Surface(vec3(0.0), 1e4, vec2(0.0), 0.0);
    switch (SEQUENCE) {
    case 1: surface = wires(at); break;
    case 3: surface.colour = points(at); break;
    case 5: surface = medley(at); break;
    case 6: surface = medley(unspiral(pixel, centre, frame - 40.0)); break;
    default: surface.colour = material(at);
    }
    surface.velocity_px = pan(speed_px, frame) - pan(speed_px, frame - 1.0);
    if (SEQUENCE == 2) occlude(surface, pixel, frame, vec2(3.3, 0.7));
    if (SEQUENCE == 4) relight(surface, pixel, frame);
    if (SEQUENCE == 6) {
        surface.velocity_px = pixel - unspiral(pixel, centre, 1.0);
        occlude(surface, pixel, frame, vec2(-0.9, 1.4));
    }
    return surface;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(colour);
    if (any(greaterThanEqual(pixel, size))) return;
    vec2 centre = 0.5 * shot.display_size;
#if SAMPLES == 64
    // A rank-1 lattice: 64 distinct rows and columns within the pixel.
    vec3 sum = vec3(0.0);
    for (uint index = 0u; index < 64u; index++) {
        vec2 offset = (vec2(index, index * 27u % 64u) + 0.5) / 64.0;
        sum += surface_at(vec2(pixel) + offset, centre, shot.frame).colour;
    }
    imageStore(colour, pixel, vec4(sum / 64.0, 1.0));
#else
    vec2 at = (vec2(pixel) + 0.5 - shot.jitter_px) * shot.display_size / vec2(size);
    Surface surface = surface_at(at, centre, shot.frame);
#if SAMPLES == 4
    // Vulkan's standard pattern, resolved.
    const vec2 OFFSETS[] = {{-0.125, -0.375}, {0.375, -0.125}, {-0.375, 0.125}, {0.125, 0.375}};
    surface.colour = vec3(0.0);
    for (uint index = 0u; index < 4u; index++) {
        vec2 offset = OFFSETS[index] * shot.display_size / vec2(size);
        surface.colour += 0.25 * surface_at(at + offset, centre, shot.frame).colour;
    }
#endif
    imageStore(colour, pixel, vec4(surface.colour, 1.0));
    imageStore(depth, pixel, vec4(shot.near_m / surface.distance_m));
    imageStore(velocity, pixel, vec4(surface.velocity_px / shot.display_size, 0.0, 0.0));
    imageStore(reactive, pixel, vec4(surface.reactivity));
#endif
}
