// Exposure aids, drawn in linear screen light.
#include "common/photometry.glsl"

const uint FALSE_COLOUR = 1u;
const uint CLIPPING = 2u;

vec3 assisted(uint assist, vec3 signal, vec3 shown, float headroom, ivec2 pixel) {
    if (assist == FALSE_COLOUR) {
        float band = log2(max(luminance(signal), 1e-9) / aid.mid_grey) / aid.stops_per_band;
        int last = aid.colours.length() - 1;
        return aid.colours[clamp(int(round(band)) + aid.mid_grey_band, 0, last)];
    }
    bool stripe = ((pixel.x + pixel.y) & 4) == 0;
    if (max(shown.r, max(shown.g, shown.b)) >= 0.99 * headroom) return stripe ? vec3(1.0, 0.0, 0.0) : shown;
    // Half of the first 8-bit code.
    if (luminance(shown) < 1.5e-4 && stripe) return vec3(0.0, 0.01, 0.12);
    return shown;
}
