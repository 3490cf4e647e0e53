// Real galaxies and nebulae, added to a marched ray. The f64 twin is in
// engine/src/galaxy/field/deep_sky/volume.rs. A ray that misses an object pays one sphere test.
#include "galaxy/dust_depth.glsl"
#include "galaxy/march.glsl"

#ifdef DEEP_OBJECTS

readonly buffer DeepObjects { DeepObject deep_objects[]; };
uniform sampler2DArray deep_discs;
uniform sampler3D deep_clouds;
uniform sampler3D deep_noise;

const int DEEP_GLOWS = 3;
const float DEEP_DUST_THINNING = 0.6;
const vec3 DEEP_REDDENING = vec3(0.8, 1.0, 1.28);
// Once a cloud's texels outgrow the pixels, it gathers into veils as the field's dust does, with
// this many in its radius.
const float DEEP_VEIL_SPACINGS = 4.0;
// Scales every step.
const float DEEP_STRIDE = FINE != 0 ? 0.5 : 1.5;
// Light under this, in the sky image's unit, is not worth a ray through the dust. It is taken off
// every ray, so that no object has an edge.
const float DEEP_LEAST_LIGHT = 0.002;
// Nor is light under this share of the glow's.
const float DEEP_LEAST_SHARE = 0.002;

// A glow's four Gaussians along a ray.
struct GlowChord {
    vec4 columns;
    vec4 sigmas_per_pc;
    float middle_pc;
    vec3 light;
};

GlowChord glow_chord(DeepGlow glow, vec3 from_pc, vec3 direction, float footprint_pc) {
    if (glow.per_pc3 == 0.0) return GlowChord(vec4(0.0), vec4(0.0), 0.0, vec3(0.0));
    vec3 offset = glow.radii_from_pc * (from_pc - glow.centre_pc);
    vec3 heading = glow.radii_from_pc * direction;
    float per_speed = inversesqrt(dot(heading, heading));
    float middle_pc = -dot(offset, heading) * per_speed * per_speed;
    vec3 miss = offset + heading * middle_pc;
    float per_pc2 = glow.per_pc3 * per_speed;
    // Widened by the pixel, so that a core smaller than one keeps its light.
    vec4 per_sigma = inversesqrt(glow.sigmas * glow.sigmas + 0.25 * footprint_pc * footprint_pc * per_pc2);
    vec4 per_variance = per_sigma * per_sigma;
    vec4 columns = glow.shares * per_variance * (per_pc2 / TAU) * exp(-0.5 * dot(miss, miss) * per_variance);
    return GlowChord(columns, per_sigma / per_speed, middle_pc, glow.light);
}

// The glows' light along the ray's line before a distance.
vec3 glow_before(GlowChord chords[DEEP_GLOWS], float distance_pc) {
    vec3 light = vec3(0.0);
    [[unroll]] for (int i = 0; i < DEEP_GLOWS; i++) {
        vec4 sigmas = clamp((distance_pc - chords[i].middle_pc) * chords[i].sigmas_per_pc, -6.0, 6.0);
        // The normal distribution's integral, to 1.4e-4 (Page 1977).
        vec4 passed = 1.0 / (1.0 + exp(sigmas * (-1.5976 - 0.070566 * sigmas * sigmas)));
        light += chords[i].light * dot(chords[i].columns, passed);
    }
    return light;
}

vec3 deep_noise_at(vec3 cells) {
    const mat3 TURN = mat3(0.0, 0.8, 0.6, -0.8, 0.36, -0.48, -0.6, -0.48, 0.64);
    vec3 turned = TURN * cells;
    vec3 eased = floor(turned) + smoothstep(0.0, 1.0, fract(turned));
    return textureLod(deep_noise, (eased + 0.5) / vec3(textureSize(deep_noise, 0)), 0.0).xyz;
}

// Light and V optical depth per parsec in a disc or a cloud.
vec4 body_at(DeepObject object, vec3 position_pc, float mip) {
    bool is_disc = object.height_pc > 0.0;
    vec3 moved_pc = position_pc;
    if (mip < 1.0) {
        vec3 texels = vec3(position_pc.xy, is_disc ? 0.0 : position_pc.z) / object.texel_pc;
        vec3 wrinkle = 1.1 * saturate(1.0 - mip) * deep_noise_at(0.4 * texels)
            + 0.6 * saturate(-mip) * deep_noise_at(1.1 * texels);
        moved_pc += wrinkle * object.texel_pc;
    }
    vec3 uvw = 0.5 + 0.5 * moved_pc / object.half_box_pc;
    vec4 density = vec4(object.light_per_pc, object.dust_per_pc);
    if (is_disc) {
        vec2 fall = exp(-2.0 * abs(position_pc.z) / (object.height_pc * vec2(1.0, DEEP_DUST_THINNING)));
        vec2 sech2 = 4.0 * fall / ((1.0 + fall) * (1.0 + fall));
        return density * sech2.xxxy * textureLod(deep_discs, vec3(uvw.xy, object.slot.x), mip);
    }
    // The next cloud in the stack must not bleed in.
    float margin = min(exp2(ceil(max(mip, 0.0))) * 0.25 * object.texel_pc / object.half_box_pc.z, 0.125);
    uvw.z = (object.slot.x + clamp(uvw.z, margin, 1.0 - margin)) / object.slot.y;
    return density * textureLod(deep_clouds, uvw, mip);
}

