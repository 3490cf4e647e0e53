#version 460
// The peer: the field's definition, evaluated literally at every midpoint of the reference's
// settled intervals. It takes no closed form, and reads a table only where the field is one.
#include <field>
#include "common/camera.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform writeonly image2D radiance;

struct Spiral {
    float kink_deg;
    float ln_radius;
    vec2 slopes_per_deg;
};

struct Arm {
    Spiral near;
    Spiral far;
    vec2 join_deg;
    vec2 pitch_deg;
    vec2 span_deg;
    float sigma_pc; // 0 takes the field's law
};

float slope_per_deg(Spiral spiral, float at_deg) {
    return at_deg > spiral.kink_deg ? spiral.slopes_per_deg.y : spiral.slopes_per_deg.x;
}

float ln_radius(Spiral spiral, float at_deg) {
    return spiral.ln_radius + (at_deg - spiral.kink_deg) * slope_per_deg(spiral, at_deg);
}

float centre_line_pc(Arm arm, float at_deg) {
    vec2 join = arm.join_deg;
    if (at_deg >= join.y) return exp(ln_radius(arm.near, at_deg));
    if (at_deg <= join.x) return exp(ln_radius(arm.far, at_deg));
    float u = (at_deg - join.x) / (join.y - join.x);
    float lean = slope_per_deg(arm.far, join.x) * (1.0 - u) - slope_per_deg(arm.near, join.y) * u;
    return exp(mix(ln_radius(arm.far, join.x), ln_radius(arm.near, join.y), ease(u))
        + u * (1.0 - u) * lean * (join.y - join.x));
}

// One winding of one arm, in each map.
vec4 ridges(Arm arm, float radius_pc, float at_deg, float sigma_pc, vec4 shifts_pc, vec4 widths) {
    if (at_deg <= arm.span_deg.x || at_deg >= arm.span_deg.y) return vec4(0.0);
    float pitch_deg = mix(arm.pitch_deg.x, arm.pitch_deg.y, ease((at_deg - arm.near.kink_deg + 1.0) / 2.0));
    float per_pc = cos(radians(pitch_deg)) / (arm.sigma_pc > 0.0 ? arm.sigma_pc : sigma_pc);
    vec4 sigmas = (radius_pc - centre_line_pc(arm, at_deg) - shifts_pc) * per_pc / widths;
    return ease((at_deg - arm.span_deg.x) / 15.0) * ease((arm.span_deg.y - at_deg) / 15.0)
        * exp(-0.5 * sigmas * sigmas);
}

// Defines exact_maps(…) and exact_shares(position_pc).
float perlin(NoiseParams band, vec3 position_pc);
#include <exact>

float ramp(ivec3 point, vec3 offset) {
    point &= NOISE_PERIOD - 1;
    uint bits = uint((point.z * NOISE_PERIOD + point.y) * NOISE_PERIOD + point.x) + 0x9e3779b9u;
    bits = (bits ^ (bits >> 16)) * 0x7feb352du;
    bits = (bits ^ (bits >> 15)) * 0x846ca68bu;
    uint edge = ((bits >> 16) * 12u) >> 16;
    vec2 pair = edge < 4u ? offset.xy : edge < 8u ? offset.yz : offset.zx;
    return ((edge & 1u) == 0u ? pair.x : -pair.x) + ((edge & 2u) == 0u ? pair.y : -pair.y);
}

float perlin(NoiseParams band, vec3 position_pc) {
    vec3 cells = noise_uvw(band, position_pc) * float(NOISE_PERIOD);
    ivec3 corner = ivec3(floor(cells));
    vec3 inside = cells - floor(cells);
    vec3 fade = inside * inside * inside * (inside * (inside * 6.0 - 15.0) + 10.0);
    vec4 edges;
    [[unroll]] for (int i = 0; i < 4; i++) {
        ivec3 low = ivec3(0, i & 1, i >> 1);
        ivec3 high = low + ivec3(1, 0, 0);
        edges[i] = mix(ramp(corner + low, inside - low), ramp(corner + high, inside - high), fade.x);
    }
    vec2 faces = mix(edges.xz, edges.yw, fade.y);
    return mix(faces.x, faces.y, fade.z);
}

float height_pc(vec3 position_pc) {
    float radius_pc = length(position_pc.xz);
    if (radius_pc <= WARP_ONSET_PC) return position_pc.y;
    return position_pc.y - pow((radius_pc - WARP_ONSET_PC) / 1000.0, WARP_POWER)
        * dot(position_pc.xz, WARP_CREST_PC) / radius_pc;
}

