// What each particle does at the end of a step: it offers to carry the sockets, or comes home if it has strayed.
// Compiles as GLSL and as C++. Needs steering.glsl. Cells; offsets are from the body's centre.

CONSTANT uint kNoPick = 0xffffffffu;

// Where a socket would be if the goo filled its mold exactly, and the way out there.
SHARED SocketPlace socket_in_world(SocketPlace place, Character c, Intent intent, vec3 up) {
    mat3 unwarp = intent.hold > 0.0f ? unwarp_of(c, intent, up) : transpose(axes_of(c));
    place.point = vec4(inverse(unwarp) * vec3(place.point) * intent.radius, 0.0f);
    place.normal = vec4(normalize(vec3(place.normal) * unwarp), 0.0f);
    return place;
}

// Just outside the goo, so that the nearest particle is one of its skin.
SHARED vec3 probe_of(SocketPlace place, Socket socket) {
    return vec3(place.point) + vec3(place.normal) * (socket.lift + 0.7f);
}

// The distance in the high bits and the particle's number in its body in the low ones, so that ties break alike
// everywhere. The last rider is favoured, so that two do not take turns.
SHARED uint pick_of(vec3 from_probe, int particle, int rider, uint number_bits) {
    float distance = length(from_probe) * (particle == rider ? 0.8f : 1.0f);
    float levels = float((1u << min(32u - number_bits, 20u)) - 2u);
    return (uint(distance / (distance + 4.0f) * levels) << number_bits) | uint(particle);
}

SHARED int rider_of(uint pick, uint number_bits) { return int(pick & ((1u << number_bits) - 1u)); }

SHARED vec3 offset_of(Particle p, Character c) { return from_center(c, first_cell(p.bin), p.position); }

// The mold fetches the drops that it can. One that stays lost, as behind a wall, or is left far behind, is put back.
SHARED float stray_distance(Character c, float reach) { return reach * (c.lost_seconds > 1.5f ? kLostReaches : 4.0f); }

SHARED bool is_home(vec3 offset, float reach) { return length(offset) < reach; }

// The particle beside which this one comes home in this step, if that is home itself; or -1. Few move at a time, and
// those are never anyone's host, so the order of the particles does not matter.
SHARED int host_of_stray(vec3 offset, int particle, int particles, Character c, float reach) {
    if (c.lost_seconds == 0.0f || ((particle + c.steps) & 7) != 0 || length(offset) <= stray_distance(c, reach))
        return -1;
    int host = int(hash_of(ivec4(particle, c.steps, 0, 0)) % uint(particles));
    return ((host + c.steps) & 7) != 0 ? host : -1;
}

// Nearer to its host than any particle is to a wall.
SHARED Particle brought_home(Particle host, int particle) {
    vec3 nudge = 0.025f * unpack_direction(hash_of(ivec4(particle, 0, 0, 0)));
    host.position = clamp(host.position + nudge, kBinLow, kBinLow + 3.999f);
    return host;
}
