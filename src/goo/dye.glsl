// A particle's dye is the difference of its absorption from its body's base colour, per metre, at full contrast.
// Colours even out as the body's contrast falls, so mixing touches no particle. Compiles as GLSL and as C++.

// Three signed numbers of 9 bits, with an exponent of 5 bits in common. Zero stays exactly zero.
SHARED uint pack_dye(vec3 dye) {
    float largest = max(abs(dye.x), max(abs(dye.y), abs(dye.z)));
    float exponent = clamp(ceil(log2(max(largest, 1e-9f) / 255.0f)), -16.0f, 15.0f);
    ivec3 bits = ivec3(round(clamp(dye * exp2(-exponent), -255.0f, 255.0f))) & 511;
    return uint(bits.x | (bits.y << 9) | (bits.z << 18)) | (uint(exponent + 16.0f) << 27u);
}

SHARED vec3 unpack_dye(uint bits) {
    return vec3(ivec3(int(bits << 23u), int(bits << 14u), int(bits << 5u)) >> 23) * exp2(float(bits >> 27u) - 16.0f);
}

// A change of every particle's dye: `painted` within a ball, and elsewhere `scale` times the old dye plus `offset`.
struct Recoloring {
    vec3 offset;
    float scale;
    ivec3 cell; // with `fraction`, the ball's centre
    float radius;
    vec3 fraction;
    uint painted;
};

SHARED uint recolored(Particle p, Recoloring change) {
    bool is_painted = length(vec3(first_cell(p.bin) - change.cell) + p.position - change.fraction) < change.radius;
    return is_painted ? change.painted : pack_dye(change.offset + change.scale * unpack_dye(p.dye));
}
