// Bands of Perlin noise, read from the baked tile.
#include "galaxy/place.glsl"

// Perlin noise at tile coordinates.
float noise_at(vec3 uvw) {
    return textureLod(field_noise, uvw, 0.0).r;
}

vec3 noise_uvw(NoiseParams band, vec3 position_pc) {
    return band.tile_from_pc * position_pc + band.offset;
}

// A population's texture is too faint and coarse to see in motion, so only fine rays read it.
float population_texture(int population, vec3 position_pc) {
#if defined(FINE) && FINE
    NoiseParams band = field.population_bands[population];
    return 1.0 + band.amplitude * noise_at(noise_uvw(band, position_pc));
#else
    return 1.0;
#endif
}
