#version 460
// Copies the head of a buffer into the probe.
#include <params>

readonly buffer Source { uint source[]; };
writeonly buffer Result { Probe probe; };

void main() {
    int count = min(source.length(), probe.words.length());
    for (int word = 0; word < count; word++) probe.words[word] = source[word];
    probe.texel = uvec2(0);
    probe.size = uvec2(0);
    probe.word_count = count;
    probe.is_integer = 1;
}
