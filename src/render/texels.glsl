// Reads the world's textures.
#include "geometry/geometry_types.glsl"

layout(std430) restrict readonly buffer Texels { uint texels[]; };

// Returns linear colour multiplied by alpha, so that the colour of clear texels does not bleed.
vec4 texel_at(int first, ivec2 size, ivec2 at) {
    vec4 c = unpackUnorm4x8(texels[first + at.y * size.x + at.x]);
    return vec4(c.rgb * (c.rgb * (c.rgb * 0.3053 + 0.6822) + 0.0125) * (c.a + 1e-4), c.a);
}

// `footprint` is a pixel's width in texture coordinates. White if there is no texture.
vec4 paint_at(Texture image, vec2 uv, vec2 footprint) {
    if (image.levels == 0) return vec4(1.0);
    float level =
        clamp(log2(max(footprint.x * image.size.x, footprint.y * image.size.y) + 1e-9), 0.0, image.levels - 1.0);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < level + 1.0; ++i) {
        if (i > level - 1.0) {
            vec2 at = fract(uv) * image.size - 0.5, f = fract(at);
            ivec2 low = ivec2(floor(at)), high = low + 1;
            low += image.size * ivec2(lessThan(low, ivec2(0)));
            high *= ivec2(lessThan(high, image.size));
            sum += (1.0 - abs(level - i)) * mix(mix(texel_at(image.first, image.size, low),
                                                    texel_at(image.first, image.size, ivec2(high.x, low.y)), f.x),
                                                mix(texel_at(image.first, image.size, ivec2(low.x, high.y)),
                                                    texel_at(image.first, image.size, high), f.x),
                                                f.y);
        }
        image.first += image.size.x * image.size.y;
        image.size = max(image.size / 2, 1);
    }
    return vec4(sum.rgb / (sum.a + 1e-4), sum.a);
}
