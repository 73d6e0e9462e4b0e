// A particle is a function of its number and the time, so nothing is stored or stepped. Compiles as GLSL and as C++.
// Needs `emitter_state`, and spawn_point_at() and anchor_at(), which read a spawn point or a goo particle by index.

SHARED float random_of(uint hash, uint which) { return float(stirred(hash + which * 0x9e3779b9u) >> 8u) / 16777216.0f; }
SHARED vec3 random_in_cube(uint hash) {
    return vec3(random_of(hash, 1u), random_of(hash, 2u), random_of(hash, 3u)) - 0.5f;
}

// A direction, uniformly distributed within the emitter's spread around `axis`.
SHARED vec3 random_direction(uint hash, vec3 axis) {
    float cosine = mix(1.0f, flock.min_cosine, random_of(hash, 4u)), azimuth = 6.2831853f * random_of(hash, 5u);
    vec3 side = normalize(cross(axis, abs(axis.x) < 0.7f ? vec3(1.0f, 0.0f, 0.0f) : vec3(0.0f, 1.0f, 0.0f)));
    return axis * cosine +
           (side * cos(azimuth) + cross(axis, side) * sin(azimuth)) * sqrt(max(1.0f - cosine * cosine, 0.0f));
}

SHARED vec3 along_axes(vec3 v) { return vec3(flock.axes[0] * v.x + flock.axes[1] * v.y + flock.axes[2] * v.z); }

// A particle's age in seconds. `rank` is 0 for the newest particle.
SHARED float age_of(int rank) { return flock.newest_age + float(rank) * flock.interval; }

// Uses integer arithmetic, so that rounding cannot move a particle to another spawn point.
SHARED int steps_since_birth(int rank) {
    return min((rank * flock.period + flock.phase) / flock.births_per_period, flock.spawn_ring_steps - 1);
}

SHARED Seed birth_of(int rank, uint hash) {
    Seed seed;
    seed.velocity = vec3(0.0f);
    seed.normal = flock.up;
    seed.is_live = 1;
    if (flock.source == kFromBox) {
        seed.position = along_axes(random_in_cube(hash));
    } else if (flock.source == kFromGrid) {
        ivec3 node =
            ivec3(rank % flock.grid.x, rank / flock.grid.x % flock.grid.y, rank / (flock.grid.x * flock.grid.y));
        seed.position = along_axes(0.5f * vec3(flock.grid - 1) - vec3(node));
    } else if (flock.source == kFromInside) {
        seed.position = anchor_at(int(hash % uint(flock.anchor_count)));
    } else {
        int steps_ago = steps_since_birth(rank);
        seed = seed_at((flock.newest_step - steps_ago + flock.spawn_ring_steps) % flock.spawn_ring_steps *
                           flock.seeds_in_step +
                       int(hash % uint(flock.seeds_in_step)));
        seed.position += flattened(random_in_cube(hash), seed.normal) * (2.0f * seed.scatter);
        seed.velocity *= 0.3f + 0.7f * random_of(hash, 7u);
    }
    return seed;
}

SHARED vec4 gradient_color(float time) {
    vec4 color = flock.key_colors[0];
    for (int i = 1; i < flock.key_count; ++i) {
        float start = flock.key_times[(i - 1) / 4][(i - 1) % 4], end = flock.key_times[i / 4][i % 4];
        color = mix(color, flock.key_colors[i], clamp((time - start) / max(end - start, 1e-6f), 0.0f, 1.0f));
    }
    return color;
}

SHARED vec3 in_noise(vec3 position) { return flock.noise_position + position * flock.frequency; }

SHARED Mote mote_at(int rank) {
    const int kDriftSteps = 5;
    uint hash = stirred(stirred(flock.newest - uint(rank)) ^ flock.seed);
    float age = age_of(rank);
    Seed seed = birth_of(rank, hash);
    Mote particle;
    particle.position = seed.position + (seed.velocity + 0.5f * age * flock.gravity) * age;
    if (flock.speed != 0.0f) particle.position += random_direction(hash, seed.normal) * (flock.speed * age);
    // A grid particle lives for ever, so it sways by one second's drift.
    float drift = flock.curl * (flock.source == kFromGrid ? 1.0f : age) / float(kDriftSteps);
    for (int i = 0; i < kDriftSteps && drift > 0.0f; ++i)
        particle.position += drift * curl(flock.noise_origin, in_noise(particle.position));

    float noise = simplex(flock.noise_origin, in_noise(particle.position)).w;
    particle.position.y += flock.noise_height * noise + flock.height_offset;
    particle.size = seed.is_live != 0 && age >= 0.0f ? mix(flock.sizes.x, flock.sizes.y, random_of(hash, 6u)) : -1.0f;
    particle.color = gradient_color(age / flock.lifetime) * mix(flock.color_a, flock.color_b, 0.5f + 0.5f * noise);
    return particle;
}
