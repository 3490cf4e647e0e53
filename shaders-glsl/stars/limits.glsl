// Which stars are drawn as points: the twin of engine/src/stars/limits.rs.
#include <params>
#include "stars/spot.glsl"

const float FADE_MAG = 0.5;
const float KNOWN_RADIUS_PC = 7.665;
const float NAKED_EYE_V = 6.8;
const float REAL_WITHIN_PC = 3000.0;
const float SHEET_MAG_PER_PC = 0.001;
const float SHEET_HEIGHT_PC = 130.0;

readonly buffer CutTables { Cuts cuts; };

float point_weight(float dust_free_v, float limit_v) {
    return ease((limit_v - dust_free_v) / FADE_MAG);
}

// The share of its light that a real star shows. The generated stars it replaces show the rest.
float real_share(vec3 offset_pc, vec3 from_sun_pc) {
    return ease(2.0 - length(offset_pc) / max(REAL_WITHIN_PC, 1.5 * length(from_sun_pc)));
}

float distance_modulus(vec3 offset_pc) {
    return MAG_PER_OCTAVE * log2(dot(offset_pc, offset_pc)) - 5.0;
}

// Whether a real star takes a generated one's place.
bool is_replaced(float absolute_v, vec3 from_sun_pc, float lot) {
    float distance_pc = length(from_sun_pc);
    float dust_free_v = absolute_v + distance_modulus(from_sun_pc);
    float dust_mag = SHEET_MAG_PER_PC * distance_pc / (1.0 + abs(from_sun_pc.y) / SHEET_HEIGHT_PC);
    bool is_known = distance_pc < KNOWN_RADIUS_PC || dust_free_v < NAKED_EYE_V;
    int bin = is_known ? 0 : int((dust_free_v + dust_mag - 5.5) * 2.0);
    return bin < cuts.completeness.listed_share.length() && lot < cuts.completeness.listed_share[bin];
}
