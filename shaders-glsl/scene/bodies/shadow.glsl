// Eclipses by other bodies. The pass must have a LightParams named `lights`.
#include <params>
#include "common/math.glsl"
#include "sensor/exposure.glsl"

float circular_segment(float radius, float to_chord) {
    float cosine = clamp(to_chord / radius, -1.0, 1.0);
    return radius * radius * (acos(cosine) - cosine * sqrt(1.0 - cosine * cosine));
}

// The share of a disc of radius 1 that another, `apart` from it, leaves in view. Twin of shadow.rs.
float uncovered(float radius, float apart) {
    // A much larger disc has a straight edge, and would only cost precision.
    float excess = max(radius - 8.0, 0.0);
    radius -= excess;
    apart -= excess;
    if (apart >= 1.0 + radius) return 1.0;
    if (apart <= abs(1.0 - radius)) return max(1.0 - radius * radius, 0.0);
    float to_chord = (apart * apart + 1.0 - radius * radius) / (2.0 * apart);
    return saturate(1.0 - (circular_segment(1.0, to_chord) + circular_segment(radius, apart - to_chord)) / PI);
}

// The share of the Sun left in view by a sphere at `centre` from the one who looks.
float past_sphere(vec3 centre, float radius, vec3 to_sun) {
    float along = dot(centre, to_sun);
    if (along <= 0.0) return 1.0;
    // The Sun's disc, scaled to the sphere's distance.
    float sun_radius = along * lights.sun_radius_rad;
    return uncovered(radius / sun_radius, length(centre - to_sun * along) / sun_radius);
}

// The share of sunlight that reaches a point, given in the body's axes and first radii.
vec3 past_other_bodies(vec3 point) {
    vec3 share = vec3(1.0);
    for (uint index = 0u; index < lights.caster_count; ++index) {
        Caster caster = lights.casters[index];
        vec3 centre = caster.centre - point;
        // Bent light is brightest at the shadow's rim.
        float rim = min(length(cross(centre, lights.to_sun)) / caster.radius, 1.0);
        vec3 bent = caster.umbra_light * exp(3.0 * rim - 1.2) * (is_enhanced() ? caster.enhanced_lift : 1.0);
        share *= mix(min(bent, 1.0), vec3(1.0), past_sphere(centre, caster.radius, lights.to_sun));
    }
    return share;
}
