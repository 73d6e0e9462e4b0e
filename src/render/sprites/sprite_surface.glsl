// Samples a sprite's image and waves.
#include "core/shared.glsl"
#include "geometry/geometry_types.glsl"
#include "render/sprites/sprite_render_types.glsl"
#include "sprite/melt.glsl"
#include "sprite/sprite_types.glsl"

layout(std430) restrict readonly buffer Cards { SpriteCard cards[]; };
layout(std430) restrict readonly buffer Items { SpriteItem items[]; };
layout(std430) restrict readonly buffer Sheets { uvec2 sheets[]; };
layout(std430) restrict readonly buffer Waves { uvec2 waves[]; };

const float kSpriteDepth = 1.4; // OOZE_SPRITE_DEPTH

// A sprite's surface at one spot.
struct SpriteSurface {
    vec3 paint; // linear colour
    float alpha;
    vec2 slant;      // the normal's x and y
    float thickness; // 1 at the sprite's thickest point
    float dense;     // fraction that is opaque paint
    vec2 ripple;     // the waves' slope
    float hollow;    // the waves' curvature, per cell
};

vec4 wave_at(int i) { return vec4(unpackHalf2x16(waves[i].x), unpackHalf2x16(waves[i].y)); }

// Interpolates bilinearly between the nodes of a square grid.
vec4 blend_waves(int first, int side, vec2 at) {
    at = clamp(at, 0.0, side - 1.001);
    int i = first + int(at.y) * side + int(at.x);
    vec2 f = fract(at);
    return mix(mix(wave_at(i), wave_at(i + 1), f.x), mix(wave_at(i + side), wave_at(i + side + 1), f.x), f.y);
}

// The spot that the wave mesh moved to `spot`. The displacement is smooth, so two fixed-point iterations invert it.
vec2 unshifted(int card, vec2 spot) {
    const float kSlight = 0.3; // cells; below this displacement one iteration is enough
    vec2 cells = spot / cards[card].cell_size + cards[card].to_cells, shift = vec2(0.0);
    FOR_UNROLLED (i, 2) {
        if (i == 0 || dot(shift, shift) > kSlight * kSlight)
            shift = blend_waves(cards[card].first_wave + kWaveCells, kMeshSide, (cells - shift) / kCellsInQuad).xy;
    }
    return spot - shift * cards[card].cell_size;
}

// Adds four texels, each weighted by its alpha, so that the colour of clear texels does not bleed. The sums are left
// unscaled.
void add_level(inout SpriteTexel sum, int first, ivec2 size, vec2 at, float sharpness, float fraction) {
    ivec2 low = ivec2(floor(at - 0.5)), held_low = clamp(low, ivec2(0), size - 1),
          held_high = clamp(low + 1, ivec2(0), size - 1);
    vec2 f = clamp((at - low - 1.0) * sharpness + 0.5, 0.0, 1.0);
    vec2 lows = (1.0 - f) * vec2(equal(held_low, low)), highs = f * vec2(equal(held_high, low + 1));
    FOR_UNROLLED (i, 4) {
        bvec2 is_high = bvec2(i & 1, i >> 1);
        ivec2 held = mix(held_low, held_high, is_high);
        SpriteTexel texel = fields_of(sheets[first + held.y * size.x + held.x]);
        vec2 weights = mix(lows, highs, is_high);
        float weight = fraction * weights.x * weights.y * texel.paint.a;
        sum.paint += weight * vec4(texel.paint.rgb, 1.0);
        sum.maps += weight * texel.maps;
    }
}

// `footprint` is a screen pixel's width in image pixels.
SpriteTexel texel_in(int card, vec2 at, float footprint) {
    SpriteTexel sum = SpriteTexel(vec4(0.0), vec3(0.0));
    ivec2 full = cards[card].size, size = full;
    float level = clamp(log2(footprint) - 0.25, 0.0, cards[card].levels - 1.0);
    float sharpness = cards[card].is_crisp != 0 ? max(1.0 / footprint, 1.0) : 1.0;
    for (int i = 0, first = cards[card].first_texel; i < level + 1.0; ++i) {
        if (i > level - 1.0) add_level(sum, first, size, at * size / full, sharpness, 1.0 - abs(level - i));
        first += size.x * size.y;
        size = (size + 1) / 2;
    }
    return sum;
}

// Returns false where the sprite is transparent.
bool sample_surface(int card, vec2 spot, float footprint, out SpriteSurface surface) {
    if (cards[card].melt > 0.0) spot = unmelted(spot / cards[card].height, cards[card].melt) * cards[card].height;
    bool ripples = cards[card].first_wave >= 0;
    if (ripples) spot = unshifted(card, spot);
    vec2 at = spot + cards[card].to_texels;
    if (at != clamp(at, vec2(-footprint - 0.5), cards[card].size + footprint + 0.5)) return false;
    SpriteTexel texel = texel_in(card, at, footprint);
    if (texel.paint.a < 0.25) return false;
    texel = scaled(SpriteTexel(vec4(texel.paint.rgb / texel.paint.a, texel.paint.a), texel.maps / texel.paint.a));

    vec3 srgb = texel.paint.rgb, maps = texel.maps;
    vec4 wave = vec4(0.0);
    if (ripples) {
        if (cards[card].is_crisp != 0) spot += 0.5 - fract(at);
        wave =
            blend_waves(cards[card].first_wave, kWaveSide, spot / cards[card].cell_size + cards[card].to_cells - 0.5);
    }
    surface.paint = mix(srgb / 12.92, pow((srgb + 0.055) / 1.055, vec3(2.4)), greaterThan(srgb, vec3(0.04045)));
    surface.alpha = texel.paint.a * cards[card].tint.a;
    surface.dense = 1.0 - smoothstep(0.04, 0.22, maps.z);
    surface.ripple = wave.xy;
    surface.hollow = wave.z;
    float facing_fraction = sqrt(max(1.0 - dot(maps.xy, maps.xy), 0.0));
    surface.slant = normalize(vec3(maps.xy - wave.xy * facing_fraction, facing_fraction)).xy;
    float swell = 1.0 + wave.w * cards[card].cell_size / cards[card].radius;
    surface.thickness = min(-log(max(maps.z, 1e-3)) / kSpriteDepth, 1.2) * clamp(swell, 0.3, 2.0);
    return true;
}

// The paint's brightness relative to the body colour's, up to 1.
float lightness_of(int card, SpriteSurface surface) {
    const vec3 kLuma = vec3(0.2126, 0.7152, 0.0722);
    return min((dot(surface.paint, kLuma) + 1e-3) / (dot(cards[card].body_color, kLuma) + 1e-3), 1.0);
}

// The logarithm of the fraction of light that the paint, the tint and the absorption let through `thickness`.
vec3 log_transmittance_of(int card, SpriteSurface surface, float thickness) {
    // Where the paint is left out, its darker lines still show.
    vec3 color = mix(vec3(lightness_of(card, surface)), surface.paint, cards[card].paint) * cards[card].tint.rgb;
    return log(clamp(color, 4e-3, 1.0)) * (0.35 + 0.75 * thickness) - cards[card].absorption * thickness;
}
