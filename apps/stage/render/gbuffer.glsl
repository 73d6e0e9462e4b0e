// The level's G-buffer: a normal, a colour and a part's index in four half floats. Each half float holds 15 bits, as a
// normal number, which an image stores exactly.

struct GBufferTexel {
    vec3 normal, albedo;
    int part;
};

vec4 pack_gbuffer(GBufferTexel texel) {
    vec3 normal = texel.normal / dot(abs(texel.normal), vec3(1.0));
    vec2 folded = normal.y >= 0.0 ? normal.xz : (1.0 - abs(normal.zx)) * (2.0 * step(0.0, normal.xz) - 1.0);
    uvec2 octahedral = uvec2(round((folded + 1.0) * 511.0));
    uvec3 color = uvec3(round(sqrt(clamp(texel.albedo, 0.0, 1.0)) * 255.0));
    uvec4 bits = uvec4(octahedral.x | (color.r & 31u) << 10, octahedral.y | (color.g & 31u) << 10,
                       color.b | (color.r >> 5) << 8 | (color.g >> 5) << 11 | (texel.part >> 15 & 1) << 14, texel.part);
    bits = ((bits & 0x3fffu) + 0x400u) | (bits & 0x4000u) << 1;
    return vec4(unpackHalf2x16(bits.x | bits.y << 16), unpackHalf2x16(bits.z | bits.w << 16));
}

GBufferTexel unpack_gbuffer(vec4 stored) {
    uvec4 bits = uvec4(uvec2(packHalf2x16(stored.xy)), uvec2(packHalf2x16(stored.zw))) >> uvec4(0, 16, 0, 16);
    bits = ((bits & 0x7fffu) - 0x400u) | (bits & 0x8000u) >> 1;
    vec2 folded = vec2(bits.xy & 1023u) / 511.0 - 1.0;
    vec3 normal = vec3(folded.x, 1.0 - abs(folded.x) - abs(folded.y), folded.y);
    normal.xz += min(normal.y, 0.0) * (2.0 * step(0.0, normal.xz) - 1.0);
    vec3 color =
        vec3(bits.x >> 10 | (bits.z >> 8 & 7u) << 5, bits.y >> 10 | (bits.z >> 11 & 7u) << 5, bits.z & 255u) / 255.0;
    return GBufferTexel(normalize(normal), color * color, int(bits.w | (bits.z >> 14) << 15));
}
