// How a sprite answers light. Needs skin.glsl, lights.glsl and sky.glsl.

// What is seen of a layer is added + kept * what is behind it.
struct Layer {
    vec3 added, kept;
};

// The first two bands of the sky's harmonics, which is all that so small a mirror shows.
vec3 sky_toward(vec3 d) {
    return max(0.282095 * view.sky[0] + 0.488603 * (view.sky[1] * d.y + view.sky[2] * d.z + view.sky[3] * d.x), 0.0)
        .rgb;
}

// Sprites are small, so a light is given some width, or its highlight would be a speck.
vec3 gleam(int card, Beam beam, vec3 direction, vec3 normal) {
    vec3 halfway = direction_or(beam.toward - direction, -direction);
    float off = distance(normal, halfway), roughness = cards[card].roughness;
    float core = 1.0 - smoothstep(0.1 - 0.5 * roughness, 0.135 + 2.0 * roughness, off);
    float halo = 1.0 / (1.0 + 30.0 * off * off);
    return beam.irradiance * ((0.6 * core / (1.0 + 12.0 * roughness) + 0.05 * halo * halo) *
                              smoothstep(-0.05, 0.2, dot(normal, beam.toward)));
}

// The thicknesses that light crosses to get under a spot, as if that were in the middle plane of a ball.
float path_of(Skin skin, vec2 toward) {
    float along = dot(skin.slant, toward);
    return 0.5 * (sqrt(along * along + skin.thickness * skin.thickness) - along);
}

Layer shade(int card, Skin skin, vec3 place) {
    vec3 direction = -cards[card].front;
    float cosine = sqrt(max(1.0 - dot(skin.slant, skin.slant), 4e-4));
    mat3 axes = mat3(cards[card].right, cards[card].up, cards[card].front);
    vec3 normal = axes * vec3(skin.slant, cosine);
    float scattering = cards[card].scattering, clear = exp(-scattering * skin.thickness);
    vec3 stain = exp(stain_of(card, skin, skin.thickness));

    vec3 ambient = sky_toward(0.6 * normal), diffuse = ambient, within = ambient, focus = vec3(0.0), gleams = vec3(0.0);
    for (int i = 0; i < view.light_count; ++i) {
        Beam beam = beam_at(lights[i], place, 3.0 * pixel_size_at(place));
        vec2 toward = (beam.toward * axes).xy;
        float path = path_of(skin, toward);
        vec3 lit = beam.irradiance / kPi;
        diffuse += lit * (0.6 * max(dot(normal, beam.toward) + 0.4, 0.0));
        within += lit * exp(-(0.5 * cards[card].absorption + 1.2 * min(scattering, 1.5) + 0.3) * path);
        // It gathers light on the side away from it, as a drop on a leaf does.
        float far = max(-dot(skin.slant, toward), 0.0);
        focus += lit * (far * far * smoothstep(0.15, 0.55, skin.thickness));
        gleams += gleam(card, beam, direction, normal);
    }
    // Past a few scatterings, the light no longer comes from the depths, and so is no darker for them.
    vec3 body = exp(stain_of(card, skin, mix(skin.thickness, 0.85, smoothstep(1.0, 8.0, scattering))));
    vec3 scattered = body * mix(within, diffuse, smoothstep(2.0, 40.0, scattering)) * (0.8 * (1.0 - clear));
    vec3 inner = scattered + focus * stain * (1.5 * clear * min(cards[card].refraction, 1.0)) +
                 cards[card].emission * skin.thickness;
    // Dark features are made darker, or they would match a body that has little light behind it.
    inner = mix(inner, 0.8 * lightness_of(card, skin) * skin.paint * cards[card].tint.rgb * diffuse, skin.dense);

    float mirror = min(cards[card].gloss * fresnel(cosine, 1.0 / cards[card].ior), 1.0);
    return Layer(mix(inner, sky_toward(direction + 2.0 * cosine * normal), mirror) +
                     cards[card].gloss * (1.0 - 0.7 * skin.dense) * gleams,
                 stain * (clear * (1.0 - skin.dense) * (1.0 - mirror)));
}

// The spots by which it shifts what is behind it: that of a ray through a ball, to first order.
vec2 bend_of(int card, Skin skin) {
    return skin.slant * (cards[card].radius * cards[card].refraction * (1.0 / cards[card].ior - 1.0) *
                         (1.0 + skin.thickness) * (1.0 - 0.8 * cards[card].melt));
}
