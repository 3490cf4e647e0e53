// Rays near a globe, in the space where it is a sphere of radius 1 in its own axes.
//
// A ray is named by tan(θ/2) of its angle from the globe's centre. Its distance from the limb is
// then a difference of two such numbers, which stays exact from eye level to a telescope's field.
// The pass must have a GlobeParams named `globe`.
#include <params>

// Places along it are counted from its closest approach to the centre.
struct Ray {
    vec3 direction;
    vec3 closest;
    float eye;
    // The square of half its chord through the globe; negative if it passes outside.
    float chord2;
};

// `side` is the unit vector, square to the line to the centre, toward which the ray leans.
Ray ray_at(float tangent, vec3 side) {
    float norm = 1.0 + tangent * tangent, limb = globe.limb_tangent, limb_norm = 1.0 + limb * limb;
    float sine = 2.0 * tangent / norm, cosine = (1.0 - tangent) * (1.0 + tangent) / norm;
    float sine_gap = 2.0 * (limb - tangent) * (1.0 - limb * tangent) / (norm * limb_norm);
    float distance = 1.0 + globe.eye_height;
    return Ray(globe.to_centre * cosine + side * sine,
               distance * sine * (side * cosine - globe.to_centre * sine),
               -distance * cosine,
               distance * sine_gap * (1.0 + distance * sine));
}

vec3 point_on(Ray ray, float place) {
    return ray.closest + ray.direction * place;
}

float height_on(Ray ray, float place) {
    float squared_excess = max(place * place - ray.chord2, 0.0);
    return squared_excess / (1.0 + sqrt(1.0 + squared_excess));
}

// The square of half the ray's chord through a shell at this height.
float shell_chord2(Ray ray, float height) {
    return ray.chord2 + height * (2.0 + height);
}

// How far the eye is from where the ray meets a shell, at ± half its chord.
float distance_to_shell(Ray ray, float height, float place) {
    if (place * ray.eye <= 0.0) return place - ray.eye;
    // Subtracting would cancel when the eye is close to the shell.
    return (globe.eye_height - height) * (2.0 + globe.eye_height + height) / -(ray.eye + place);
}

// Where a ray meets a shell, and how large its pixel is there.
struct Hit {
    // The point, brought down to the ground.
    vec3 up;
    // The same from the ground under the eye, which is exact when that is near.
    vec3 nearby;
    vec3 step_x;
    vec3 step_y;
    // Of the pixel, square to the ray.
    float width;
    float distance;
    float height;
};

// `spread` holds the change in the ray's direction across a pixel, in x and in y.
void measure_pixel(inout Hit hit, vec3 direction, mat2x3 spread) {
    // At the limb a pixel covers a long stretch of ground, but not an endless one.
    float climb = dot(direction, hit.up);
    float slant = max(abs(climb), sqrt(hit.distance * length(spread[1])) * 0.7) * sign(climb - 1e-20);
    hit.step_x = hit.distance * (spread[0] - direction * dot(spread[0], hit.up) / slant);
    hit.step_y = hit.distance * (spread[1] - direction * dot(spread[1], hit.up) / slant);
    hit.width = hit.distance * length(spread[1]);
}

// The point that is this far along a ray, at whatever height.
Hit hit_after(vec3 direction, float distance, mat2x3 spread) {
    Hit hit;
    vec3 step = direction * distance - globe.to_centre * globe.eye_height;
    float squared_excess = dot(step - 2.0 * globe.to_centre, step);
    hit.distance = distance;
    hit.height = squared_excess / (1.0 + sqrt(1.0 + squared_excess));
    hit.nearby = (step + globe.to_centre * hit.height) / (1.0 + hit.height);
    hit.up = hit.nearby - globe.to_centre;
    measure_pixel(hit, direction, spread);
    return hit;
}

// Where a ray meets the shell at a height.
Hit hit_at(Ray ray, float height, float place, mat2x3 spread) {
    Hit hit = hit_after(ray.direction, distance_to_shell(ray, height, place), spread);
    hit.height = height;
    // From afar, the step from the eye has lost the digits that the ray's closest point keeps.
    if (hit.distance > 0.05) {
        hit.up = normalize(point_on(ray, place));
        hit.nearby = hit.up + globe.to_centre;
        measure_pixel(hit, ray.direction, spread);
    }
    return hit;
}
