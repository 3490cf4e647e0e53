// What a render pixel carries to the next frame, in 14, 6, 4 and 8 bits.
struct Memory {
    uint nearness;
    float miss; // the last relative miss in luminance
    uint run;   // how many misses in a row had that sign
    float lock; // the size of recent misses that changed sign: aliasing
};

const uint LONGEST_RUN = 15u, LOCK_BITS = 255u;

// Square roots spend the bits on small values.
uint pack_memory(Memory kept) {
    uint miss = uint(31.5 + 31.0 * sign(kept.miss) * sqrt(min(abs(kept.miss), 1.0)));
    return kept.nearness << 18 | miss << 12 | kept.run << 8 | uint(255.0 * sqrt(kept.lock));
}

Memory unpack_memory(uint bits) {
    float miss = float(bits >> 12 & 63u) / 31.0 - 1.0, lock = float(bits & LOCK_BITS) / 255.0;
    return Memory(bits >> 18, miss * abs(miss), bits >> 8 & 15u, lock * lock);
}

// A float's bits are nearly its logarithm, so 14 of them hold depths from 2⁻⁶³ to 1 within 0.4%.
uint nearness_of(float reversed_depth) {
    const float FARTHEST = exp2(-63.0);
    float bounded = reversed_depth > FARTHEST ? min(reversed_depth, 1.0) : FARTHEST;
    return (floatBitsToUint(bounded) - floatBitsToUint(FARTHEST)) >> 15;
}
