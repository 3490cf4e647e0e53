// What a mark leaves in a pixel, packed so that the greatest word is the most opaque ink.

struct Ink {
    float opacity;
    // How fully it shades the picture and clears strokes away.
    float shade;
    vec3 colour;
};

// Opacity takes 10 bits, shade 6 and colour 16. `rgb` is 0xRRGGBB.
uint pack_ink(float opacity, float shade, uint rgb) {
    uint levels = uint(1023.0 * opacity + 0.5) << 6 | uint(63.0 * shade + 0.5);
    return levels << 16 | (rgb >> 8 & 0xf800u) | (rgb >> 5 & 0x7e0u) | (rgb >> 3 & 0x1fu);
}

Ink unpack_ink(uint word) {
    vec3 colour = vec3(uvec3(word >> 11, word >> 5, word) & uvec3(31u, 63u, 31u)) / vec3(31.0, 63.0, 31.0);
    return Ink(float(word >> 22) / 1023.0, float(word >> 16 & 63u) / 63.0, colour);
}
