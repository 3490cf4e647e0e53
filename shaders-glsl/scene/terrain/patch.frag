#version 460
// The ground leaves only its depth. globe.comp finds the rest from that.

void main() {}