float extinction_per_pc(Place place, float footprint_pc) {
    float ln_texture = 0.0;
    Place lifted = place;
    [[unroll]] for (int i = 0; i < DUST_BAND_COUNT; i++) {
        NoiseParams band = field.dust_bands[i];
        float resolved = saturate(2.0 - footprint_pc * band.cells_per_pc);
        if (resolved > 0.0) {
            float ln_mean = 0.5 * NOISE_VARIANCE * band.amplitude * band.amplitude;
            float noise = resolved * perlin(band, place.position_pc);
            ln_texture += band.amplitude * noise - resolved * resolved * ln_mean;
            if (CRUMPLING_PC > 0.0) lifted.height_pc += band.lift_pc * noise;
        }
    }
    float extinction = dust_per_pc(lifted, field.log2_dust_scale + LOG2_E * ln_texture);
    if (distance(place.position_pc, LANDMARKS_CENTRE_PC) > LANDMARKS_RADIUS_PC) return extinction;
    [[unroll]] for (int i = 0; i < CAVITY_COUNT; i++) {
        CavityParams cavity = field.cavities[i];
        float from_centre_pc = distance(place.position_pc, cavity.centre_pc);
        extinction *= mix(cavity.remainder, 1.0, smoothstep(cavity.inner_pc, cavity.outer_pc, from_centre_pc));
    }
    [[unroll]] for (int i = 0; i < CLOUD_COUNT; i++) {
        CloudParams cloud = field.clouds[i];
        vec3 sigmas = (place.position_pc - cloud.centre_pc) * cloud.sigmas_per_pc;
        float q = dot(sigmas, sigmas);
        extinction += cloud.peak_per_pc * exp(-0.5 * q) * ease((25.0 - q) / 9.0);
    }
    return extinction;
}

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(pixel, uvec2(eye.size)))) return;
    vec3 direction = camera_ray(eye.camera, (vec2(pixel) + 0.5) / eye.size);
    vec3 per_pc = 1.0 / mix(direction, vec3(1e-12), lessThan(abs(direction), vec3(1e-12)));
    vec3 reach_pc = vec3(FIELD_RADIUS_PC, FIELD_HALF_HEIGHT_PC, FIELD_RADIUS_PC) * abs(per_pc);
    vec3 entries_pc = -eye.position_pc * per_pc - reach_pc;
    vec3 exits_pc = -eye.position_pc * per_pc + reach_pc;
    float done_pc = max(max(0.0, entries_pc.x), max(entries_pc.y, entries_pc.z));
    float exit_pc = min(exits_pc.x, min(exits_pc.y, exits_pc.z));

    vec3 light = vec3(0.0);
    vec3 transmittance = vec3(1.0);
    while (done_pc < exit_pc) {
        float above_pc = abs(height_pc(eye.position_pc + direction * done_pc));
        float floor_pc = 0.5 * eye.pixel_angle_rad * done_pc;
        float step_pc = min(100.0, max(4.0, 0.2 * above_pc) / (abs(direction.y) + 0.1));
        step_pc = min(step_pc, max(min(1.0 + 0.1 * done_pc, max(10.0, 0.1 * above_pc)), floor_pc));
        float length_pc = min(step_pc / REFINEMENT, exit_pc - done_pc);
        float middle_pc = done_pc + 0.5 * length_pc;
        done_pc += step_pc / REFINEMENT;

        vec3 position_pc = eye.position_pc + direction * middle_pc;
        float radius_pc = length(position_pc.xz);
        float azimuth_deg = radius_pc > 0.0 ? degrees(atan(-position_pc.z, -position_pc.x)) : 0.0;
        float rim = ease((FIELD_RADIUS_PC - radius_pc) / FIELD_RIM_WIDTH_PC);
        vec4 maps = exact_maps(position_pc.xz, radius_pc, azimuth_deg);
        Place place = Place(position_pc, radius_pc, height_pc(position_pc), rim, maps, 0.0, 0.0);
        Shares textures = exact_shares(position_pc);
        vec3 emission = broad_light(place, textures) + thin_light(place, textures) + GAS_LIGHT * gas_per_pc(place);

        float extinction = extinction_per_pc(place, eye.pixel_angle_rad * middle_pc);
        vec3 q = extinction * length_pc * FIELD_REDDENING;
        vec3 passed = exp(-q);
        vec3 series = 1.0 - q * (0.5 - q * (1.0 / 6.0 - q / 24.0));
        light += transmittance * emission * length_pc * mix((1.0 - passed) / q, series, lessThan(q, vec3(0.01)));
        transmittance *= passed;
    }
    imageStore(radiance, ivec2(pixel), vec4(light * field.sky_per_light, 1.0));
}
