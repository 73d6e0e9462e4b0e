// Finds a body's frame from its particles, at the end of a step. Compiles as GLSL and as C++. Needs slow_terms.glsl.
// Cells and seconds. Tallies are added in a fixed order: particles into chunks, then chunks into bodies.

CONSTANT float kLostReaches =
    2.5f; // goo this far from the centre, in reaches of the mold, is no longer part of the body

struct Tally {
    mat4 moments; // of slow_terms.glsl, with velocity in place of pull
    // The columns: the sum of the ground's normals, and the count of particles that stand on it; the sum of its
    // velocities and frictions; the least position, and the sum of the squared speeds; the greatest position and speed.
    mat4 rest;
};

SHARED Tally empty_tally() {
    Tally tally;
    tally.moments = mat4(0.0f);
    tally.rest = mat4(vec4(0.0f), vec4(0.0f), vec4(vec3(1e30f), 0.0f), vec4(vec3(-1e30f), 0.0f));
    return tally;
}

SHARED Tally tally_of(Particle p, ivec3 anchor) {
    vec3 place = vec3(first_cell(p.bin) - anchor) + p.position;
    vec3 velocity = velocity_of(p);
    Tally tally;
    tally.moments = moments_of(1.0f, place, velocity);
    tally.rest = mat4(vec4(0.0f), vec4(0.0f), vec4(place, dot(velocity, velocity)),
                      vec4(place, max(abs(velocity.x), max(abs(velocity.y), abs(velocity.z)))));
    if (p.ground_normal != 0u) {
        tally.rest[0] = vec4(unpack_direction(p.ground_normal), 1.0f);
        tally.rest[1] = vec4(unpackHalf2x16(p.ground_xy), unpackHalf2x16(p.ground_z_friction));
    }
    return tally;
}

SHARED Tally combined(Tally a, Tally b) {
    a.moments += b.moments;
    a.rest = mat4(a.rest[0] + b.rest[0], a.rest[1] + b.rest[1],
                  vec4(min(vec3(a.rest[2]), vec3(b.rest[2])), a.rest[2].w + b.rest[2].w), max(a.rest[3], b.rest[3]));
    return a;
}

SHARED Character with_motion(Character c, Tally tally, ivec3 anchor) {
    Imbalance rigid = imbalance_of(tally.moments, 0.0f, vec3(0.0f));
    c.anchor = anchor;
    c.center = vec3(tally.moments[0]) / tally.moments[0].w;
    c.velocity = vec3(tally.moments[2]) / tally.moments[0].w;
    c.spin = rigid.angular;
    c.least = vec3(tally.rest[2]);
    c.most = vec3(tally.rest[3]);
    c.top_speed = tally.rest[3].w;
    return c;
}

// 0 to 1: how much of its weight something bore. Contact forces are the only ones that the steering did not know of.
SHARED float weight_borne(Character c, Intent intent, vec3 up) {
    float fall = length(intent.gravity) * kStepSeconds;
    return fall > 0.0f ? clamp(2.0f * dot(c.velocity - c.untouched_velocity, up) / fall - 0.5f, 0.0f, 1.0f) : 0.0f;
}

SHARED Character with_footing(Character c, Tally tally, Intent intent, BodyParams body) {
    float standing = tally.rest[0].w;
    // A drop or two on the floor is no footing, and nor is the friction of a wall.
    c.footed = clamp(standing / (intent.radius * intent.radius) - 0.1f, 0.0f, 1.0f);
    vec3 contact = c.velocity - c.untouched_velocity;
    bool is_on_goo = body.has_company != 0 && dot(contact, body.up) > 0.75f * length(contact);
    c.borne = c.footed > 0.0f || is_on_goo ? weight_borne(c, intent, body.up) : 0.0f;
    c.touches_ground = standing > 0.0f || c.borne > 0.5f ? 1 : 0;
    if (standing > 0.0f) {
        vec4 ground = tally.rest[1] / standing;
        c.ground_velocity = vec3(ground);
        c.friction = ground.w;
    } else if (intent.move == vec3(0.0f)) {
        // How other goo moves is learnt by riding it.
        c.ground_velocity = mix(c.ground_velocity, c.velocity, 0.1f * c.borne);
    }
    vec3 normal = direction_or(vec3(tally.rest[0]), body.up);
    float share = dot(c.ground_normal, body.up) < 0.4f ? 1.0f : standing > 0.0f ? 0.5f : 0.1f;
    c.ground_normal = direction_or(mix(c.ground_normal, normal, share), body.up);
    return c;
}

SHARED Character observed(Character c, Tally tally, Intent intent, BodyParams body) {
    vec3 spin_before = c.spin;
    c = with_footing(with_motion(c, tally, body.anchor), tally, intent, body);
    // Mixed goo has no orientation but the integral of its spin.
    vec3 turn = (spin_before + c.spin) * (0.5f * kStepSeconds);
    c.top = normalize(turned(c.top, turn));
    c.front = normalize(flattened(turned(c.front, turn), c.top));
    vec3 extent = max(c.most - c.center, c.center - c.least);
    bool is_scattered = body.reach > 0.0f && max(extent.x, max(extent.y, extent.z)) > kLostReaches * body.reach;
    c.lost_seconds = is_scattered ? min(c.lost_seconds + kStepSeconds, 1e3f) : 0.0f;
    bool falls = intent.gravity != vec3(0.0f) && c.touches_ground == 0 && weight_borne(c, intent, body.up) == 0.0f;
    bool is_quiet =
        !is_scattered && !falls && tally.rest[2].w / tally.moments[0].w < 1e-4f * intent.weight * intent.radius;
    c.quiet_seconds = is_quiet ? min(c.quiet_seconds + kStepSeconds, 1e3f) : 0.0f;
    c.steps += 1;
    c.leap = vec3(0.0f);
    return c;
}

// From the body's frame to the world's.
SHARED mat3 axes_of(Character c) { return mat3(cross(c.top, c.front), c.top, c.front); }
