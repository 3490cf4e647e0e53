// The constants of the step law in walk.glsl. They were fitted for the least time at a bounded
// error, over the four timed views and 75 others that the benchmark does not use.

// How much height a step may gain, or lose: a quadratic in its height above the midplane.
const float RISE_PC = 475.0;
const float RISE_PER_HEIGHT = 0.0694;
const float RISE_PER_HEIGHT2 = 0.000175;
const float FALL_PC = 201.0;
const float FALL_PER_HEIGHT = 0.605;
const float FALL_PER_HEIGHT2 = 5.4e-5;
// A rising step is longer by this much once nearly all the light has been gathered.
const float LATE_STRETCH = 1.23;
// How far a step may run along the plane.
const float RUN_PC = 974.0;
const float RUN_PER_RADIUS = 0.292;
const float RUN_PER_HEIGHT = 0.462;
// Steps per parsec for dust whose extinction × importance is x:
// TEXTURE_RATE × x / (x + TEXTURE_ONSET_PER_PC) + OPACITY_RATE × x.
const float TEXTURE_RATE_PER_PC = 0.00392;
const float TEXTURE_ONSET_PER_PC = 0.00014;
const float OPACITY_RATE = 3.22;
// On the way down, dust is judged this far through the step.
const float LOOK_AHEAD = 0.136;
// A band of noise fades out as the samples' spacing grows between these wavelengths.
const float BAND_WHOLE_SPACING = 0.904;
const float BAND_GONE_SPACING = 2.36;
// Dust that could dim a pixel by less than 2 to this power is skipped.
const float LOG2_LEAST_DIMMING = -7.58;
// Importance is the share of a ray's light that is still to come, guessed from the emission at its
// closest pass to the centre and the emission where it is. The guess runs several times low.
const float CENTRE_PATH_PC = 333.0;
const float CENTRE_REACH_PC = 921.0;
const float HERE_PATH_PC = 340.0;
const float LEVEL_CLIMB = 0.54;
// A ray deep in dust ends at this importance.
const float LEAST_IMPORTANCE = 0.001;
// Over sharp maps, a step may run this many texels in the midplane, and twice as far at this height.
const float DETAIL_TEXELS = 8.0;
const float DETAIL_HEIGHT_PC = 160.0;
// Among veils a step grows from the first of these lengths to the second, and is twice as long at this height.
const float VEIL_FIRST_STEP_PC = 40.0;
const float VEIL_STEP_PC = 220.0;
const float VEIL_HEIGHT_PC = 300.0;
