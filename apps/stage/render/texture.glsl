// Reads a level's texture, as LevelGeometry lays it out.
layout(std430, binding = 2) restrict readonly buffer Texels { uint texels[]; };

vec3 bilinear(int first, ivec2 size, vec2 uv) {
    vec2 at = fract(uv) * size + size - 0.5;
    vec3 sum = vec3(0.0);
    for (int corner = 0; corner < 4; ++corner) {
        ivec2 step = ivec2(corner & 1, corner >> 1), texel = (ivec2(at) + step) % size;
        vec2 weights = 1.0 - abs(fract(at) - step);
        sum += weights.x * weights.y * unpackUnorm4x8(texels[first + texel.y * size.x + texel.x]).rgb;
    }
    return sum;
}

// The linear colour, or white for no texture. `footprint` is a pixel's width in texture coordinates.
vec3 texture_color(StageMaterial material, vec2 uv, float footprint) {
    if (material.levels == 0) return vec3(1.0);
    float level = clamp(log2(footprint * max(material.size.x, material.size.y) + 1e-9), 0.0, material.levels - 1.0);
    vec3 sum = vec3(0.0);
    for (int i = 0; i < level + 1.0; ++i) {
        if (i > level - 1.0) sum += (1.0 - abs(level - i)) * bilinear(material.first_texel, material.size, uv);
        material.first_texel += material.size.x * material.size.y;
        material.size = max(material.size / 2, 1);
    }
    return mix(sum / 12.92, pow((sum + 0.055) / 1.055, vec3(2.4)), greaterThan(sum, vec3(0.04045)));
}
