// The dust in one step, as the optical depth of each of its quarters.
#include "galaxy/local_dust.glsl"
#include "galaxy/dust_cube.glsl"
#include "galaxy/veils.glsl"

// The quarters' middles, from the near Gauss point (0) to the far one (1).
const vec4 QUARTERS_BETWEEN = 0.5 + (QUARTERS - 0.5) / (2.0 * GAUSS);
// A cloud is followed to this many widths from its centre.
const float CLOUD_REACH = 4.0;
// Invented dust is skipped where the measured sky leaves less than this share of it.
const float LEAST_INVENTED = 0.002;
// Veils are followed to this many of the dust's scale heights.
const float VEIL_HEIGHTS = 5.0;

#if defined(FINE) && FINE
const int MOST_BANDS = DUST_BAND_COUNT;
#else
const int MOST_BANDS = 3;
#endif

// The clouds and cavities that a ray touches.
struct Landmarks {
    uint clouds; // one bit each
    vec2 cloud_span_pc;
    vec2 cavity_span_pc;
    SunPass sun;
};

bool overlaps(Step step, vec2 span_pc) {
    return step.start_pc < span_pc.y && step.start_pc + step.length_pc > span_pc.x;
}

vec2 widened(vec2 span_pc, float middle_pc, float half_pc) {
    return vec2(min(span_pc.x, middle_pc - half_pc), max(span_pc.y, middle_pc + half_pc));
}

// Along a ray a cloud is a Gaussian.
struct CloudChord {
    float middle_pc;
    float sigma_pc;
    float miss2; // the squared distance of the closest pass, in widths
};

CloudChord cloud_chord(Walk walk, CloudParams cloud) {
    vec3 offset = (walk.origin_pc - cloud.centre_pc) * cloud.sigmas_per_pc;
    vec3 heading = walk.direction * cloud.sigmas_per_pc;
    float sigma_pc = inversesqrt(dot(heading, heading));
    float middle_pc = -dot(offset, heading) * sigma_pc * sigma_pc;
    vec3 miss = offset + heading * middle_pc;
    return CloudChord(middle_pc, sigma_pc, dot(miss, miss));
}

// The distance along a ray of its closest pass to a point, and that pass's squared distance.
vec2 closest_pass(Walk walk, vec3 point_pc) {
    float along_pc = dot(point_pc - walk.origin_pc, walk.direction);
    vec3 miss_pc = walk.origin_pc + walk.direction * along_pc - point_pc;
    return vec2(along_pc, dot(miss_pc, miss_pc));
}

Landmarks find_landmarks(Walk walk) {
    const vec2 NOWHERE = vec2(1e9, -1e9);
    Landmarks found = Landmarks(0u, NOWHERE, NOWHERE, pass_sun(walk));
    vec2 region = closest_pass(walk, LANDMARKS_CENTRE_PC);
    if (region.y > LANDMARKS_RADIUS_PC * LANDMARKS_RADIUS_PC || region.x < -LANDMARKS_RADIUS_PC) {
        return found;
    }
    [[unroll]] for (int i = 0; i < CAVITY_COUNT; i++) {
        CavityParams cavity = field.cavities[i];
        vec2 pass = closest_pass(walk, cavity.centre_pc);
        float room_pc2 = cavity.outer_pc * cavity.outer_pc - pass.y;
        if (room_pc2 > 0.0) {
            found.cavity_span_pc = widened(found.cavity_span_pc, pass.x, sqrt(room_pc2));
        }
    }
    [[unroll]] for (int i = 0; i < CLOUD_COUNT; i++) {
        CloudChord chord = cloud_chord(walk, field.clouds[i]);
        float half_pc = CLOUD_REACH * chord.sigma_pc;
        if (chord.miss2 < CLOUD_REACH * CLOUD_REACH && chord.middle_pc > -half_pc) {
            found.clouds |= 1u << i;
            found.cloud_span_pc = widened(found.cloud_span_pc, chord.middle_pc, half_pc);
        }
    }
    return found;
}

