// The constants of the step law in walk.glsl. They were fitted on the GPU for the least time at a
// bounded error, over the four timed views and 40 random ones that the benchmark does not use.

// How much height a step may gain, or lose: a quadratic in its height above the midplane.
const float RISE_PC = 393.0;
const float RISE_PER_HEIGHT = 0.25;
const float RISE_PER_HEIGHT2 = 0.000136;
const float FALL_PC = 288.0;
const float FALL_PER_HEIGHT = 0.444;
const float FALL_PER_HEIGHT2 = 3.71e-5;
// A rising step is longer by this much once nearly all the light has been gathered.
const float LATE_STRETCH = 0.978;
// How far a step may run along the plane.
const float RUN_PC = 848.0;
const float RUN_PER_RADIUS = 0.412;
const float RUN_PER_HEIGHT = 0.223;
// Steps per parsec for dust whose extinction × importance is x:
// TEXTURE_RATE × x / (x + TEXTURE_ONSET_PER_PC) + OPACITY_RATE × x.
const float TEXTURE_RATE_PER_PC = 0.00299;
const float TEXTURE_ONSET_PER_PC = 6.46e-5;
const float OPACITY_RATE = 2.82;
// On the way down, dust is judged this far through the step.
const float LOOK_AHEAD = 0.0973;
// A band of noise fades out as the samples' spacing grows between these wavelengths.
const float BAND_WHOLE_SPACING = 0.863;
const float BAND_GONE_SPACING = 2.39;
// Dust that could dim a pixel by less than 2 to this power is skipped.
const float LOG2_LEAST_DIMMING = -7.07;
// Importance is the share of a ray's light that is still to come, guessed from the emission at its
// closest pass to the centre and the emission where it is. The guess runs several times low.
const float CENTRE_PATH_PC = 454.0;
const float CENTRE_REACH_PC = 1460.0;
const float HERE_PATH_PC = 151.0;
const float LEVEL_CLIMB = 0.247;
// A ray deep in dust ends at this importance.
const float LEAST_IMPORTANCE = 0.001;
