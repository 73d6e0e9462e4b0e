// The light that comes through a sprite. Needs sprite_surface.glsl and texels.glsl.

vec3 light_through(int card, SpriteSurface surface) {
    if (cards[card].is_plain != 0) return vec3(0.0);
    // Most scattered light continues forward.
    float thickness = surface.thickness;
    return exp(log_transmittance_of(card, surface, thickness) - 0.4 * cards[card].scattering * thickness) *
           (1.0 - 0.55 * surface.dense);
}

// A dome bends light toward its middle, by this fraction of its radius at the rim.
const float kBend = 0.45;

// For a shadow, `source` is where the light that is focused on the spot came in. One loop keeps the kernel small.
bool sample_surfaces(int card, vec2 spot, float footprint, bool is_shadow, out SpriteSurface surface,
                     out SpriteSurface source) {
    if (is_shadow && cards[card].is_crisp == 0) footprint = max(footprint, 0.07 * cards[card].radius);
    int count = is_shadow && cards[card].caustics > 0.0 && cards[card].caustic.levels == 0 ? 2 : 1;
    FOR_ROLLED (i, count) {
        if (!sample_surface(card, spot, footprint, source)) {
            source = SpriteSurface(vec3(0.0), 0.0, vec2(0.0), 0.0, 0.0, vec2(0.0), 0.0);
            return i > 0;
        }
        if (i == 0) {
            surface = source;
            spot += surface.slant * (kBend * cards[card].radius);
        }
    }
    return true;
}

// The light is brighter by the factor by which its area shrank, and is spread in proportion to the thickness, whose
// mean is 2/3.
vec3 focused_light(int card, SpriteSurface source) {
    float gain = (1.0 + kBend) * (1.0 + kBend) * 1.5 * source.thickness;
    // A crest is a small lens too.
    gain /= clamp(1.0 + 9.0 * source.hollow, 0.45, 2.5);
    return light_through(card, source) * (source.alpha * gain);
}

// The factor on the light behind a spot.
vec3 shadow_of(int card, vec2 spot, float footprint, SpriteSurface surface, SpriteSurface source) {
    vec3 light = light_through(card, surface);
    float caustics = cards[card].caustics * exp(-0.3 * cards[card].scattering);
    if (cards[card].caustic.levels > 0) {
        vec2 uv = vec2(spot.x, -spot.y) / cards[card].height + cards[card].scrolled + 0.1 * surface.ripple;
        vec4 pattern = paint_at(cards[card].caustic, uv, vec2(footprint / cards[card].height));
        light *= mix(vec3(1.0), 0.4 + 3.0 * pattern.rgb * pattern.a, caustics);
    } else {
        light = mix(light, focused_light(card, source), caustics);
    }
    float rim = cards[card].shadow_rim * (1.0 - smoothstep(0.3, 0.6, surface.thickness));
    return mix(vec3(1.0), light + rim * 1.5 * exp(log_transmittance_of(card, surface, 0.2)), surface.alpha);
}
