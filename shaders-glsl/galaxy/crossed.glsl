// What a step's four quarters share, whichever kind of dust they meet.
#include "galaxy/walk.glsl"

// The quarters' middles, as shares of a step.
const vec4 QUARTERS = vec4(0.125, 0.375, 0.625, 0.875);

// Thin surfaces of dust, in each quarter.
struct Crossed {
    vec4 depths; // V optical depth
    vec4 moments; // the same, times the share of the quarter that lies before it
    vec4 gas; // the column of glowing gas on them
};

const Crossed NOTHING_CROSSED = Crossed(vec4(0.0), vec4(0.0), vec4(0.0));
