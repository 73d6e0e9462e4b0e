// The light that comes through a sprite. Needs skin.glsl and texels.glsl.

vec3 light_through(int card, Skin skin) {
    if (cards[card].is_plain != 0) return vec3(0.0);
    // Most of what is scattered goes on forward.
    float thickness = skin.thickness;
    return exp(stain_of(card, skin, thickness) - 0.4 * cards[card].scattering * thickness) * (1.0 - 0.55 * skin.dense);
}

// A dome bends light toward its middle, by this share of its radius at the rim.
const float kBend = 0.45;

// For a shadow, `source` is where the light that is focused on the spot came in. One loop keeps the kernel small.
bool find_skins(int card, vec2 spot, float footprint, bool is_shadow, out Skin skin, out Skin source) {
    if (is_shadow && cards[card].is_crisp == 0) footprint = max(footprint, 0.07 * cards[card].radius);
    int count = is_shadow && cards[card].caustics > 0.0 && cards[card].caustic.levels == 0 ? 2 : 1;
    FOR_ROLLED (i, count) {
        if (!find_skin(card, spot, footprint, source)) {
            source = Skin(vec3(0.0), 0.0, vec2(0.0), 0.0, 0.0, vec2(0.0), 0.0);
            return i > 0;
        }
        if (i == 0) {
            skin = source;
            spot += skin.slant * (kBend * cards[card].radius);
        }
    }
    return true;
}

// It is as much brighter as its area has shrunk, and is spread in proportion to the thickness, whose mean is 2/3.
vec3 focused_light(int card, Skin source) {
    float gain = (1.0 + kBend) * (1.0 + kBend) * 1.5 * source.thickness;
    // A crest is a small lens too.
    gain /= clamp(1.0 + 9.0 * source.hollow, 0.45, 2.5);
    return light_through(card, source) * (source.alpha * gain);
}

// The factor on the light behind a spot.
vec3 shadow_of(int card, vec2 spot, float footprint, Skin skin, Skin source) {
    vec3 light = light_through(card, skin);
    float caustics = cards[card].caustics * exp(-0.3 * cards[card].scattering);
    if (cards[card].caustic.levels > 0) {
        vec2 uv = vec2(spot.x, -spot.y) / cards[card].height + cards[card].scrolled + 0.1 * skin.ripple;
        vec4 pattern = paint_at(cards[card].caustic, uv, vec2(footprint / cards[card].height));
        light *= mix(vec3(1.0), 0.4 + 3.0 * pattern.rgb * pattern.a, caustics);
    } else {
        light = mix(light, focused_light(card, source), caustics);
    }
    float rim = cards[card].shadow_rim * (1.0 - smoothstep(0.3, 0.6, skin.thickness));
    return mix(vec3(1.0), light + rim * 1.5 * exp(stain_of(card, skin, 0.2)), skin.alpha);
}
