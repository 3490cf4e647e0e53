// Luminance, and the constants of engine/src/photometry.rs.
#pragma once
#include <photometry>

float luminance(vec3 linear_rec709) {
    return dot(linear_rec709, REC709_LUMINANCE);
}