// One object's light, in its own axes. The ray is given by its closest pass to the centre, which
// keeps its precision from any distance; the eye lies `along_pc` before that.
vec3 object_light(DeepObject object, vec3 pass_pc, vec3 direction, float along_pc, float pixel_angle_rad) {
    GlowChord chords[DEEP_GLOWS];
    [[unroll]] for (int i = 0; i < DEEP_GLOWS; i++) {
        chords[i] = glow_chord(object.glows[i], pass_pc, direction, pixel_angle_rad * max(along_pc, 0.0));
    }
    vec3 passed = glow_before(chords, -along_pc);
    vec3 light = vec3(0.0);
    vec3 transmittance = vec3(1.0);

    vec3 per_pc = 1.0 / mix(direction, vec3(1e-9), lessThan(abs(direction), vec3(1e-9)));
    vec3 entries_pc = -pass_pc * per_pc - object.half_box_pc * abs(per_pc);
    vec3 exits_pc = -pass_pc * per_pc + object.half_box_pc * abs(per_pc);
    float done_pc = max(max(entries_pc.x, entries_pc.y), max(entries_pc.z, -along_pc));
    float exit_pc = object.texel_pc > 0.0 ? min(min(exits_pc.x, exits_pc.y), exits_pc.z) : -3e38;
    // A ray that grazes a disc sees it foreshortened, so its pixel covers more of the map.
    float slant = object.height_pc > 0.0 ? inversesqrt(max(abs(direction.z), 0.25)) : 1.0;
    while (done_pc < exit_pc) {
        float footprint_pc = slant * pixel_angle_rad * (along_pc + done_pc);
        float step_pc = max(object.texel_pc, 0.7 * footprint_pc);
        if (object.height_pc > 0.0) {
            float height_pc = abs(pass_pc.z + direction.z * done_pc);
            float level_pc = 2.0 * step_pc * (1.0 + height_pc / object.height_pc);
            step_pc = min(level_pc * inversesqrt(dot(direction.xy, direction.xy) + 1e-6),
                (0.4 * object.height_pc + 0.25 * height_pc) * abs(per_pc.z));
        }
        step_pc *= DEEP_STRIDE;
        float length_pc = min(step_pc, exit_pc - done_pc);
        float middle_pc = done_pc + 0.5 * length_pc;
        float mip = log2(footprint_pc / object.texel_pc + 1e-3);
        vec4 slab = body_at(object, pass_pc + direction * middle_pc, mip) * length_pc;
        float veiled = HAS_VEILS && object.height_pc == 0.0 ? field.veil_share * saturate(-0.3 - mip) : 0.0;
        if (veiled > 0.0) {
            float scale = DEEP_VEIL_SPACINGS * VEIL_SPACINGS_PC.y / object.half_box_pc.x;
            vec3 from_pc = (pass_pc + direction * done_pc) * scale + 1000.0 * object.slot.x;
            slab *= mix(1.0, veil_gain(from_pc, direction, length_pc * scale + 1e-3, footprint_pc * scale), veiled);
        }
        vec3 glow = glow_before(chords, middle_pc);
        vec3 depth = slab.a * DEEP_REDDENING;
        vec3 kept = exp(-depth);
        // The small extra depth keeps clear gas from dividing by zero.
        light += transmittance * (glow - passed + slab.rgb * (1.0 - kept * exp(-1e-3)) / (depth + 1e-3));
        transmittance *= kept;
        passed = glow;
        done_pc += step_pc;
    }
    return light + transmittance * (glow_before(chords, 1e12) - passed);
}

// Adds the objects to the result of `march`.
vec4 with_deep_sky(vec4 sky, vec3 eye_pc, vec3 direction, float pixel_angle_rad) {
    // An object is drawn no smaller than this radius in pixels, and fainter to match.
    const float LEAST_REACH_PX = 4.0;
    for (int i = 0; i < DEEP_OBJECTS; i++) {
        vec3 offset_pc = eye_pc - deep_objects[i].centre_pc;
        float along_pc = -dot(offset_pc, direction);
        float ahead_pc = max(along_pc, 0.0);
        vec3 nearest_pc = offset_pc + direction * ahead_pc;
        float reach_pc = max(deep_objects[i].reach_pc, LEAST_REACH_PX * pixel_angle_rad * ahead_pc);
        if (dot(nearest_pc, nearest_pc) > reach_pc * reach_pc) continue;

        DeepObject object = deep_objects[i];
        float shrink = object.reach_pc / reach_pc;
        vec3 pass_pc = (offset_pc + direction * along_pc) * object.axes * shrink;
        vec3 light = shrink * shrink
            * object_light(object, pass_pc, direction * object.axes, along_pc * shrink, pixel_angle_rad);
        if (!(light.g > DEEP_LEAST_LIGHT)) continue;
        light *= 1.0 - DEEP_LEAST_LIGHT / light.g;
        // What is left at this depth is lost in the glow.
        float enough = log(light.g / (DEEP_LEAST_LIGHT + DEEP_LEAST_SHARE * sky.g)) / FIELD_REDDENING.r;
        if (!(enough > 0.0)) continue;
        float depth_v = pixel_depth_v(eye_pc, direction, ahead_pc, enough, pixel_angle_rad);
        light *= exp(-depth_v * FIELD_REDDENING) * saturate(4.0 * (enough - depth_v));

        float distance_kpc = 0.001 * max(along_pc, 0.1 * object.reach_pc);
        sky.a = mix(sky.a, distance_kpc, light.g / (light.g + sky.g + 1e-20));
        sky.rgb += light;
    }
    return min(sky, HALF_MAX);
}

#endif

vec4 march_with_deep_sky(vec3 eye_pc, vec3 direction, float pixel_angle_rad) {
    vec4 sky = march(eye_pc, direction, pixel_angle_rad);
#ifdef DEEP_OBJECTS
    sky = with_deep_sky(sky, eye_pc, direction, pixel_angle_rad);
#endif
    return sky;
}
