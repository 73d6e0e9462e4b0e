// Flakes of glitter in goo. Cells. Include after march.glsl, lights.glsl and sky.glsl.

// The light that flakes along a segment send back, and in w how much they hide. Space is cut into cubes about the
// body's centre, and a cube's hash tells whether it has a flake, where, and which way the flake faces. Most cubes are
// empty, and their axes are oblique, so no lattice shows.
vec4 glitter_along(vec3 point, vec3 direction, float cells, LightSample key_light) {
    const mat3 kOblique = mat3(0.79, 0.52, -0.325, -0.43, 0.848, 0.31, 0.437, -0.105, 0.893);
    const float kCubesInRadius = 9.0, kFlakeRadius = 0.075; // cubes
    float scale = kCubesInRadius / body.radius, reach = min(cells, 2.0 * body.radius) * scale;
    vec3 origin = kOblique * (point - body.center) * scale, along = kOblique * direction;
    // A flake is never drawn smaller than a pixel, where it would flicker. Its coverage fades instead.
    float radius = clamp(pixel_size_at(from_cells(point)) / body.cell_size * scale, kFlakeRadius, 0.3);
    vec3 cube = floor(origin), pace = 1.0 / max(abs(along), 1e-6), next = abs(cube + step(0.0, along) - origin) * pace;
    vec4 sum = vec4(0.0);
    for (float at = 0.0; at < reach;) {
        uint hash = pcg_hash(hash_of(ivec4(cube, body.seed))), more = pcg_hash(hash);
        vec3 offset = cube + radius + (1.0 - 2.0 * radius) * unpackUnorm4x8(hash).xyz - origin;
        float across = length(cross(offset, along)), depth = dot(offset, along);
        if (unpackUnorm4x8(hash).w < 0.35 * body.glitter && across < radius && depth > 0.0 && depth < reach) {
            vec3 normal = facing(
                unpackUnorm4x8(more).xyz - 0.5 + 0.1 * sin(6.2832 * unpackUnorm4x8(more).wzy + 0.3 * body.center),
                direction);
            vec3 mirrored = reflect(direction, normal),
                 dimmed = exp(-(1.3 * body.absorption + body.scattering) * depth / scale);
            float flash = exp(14.0 * (dot(mirrored, key_light.toward) - 1.0));
            float coverage =
                (1.0 - smoothstep(0.6 * radius, radius, across)) * kFlakeRadius * kFlakeRadius / (radius * radius);
            sum += (1.0 - sum.w) * coverage *
                   vec4(dimmed * (sky_harmonics(mirrored) + key_light.irradiance * (0.2 + 2.2 * flash)), 1.0);
        }
        at = -max_of(-next);
        vec3 crosses = step(next, vec3(at));
        cube += crosses * sign(along);
        next += crosses * pace;
    }
    return sum;
}
