// Per-particle work at the end of a step: choosing the particle that carries each socket (its tracer), and respawning
// strays. Compiles as GLSL and as C++. Needs steering.glsl. Cells; offsets are from the body's centre.

CONSTANT uint kNoPick = 0xffffffffu;

// A socket's offset and outward normal in world axes, if the goo filled its mold exactly.
SHARED SocketPose socket_in_world(SocketPose place, Character c, Intent intent, vec3 up) {
    mat3 unwarp = intent.hold > 0.0f ? unwarp_of(c, intent, up) : transpose(axes_of(c));
    place.point = vec4(inverse(unwarp) * vec3(place.point) * intent.radius, 0.0f);
    place.normal = vec4(normalize(vec3(place.normal) * unwarp), 0.0f);
    return place;
}

// A point just outside the goo, so that the nearest particle is on the surface.
SHARED vec3 probe_of(SocketPose place, Socket socket) {
    return vec3(place.point) + vec3(place.normal) * (socket.lift + 0.7f);
}

// A sort key with the distance in the high bits and the particle's index in the low bits, so that ties break alike on
// every back end. The last tracer is favoured, so that two particles do not alternate.
SHARED uint pick_of(vec3 from_probe, int particle, int tracer, uint number_bits) {
    float distance = length(from_probe) * (particle == tracer ? 0.8f : 1.0f);
    float levels = float((1u << min(32u - number_bits, 20u)) - 2u);
    return (uint(distance / (distance + 4.0f) * levels) << number_bits) | uint(particle);
}

SHARED int tracer_of(uint pick, uint number_bits) { return int(pick & ((1u << number_bits) - 1u)); }

SHARED vec3 offset_of(Particle p, Character c) { return from_center(c, first_cell(p.bin), p.position); }

// The mold draws most drops back. A drop that stays lost, as behind a wall, or is left far behind, is respawned.
SHARED float stray_distance(Character c, float reach) { return reach * (c.lost_seconds > 1.5f ? kLostReaches : 4.0f); }

// Whether a particle is a stray. Stringy goo makes no spray: what is too thin for the grid is drawn back along a
// string.
SHARED bool is_stray(Particle p, Character c, BodyParams body) {
    FOR_UNROLLED (i, kGrips) {
        vec3 from_grip = vec3(first_cell(p.bin) - body.anchor) + p.position - body.grips[i].center;
        if (length(from_grip) < 1.5f * body.grips[i].radius) return false;
    }
    return p.fill < body.min_fill || (c.lost_seconds > 0.0f && length(offset_of(p, c)) > stray_distance(c, body.reach));
}

// Plain goo has no mold to even out crowding, so its strays rejoin at the surface, where they add to its volume.
SHARED bool is_home(Particle p, Character c, BodyParams body) {
    return body.min_fill > 0.0f ? abs(p.fill - 0.62f) < 0.1f : length(offset_of(p, c)) < body.reach;
}

// Only one particle in eight may respawn in a step, and those are never targets, so the order of the particles does not
// matter.
SHARED bool may_respawn(int particle, Character c) { return ((particle + c.steps) & 7) == 0; }

// The particle beside which a stray respawns in this step, if that one is home; or -1.
SHARED int respawn_target(int particle, int particles, Character c) {
    int host = int(hash_of(ivec4(particle, c.steps, 0, 0)) % uint(particles));
    return may_respawn(host, c) ? -1 : host;
}

// The new position is nearer to `host` than any particle is to a wall, so it cannot be across one.
SHARED Particle respawned_beside(Particle host, int particle, uint dye) {
    host.dye = dye;
    vec3 nudge = 0.025f * unpack_direction(hash_of(ivec4(particle, 0, 0, 0)));
    host.position = clamp(host.position + nudge, kBinLow, kBinLow + 3.999f);
    return host;
}