// log2 of a rough V optical depth of the layers in a step.
float log2_rough_depth(Step step) {
    return log2_midplane_dust(min(step.near.radius_pc, step.far.radius_pc))
        - step.lowest_pc * (LOG2_E / TALLEST_DUST_PC) + log2(step.length_pc);
}

// Whether a step holds dust enough to matter.
bool is_dusty(Step step, Landmarks landmarks, float importance) {
    return log2_rough_depth(step) + log2(importance) > LOG2_LEAST_DIMMING
        || overlaps(step, landmarks.cloud_span_pc)
        || touches_dust_cube(step.near.position_pc, step.length_pc)
        || meets_local_dust(landmarks.sun, step);
}

// The middles of a step's quarters, with their maps.
void find_quarters(Walk walk, Step step, out Place quarters[4]) {
    float rise_pc = abs(step.far.height_pc - step.near.height_pc) * (0.125 / GAUSS);
    [[unroll]] for (int i = 0; i < 4; i++) {
        float t = QUARTERS_BETWEEN[i];
        vec3 position_pc = mix(step.near.position_pc, step.far.position_pc, t);
        quarters[i] = Place(
            position_pc,
            mix(step.near.radius_pc, step.far.radius_pc, t),
            mix(step.near.height_pc, step.far.height_pc, t),
            0.5 * (step.near.rim + step.far.rim),
            maps_at(position_pc, maps_blur(walk, step, 0.25)),
            rise_pc,
            0.0);
    }
}

// log2 of the texture over its mean. A band that the samples or the pixel cannot resolve would add
// only error, so it fades to its mean.
vec4 log2_texture(Walk walk, Step step, float pixel_angle_rad, out vec4 lift_pc) {
    vec4 sum = vec4(0.0);
    lift_pc = vec4(0.0);
    float pixel_pc = pixel_angle_rad * (walk.entry_pc + step.start_pc + 0.5 * step.length_pc);
    vec4 along_pc = step.start_pc + QUARTERS * step.length_pc;
    [[unroll]] for (int b = 0; b < min(DUST_BAND_COUNT, MOST_BANDS); b++) {
        NoiseParams band = field.dust_bands[b];
        float spacing = 0.25 * step.length_pc * band.cells_per_pc;
        float sampled = (BAND_GONE_SPACING - spacing) / (BAND_GONE_SPACING - BAND_WHOLE_SPACING);
        float resolved = 2.0 - pixel_pc * band.cells_per_pc;
        float weight = saturate(sampled) * saturate(resolved);
        if (weight <= 0.0) break;
        float amplitude = band.amplitude * weight;
        vec3 origin = noise_uvw(band, walk.origin_pc);
        vec3 heading = band.tile_from_pc * walk.direction;
        float mean = (0.5 * NOISE_VARIANCE) * amplitude;
        [[unroll]] for (int i = 0; i < 4; i++) {
            float noise = noise_at(origin + heading * along_pc[i]);
            sum[i] += LOG2_E * amplitude * (noise - mean);
            if (CRUMPLING_PC > 0.0) lift_pc[i] += band.lift_pc * weight * noise;
        }
    }
    return sum;
}

vec4 cavity_remainders(Walk walk, Step step) {
    vec4 remainders = vec4(1.0);
    [[unroll]] for (int i = 0; i < CAVITY_COUNT; i++) {
        CavityParams cavity = field.cavities[i];
        vec2 pass = closest_pass(walk, cavity.centre_pc);
        vec4 along_pc = step.start_pc - pass.x + QUARTERS * step.length_pc;
        vec4 outside = smoothstep(cavity.inner_pc, cavity.outer_pc, sqrt(along_pc * along_pc + pass.y));
        remainders *= mix(vec4(cavity.remainder), vec4(1.0), outside);
    }
    return remainders;
}

// The normal distribution's integral, to 1.4e-4 (Page 1977).
#define normal_cdf(x) (1.0 / (1.0 + exp2((x) * (-1.5976 * LOG2_E - 0.070566 * LOG2_E * (x) * (x)))))

