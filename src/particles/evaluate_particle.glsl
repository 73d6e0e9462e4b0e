// A particle is a function of its number and the time, so nothing is stored or stepped. Compiles as GLSL and as C++.
// Needs `emitter_state`, and spawn_point_at() and anchor_at(), which read a spawn point or a goo particle by index.

SHARED float random_of(uint hash, uint which) {
    return float(lowbias32(hash + which * 0x9e3779b9u) >> 8u) / 16777216.0f;
}
SHARED vec3 random_in_cube(uint hash) {
    return vec3(random_of(hash, 1u), random_of(hash, 2u), random_of(hash, 3u)) - 0.5f;
}

// A direction, uniformly distributed within the emitter's spread around `axis`.
SHARED vec3 random_direction(uint hash, vec3 axis) {
    float cosine = mix(1.0f, emitter_state.min_cosine, random_of(hash, 4u)), azimuth = 6.2831853f * random_of(hash, 5u);
    vec3 side = normalize(cross(axis, abs(axis.x) < 0.7f ? vec3(1.0f, 0.0f, 0.0f) : vec3(0.0f, 1.0f, 0.0f)));
    return axis * cosine +
           (side * cos(azimuth) + cross(axis, side) * sin(azimuth)) * sqrt(max(1.0f - cosine * cosine, 0.0f));
}

SHARED vec3 along_axes(vec3 v) {
    return vec3(emitter_state.axes[0] * v.x + emitter_state.axes[1] * v.y + emitter_state.axes[2] * v.z);
}

// A particle's age in seconds. `rank` is 0 for the newest particle.
SHARED float age_of(int rank) { return emitter_state.newest_age + float(rank) * emitter_state.interval; }

// Uses integer arithmetic, so that rounding cannot move a particle to another spawn point.
SHARED int steps_since_birth(int rank) {
    return min((rank * emitter_state.period + emitter_state.phase) / emitter_state.births_per_period,
               emitter_state.spawn_ring_steps - 1);
}

SHARED SpawnPoint birth_of(int rank, uint hash) {
    SpawnPoint seed;
    seed.velocity = vec3(0.0f);
    seed.normal = emitter_state.up;
    seed.is_live = 1;
    if (emitter_state.source == kFromBox) {
        seed.position = along_axes(random_in_cube(hash));
    } else if (emitter_state.source == kFromGrid) {
        ivec3 node = ivec3(rank % emitter_state.grid.x, rank / emitter_state.grid.x % emitter_state.grid.y,
                           rank / (emitter_state.grid.x * emitter_state.grid.y));
        seed.position = along_axes(0.5f * vec3(emitter_state.grid - 1) - vec3(node));
    } else if (emitter_state.source == kFromInside) {
        seed.position = anchor_at(int(hash % uint(emitter_state.anchor_count)));
    } else {
        int steps_ago = steps_since_birth(rank);
        seed = spawn_point_at((emitter_state.newest_step - steps_ago + emitter_state.spawn_ring_steps) %
                                  emitter_state.spawn_ring_steps * emitter_state.spawn_points_per_step +
                              int(hash % uint(emitter_state.spawn_points_per_step)));
        seed.position += project_on_plane(random_in_cube(hash), seed.normal) * (2.0f * seed.scatter);
        seed.velocity *= 0.3f + 0.7f * random_of(hash, 7u);
    }
    return seed;
}

SHARED vec4 gradient_color(float time) {
    vec4 color = emitter_state.key_colors[0];
    for (int i = 1; i < emitter_state.key_count; ++i) {
        float start = emitter_state.key_times[(i - 1) / 4][(i - 1) % 4], end = emitter_state.key_times[i / 4][i % 4];
        color = mix(color, emitter_state.key_colors[i], clamp((time - start) / max(end - start, 1e-6f), 0.0f, 1.0f));
    }
    return color;
}

SHARED vec3 in_noise(vec3 position) { return emitter_state.noise_position + position * emitter_state.frequency; }

SHARED EmittedParticle particle_at(int rank) {
    const int kDriftSteps = 5;
    uint hash = lowbias32(lowbias32(emitter_state.newest - uint(rank)) ^ emitter_state.seed);
    float age = age_of(rank);
    SpawnPoint seed = birth_of(rank, hash);
    EmittedParticle particle;
    particle.position = seed.position + (seed.velocity + 0.5f * age * emitter_state.gravity) * age;
    if (emitter_state.speed != 0.0f)
        particle.position += random_direction(hash, seed.normal) * (emitter_state.speed * age);
    // A grid particle lives for ever, so it sways by one second's drift.
    float drift = emitter_state.curl * (emitter_state.source == kFromGrid ? 1.0f : age) / float(kDriftSteps);
    for (int i = 0; i < kDriftSteps && drift > 0.0f; ++i)
        particle.position += drift * curl(emitter_state.noise_origin, in_noise(particle.position));

    float noise = simplex(emitter_state.noise_origin, in_noise(particle.position)).w;
    particle.position.y += emitter_state.noise_height * noise + emitter_state.height_offset;
    particle.size = seed.is_live != 0 && age >= 0.0f
                        ? mix(emitter_state.sizes.x, emitter_state.sizes.y, random_of(hash, 6u))
                        : -1.0f;
    particle.color = gradient_color(age / emitter_state.lifetime) *
                     mix(emitter_state.color_a, emitter_state.color_b, 0.5f + 0.5f * noise);
    return particle;
}
