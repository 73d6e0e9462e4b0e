// Shades a sprite. Needs sprite_surface.glsl, lights.glsl and sky.glsl.

// The colour seen is added + kept * (the colour behind).
struct SpriteShading {
    vec3 added, kept;
};

// The first two bands of the sky's harmonics, which is all that so small a mirror shows.
vec3 sky_toward(vec3 d) {
    return max(0.282095 * view.sky[0] + 0.488603 * (view.sky[1] * d.y + view.sky[2] * d.z + view.sky[3] * d.x), 0.0)
        .rgb;
}

// Sprites are small, so a light is given some width, or its highlight would be a speck.
vec3 sprite_highlight(int card, LightSample light_sample, vec3 direction, vec3 normal) {
    vec3 halfway = normalize_or(light_sample.toward - direction, -direction);
    float off = distance(normal, halfway), roughness = cards[card].roughness;
    float core = 1.0 - smoothstep(0.1 - 0.5 * roughness, 0.135 + 2.0 * roughness, off);
    float halo = 1.0 / (1.0 + 30.0 * off * off);
    return light_sample.irradiance * ((0.6 * core / (1.0 + 12.0 * roughness) + 0.05 * halo * halo) *
                                      smoothstep(-0.05, 0.2, dot(normal, light_sample.toward)));
}

// The distance, in thicknesses, that light crosses to reach the middle plane under a spot, treating the sprite as a
// sphere.
float path_of(SpriteSurface surface, vec2 toward) {
    float along = dot(surface.slant, toward);
    return 0.5 * (sqrt(along * along + surface.thickness * surface.thickness) - along);
}

SpriteShading shade(int card, SpriteSurface surface, vec3 position) {
    vec3 direction = -cards[card].front;
    float cosine = sqrt(max(1.0 - dot(surface.slant, surface.slant), 4e-4));
    mat3 axes = mat3(cards[card].right, cards[card].up, cards[card].front);
    vec3 normal = axes * vec3(surface.slant, cosine);
    float scattering = cards[card].scattering, clear = exp(-scattering * surface.thickness);
    vec3 transmittance = exp(log_transmittance_of(card, surface, surface.thickness));

    vec3 ambient = sky_toward(0.6 * normal), diffuse = ambient, within = ambient, focus = vec3(0.0),
         highlights = vec3(0.0);
    for (int i = 0; i < view.light_count; ++i) {
        LightSample light_sample = sample_light(light_rows[i].light, position, 3.0 * pixel_size_at(position));
        vec2 toward = (light_sample.toward * axes).xy;
        float path = path_of(surface, toward);
        vec3 lit = light_sample.irradiance / kPi;
        diffuse += lit * (0.6 * max(dot(normal, light_sample.toward) + 0.4, 0.0));
        within += lit * exp(-(0.5 * cards[card].absorption + 1.2 * min(scattering, 1.5) + 0.3) * path);
        // The sprite focuses light on the side away from the source, as a drop on a leaf does.
        float far = max(-dot(surface.slant, toward), 0.0);
        focus += lit * (far * far * smoothstep(0.15, 0.55, surface.thickness));
        highlights += sprite_highlight(card, light_sample, direction, normal);
    }
    // With strong scattering, light no longer comes from deep inside, so thickness no longer darkens the colour.
    vec3 body =
        exp(log_transmittance_of(card, surface, mix(surface.thickness, 0.85, smoothstep(1.0, 8.0, scattering))));
    vec3 scattered = body * mix(within, diffuse, smoothstep(2.0, 40.0, scattering)) * (0.8 * (1.0 - clear));
    vec3 inner = scattered + focus * transmittance * (1.5 * clear * min(cards[card].refraction, 1.0)) +
                 cards[card].emission * surface.thickness;
    // Dark features are made darker, or they would match a body that has little light behind it.
    inner =
        mix(inner, 0.8 * lightness_of(card, surface) * surface.paint * cards[card].tint.rgb * diffuse, surface.dense);

    float mirror = min(cards[card].gloss * fresnel(cosine, 1.0 / cards[card].ior), 1.0);
    return SpriteShading(mix(inner, sky_toward(direction + 2.0 * cosine * normal), mirror) +
                             cards[card].gloss * (1.0 - 0.7 * surface.dense) * highlights,
                         transmittance * (clear * (1.0 - surface.dense) * (1.0 - mirror)));
}

// The shift of the background, in image pixels: the first-order refraction of a ray through a sphere.
vec2 bend_of(int card, SpriteSurface surface) {
    return surface.slant * (cards[card].radius * cards[card].refraction * (1.0 / cards[card].ior - 1.0) *
                            (1.0 + surface.thickness) * (1.0 - 0.8 * cards[card].melt));
}
