// Widens each tile's maxima to the 3×3 tiles whose blur can reach it.
#version 460

layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler2D tiles;
uniform writeonly image2D neighbourhoods;

void main() {
    ivec2 tile = ivec2(gl_GlobalInvocationID.xy);
    ivec2 last = textureSize(tiles, 0) - 1;
    if (any(greaterThan(tile, last))) return;

    vec4 own = texelFetch(tiles, tile, 0);
    vec4 most = own;
    for (int index = 0; index < 9; index++) {
        vec4 other = texelFetch(tiles, clamp(tile + ivec2(index % 3, index / 3) - 1, ivec2(0), last), 0);
        if (dot(other.xy, other.xy) > dot(most.xy, most.xy)) most.xy = other.xy;
        most.zw = max(most.zw, vec2(other.z + distance(other.xy, own.xy), other.w));
    }
    imageStore(neighbourhoods, tile, most);
}
