// The photometric scale. engine/src/photometry.rs has the sources, and a test keeps the two equal.

const float CD_M2_PER_NW = 8.537500e-7;
const float V_ZERO_LUX = 2.872949e-6;
const float SUN_ABSOLUTE_V = 4.81;
const vec3 REC709_LUMINANCE = vec3(0.2126, 0.7152, 0.0722);

float luminance(vec3 linear_rec709) {
    return dot(linear_rec709, REC709_LUMINANCE);
}