vec4 cloud_depths(Walk walk, Step step, uint clouds) {
    vec4 depths = vec4(0.0);
    // Unrolled, because lavapipe crashes on a varying index into a uniform block when a
    // subgroup's first lane has left.
    [[unroll]] for (int i = 0; i < CLOUD_COUNT; i++) {
        if ((clouds & (1u << i)) == 0u) continue;
        CloudParams cloud = field.clouds[i];
        CloudChord chord = cloud_chord(walk, cloud);
        float first = (step.start_pc - chord.middle_pc) / chord.sigma_pc;
        vec4 ends = first + (QUARTERS + 0.125) * (step.length_pc / chord.sigma_pc);
        if (first > CLOUD_REACH || ends.w < -CLOUD_REACH) continue;
        vec4 passed = normal_cdf(ends);
        float whole = sqrt(TAU) * cloud.peak_per_pc * chord.sigma_pc * exp(-0.5 * chord.miss2);
        depths += whole * (passed - vec4(normal_cdf(first), passed.xyz));
    }
    return depths;
}

// The layers' V optical depth in each quarter, as if none of it were in veils.
vec4 layer_depths(Walk walk, Step step, Place quarters[4], float pixel_angle_rad) {
    vec4 lift_pc;
    vec4 log2_gain = log2_texture(walk, step, pixel_angle_rad, lift_pc) + field.log2_dust_scale;
    vec4 depths;
    [[unroll]] for (int i = 0; i < 4; i++) {
        Place lifted = quarters[i];
        lifted.height_pc += lift_pc[i];
        lifted.position_pc.y += lift_pc[i];
        depths[i] = dust_per_pc(lifted, log2_gain[i]) * (0.25 * step.length_pc);
    }
    return depths;
}

// The V optical depth of each quarter of a step. `crossed` is the part of it that lies on thin
// surfaces, and all the gas.
vec4 quarter_matter(
    Walk walk, Step step, Place quarters[4], Landmarks landmarks, float pixel_angle_rad, out Crossed crossed
) {
    crossed = NOTHING_CROSSED;
    bool is_local = meets_local_dust(landmarks.sun, step);
    vec4 invented = is_local ? 1.0 - measured_shares(landmarks.sun, walk, step) : vec4(1.0);
    vec4 depths = vec4(0.0);
    if (!HAS_LOCAL_DUST || dot(invented, vec4(0.25)) > LEAST_INVENTED) {
        // Far above the dust, where steps are long, its veils are too faint to tell from their mean.
        float veiled = veiled_share(footprint_pc(walk, step.start_pc + 0.5 * step.length_pc))
            * saturate(VEIL_HEIGHTS - step.lowest_pc / TALLEST_DUST_PC);
        if (veiled > 0.0) cross_veils(walk, step, veiled * invented, crossed);
        vec4 spread = invented * (1.0 - veiled);
        depths = spread * layer_depths(walk, step, quarters, pixel_angle_rad);
        [[unroll]] for (int i = 0; i < 4; i++) {
            crossed.gas[i] += spread[i] * gas_per_pc(quarters[i]) * (0.25 * step.length_pc);
        }
        if (overlaps(step, landmarks.cavity_span_pc)) {
            vec4 remainders = cavity_remainders(walk, step);
            depths *= remainders;
            crossed.depths *= remainders;
            crossed.moments *= remainders;
        }
    }
    if (overlaps(step, landmarks.cloud_span_pc)) {
        depths += cloud_depths(walk, step, landmarks.clouds);
    }
    if (is_local) cross_shells(landmarks.sun, walk, step, crossed);
    return with_dust_cube(
        depths + crossed.depths, walk.origin_pc + walk.direction * step.start_pc, walk.direction, step.length_pc);
}

// The same, for what needs only the depths.
vec4 quarter_depths(
    Walk walk, Step step, Place quarters[4], Landmarks landmarks, float pixel_angle_rad
) {
    Crossed crossed;
    return quarter_matter(walk, step, quarters, landmarks, pixel_angle_rad, crossed);
}
