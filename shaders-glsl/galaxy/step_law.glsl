// The constants of the step law in walk.glsl. They were fitted on an H100 for the least time at a
// bounded error, over viewpoints that `starlens-bench march` does not use.

// A step may climb CLIMB_PC + CLIMB_PER_HEIGHT × height, and less by FALL_CAUTION on the way down.
const float CLIMB_PC = 260.0;
const float CLIMB_PER_HEIGHT = 0.8;
const float FALL_CAUTION = 0.45;
// It may run this far along the plane.
const float RUN_PC = 350.0;
const float RUN_PER_RADIUS = 0.15;
const float RUN_PER_HEIGHT = 0.6;
// Steps per parsec for dust whose extinction × importance is x:
// TEXTURE_RATE × x / (x + TEXTURE_ONSET_PER_PC) + OPACITY_RATE × x.
const float TEXTURE_RATE_PER_PC = 0.0055;
const float TEXTURE_ONSET_PER_PC = 6e-5;
const float OPACITY_RATE = 1.5;
// On the way down, dust is judged this far through the step.
const float LOOK_AHEAD = 0.6;
// A band of noise fades out as the samples' spacing grows between these wavelengths.
const float BAND_WHOLE_SPACING = 0.8;
const float BAND_GONE_SPACING = 1.8;
// Dust that could dim a pixel by less than 2 to this power is skipped.
const float LOG2_LEAST_DIMMING = -9.0;
// A ray ends when this share of its light is still to come.
const float LEAST_IMPORTANCE = 0.003;
// Light still to come: what is near the ray's closest pass to the centre, over CENTRE_PATH_PC,
// and what is here, until the ray has climbed HERE_PATH_PC.
const float CENTRE_PATH_PC = 3000.0;
const float HERE_PATH_PC = 900.0;
