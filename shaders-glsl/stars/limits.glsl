// Which stars are drawn as points: the twin of engine/src/stars/limits.rs.
#include <params>
#include "stars/spot.glsl"

const float FADE_MAG = 0.5;
const float KNOWN_RADIUS_PC = 7.665;

readonly buffer CutTables { Cuts cuts; };

float point_weight(float dust_free_v, float limit_v) {
    return ease((limit_v - dust_free_v) / FADE_MAG);
}

float distance_modulus(vec3 offset_pc) {
    return MAG_PER_OCTAVE * log2(dot(offset_pc, offset_pc)) - 5.0;
}

// Whether a real star takes a generated one's place.
bool is_replaced(float absolute_v, vec3 from_sun_pc, float lot) {
    bool is_known = dot(from_sun_pc, from_sun_pc) < KNOWN_RADIUS_PC * KNOWN_RADIUS_PC;
    int bin = is_known ? 0 : int(max((absolute_v + distance_modulus(from_sun_pc) - 5.5) * 2.0, 0.0));
    return bin < cuts.completeness.listed_share.length() && lot < cuts.completeness.listed_share[bin];
}
