#include "goo/cpu/riders.h"

#include <bit>

namespace ooze::cpu {
namespace {

struct SocketPlacer {
    std::array<float, 512> fills;

    float nearby_fill(ivec3 node) const { return fills[node.z * 64 + node.y * 8 + node.x]; }

    void load(Grid& grid, int body, ivec3 first) {
        for (int i = 0; i < int(fills.size()); ++i) {
            const ivec3 cell = first + ivec3(i & 7, i >> 3 & 7, i >> 6);
            const int block = grid.table.find(ivec4(cell >> 2, body));
            fills[i] = block < 0 ? 0 : grid.velocities[block].nodes[index_in_block(cell)].w / kParticlesPerCell;
        }
    }

#include "goo/character/sockets.glsl"
};

} // namespace

void place_sockets(const Member& member, const BodyParams& params, const Direction& direction, Grid& grid,
                   BodyState& state) {
    const Character& character = state.character;
    const auto number_bits = uint(std::bit_width(member.particles.size()));
    for (int s = 0; s < direction.intent.socket_count; ++s) {
        Socket& socket = state.sockets[s];
        const SocketPlace place = socket_in_world(direction.sockets[s], character, direction.intent, params.up);
        const vec3 probe = probe_of(place, socket);
        socket.pick = kNoPick;
        for (int i = 0; const Particle& particle : member.particles)
            socket.pick =
                min(socket.pick, pick_of(offset_of(particle, character) - probe, i++, socket.rider, number_bits));
        socket.rider = rider_of(socket.pick, number_bits);

        SocketPlacer placer;
        socket = placer.following(socket, place, offset_of(member.particles[socket.rider], character), character);
        placer.load(grid, member.body, placer.window_of(socket, character));
        socket = placer.snapped(socket, place, character);
    }
}

void bring_strays_home(std::span<Particle> particles, const BodyParams& params, const Character& character) {
    if (character.lost_seconds == 0) return;
    for (int i = 0; i < int(particles.size()); ++i) {
        const int host =
            host_of_stray(offset_of(particles[i], character), i, int(particles.size()), character, params.reach);
        if (host >= 0 && is_home(offset_of(particles[host], character), params.reach))
            particles[i] = brought_home(particles[host], i);
    }
}

} // namespace ooze::cpu
