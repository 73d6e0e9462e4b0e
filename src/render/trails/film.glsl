// How a trail looks: a wet film with a rounded rim, which shrinks and breaks up as it dries.

// Periodic value noise: the gradient in xyz, and the value from -1 to 1 in w.
vec4 noise_at(vec3 point) {
    vec3 f = fract(point), eased = f * f * (3.0 - 2.0 * f), rate = 6.0 * f * (1.0 - f);
    vec4 sum = vec4(0.0);
    FOR_UNROLLED (corner, 8) {
        uvec3 node = uvec3(ivec3(floor(point)) + tile_corner(corner)) % kNoisePeriod;
        vec3 side = vec3(tile_corner(corner)), w = mix(1.0 - eased, eased, side);
        float value = float(pcg_hash(node.x | node.y << 8 | node.z << 16) >> 8) / 8388608.0 - 1.0;
        sum += value * vec4((2.0 * side - 1.0) * rate * w.yxx * w.zzy, w.x * w.y * w.z);
    }
    return sum;
}

// Where a pixel lies on one mark.
struct FilmSample {
    int run;
    float inside; // half widths from the rim, before noise is added
    float freshness;
    float half_width;
    vec2 uv;
    vec3 outward;     // toward the rim
    float min_facing; // lowest cosine allowed between the ground's normal and the mark's
    vec3 normal;
};

float inside_of(MarkCoordinates print, float freshness) { return mix(0.55, 1.0, sqrt(freshness)) - print.away; }

// The ground's colour with the film over it. `deepest` shapes the film, and `latest` paints it.
vec3 with_film(vec3 color, vec3 position, vec3 direction, vec3 normal, FilmSample deepest, FilmSample latest) {
    float pixel = pixel_size_at(position) / (deepest.half_width * sqrt(max(-dot(direction, normal), 0.02)));
    vec3 point = position / deepest.half_width + runs[deepest.run].eye_in_noise;
    vec4 coarse = noise_at(2.0 * point) * vec4(vec3(2.0), 1.0), fine = noise_at(5.0 * point) * vec4(vec3(5.0), 1.0);
    fine *= 1.0 - smoothstep(0.05, 0.2, pixel);
    float dryness = 1.0 - deepest.freshness;

    // w is the half widths from the noisy rim, and xyz the gradient of w. Holes open in the film as it dries.
    vec4 lumps = coarse + 0.35 * fine, rim = vec4(-deepest.outward, deepest.inside) + 0.09 * lumps;
    vec4 holes = 0.35 * lumps + vec4(0.0, 0.0, 0.0, 0.8 - 1.25 * dryness * dryness);
    vec4 inside = holes.w < rim.w ? holes : rim;
    float cover = clamp(0.5 + inside.w / max(pixel, 1e-3), 0.0, 1.0) * min(8.0 * deepest.freshness, 1.0);

    Texture image = runs[latest.run].image;
    vec4 paint = vec4(0.0);
    if (image.levels > 0) {
        paint = paint_at(image, latest.uv,
                         pixel * latest.half_width / vec2(2.0 * latest.half_width, runs[latest.run].texture_length));
        paint.a *= clamp(0.5 + (0.5 - abs(latest.uv.x - 0.5)) * 2.0 / max(pixel, 1e-3), 0.0, 1.0) *
                   smoothstep(0.0, 0.1, latest.inside + 0.45 * dryness) * min(2.0 * latest.freshness, 1.0);
        cover = paint.a;
    }
    if (cover <= 0.0) return color;

    // The film rises from its rim as a drop does.
    float rise = exp(-max(inside.w, 0.0) / max(0.09, pixel)), wetness = deepest.freshness;
    vec3 slope =
        (image.levels > 0 ? 0.0 : 0.075 / max(0.09, pixel) * rise) * inside.xyz + 0.045 * coarse.xyz + 0.012 * fine.xyz;
    vec3 wet = facing(normal - project_on_plane(slope, normal) * (0.4 + 0.6 * wetness), direction);
    float depth = (1.0 - 0.55 * rise) * (0.3 + 0.7 * wetness) * (1.0 + 0.22 * coarse.w);

    const float kIor = 1.55; // higher than slime's, so that the film shines even from above
    float alpha_squared = min(4.0 * kMinRoughnessSquared + 0.02 * dryness * dryness + 0.1 * pixel * pixel, 1.0);
    vec3 gloss = vec3(0.0), light = ambient_light(normal);
    for (int i = 0; i < view.light_count; ++i) {
        LightSample light_sample =
            sample_light(light_rows[i].light, position + normal * (0.1 * deepest.half_width), 0.2 * deepest.half_width);
        gloss += ggx_specular(light_sample, direction, wet, 1.0 / kIor, alpha_squared);
        light += light_sample.irradiance * max(dot(normal, light_sample.toward), 0.0) / kPi;
    }
    float fog_transmittance = fog_transmittance_at(position);
    vec3 ground = max(color - view.fog_color * (1.0 - fog_transmittance), 0.0) / max(fog_transmittance, 1e-3);
    vec3 tint = runs[latest.run].tint;
    // Wet ground is darker, since the film reflects some of the ground's light back down.
    vec3 under = image.levels > 0 ? paint.rgb * tint * light : ground * pow(0.78 * tint + 1e-6, vec3(depth));
    under += runs[latest.run].glow * (depth * wetness);
    vec3 shown =
        mix(under, sky_radiance(reflect(direction, wet), 0.15 * dryness), fresnel(-dot(direction, wet), 1.0 / kIor)) +
        gloss;
    return mix(color, mix(view.fog_color, shown, fog_transmittance), cover);
}
