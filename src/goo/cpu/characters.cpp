// GPU twins: steer.comp, tally.comp, frame.comp, ride.comp and sockets.comp.
#include "goo/cpu/characters.h"

#include <algorithm>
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

void find_frame(const SteppedBody& body, Threads& threads) {
    Vector<MotionSums> tallies(chunks_in(body.member.particles));
    threads.for_each(int(tallies.size()), [&](int i) {
        tallies[i] = motion_sums_of(chunk_of(body.member.particles, i), body.params.anchor);
    });
    MotionSums total = empty_motion_sums();
    for (const MotionSums& motion_sums : tallies) total = combined(total, motion_sums);
    body.state.character = observed(body.state.character, total, body.direction.intent, body.params);
}

int find_rider(std::span<const Particle> particles, const Character& character, vec3 probe, int last,
               Threads& threads) {
    const auto number_bits = uint(std::bit_width(particles.size()));
    Vector<uint> picks(chunks_in(particles));
    threads.for_each(int(picks.size()), [&](int chunk) {
        uint least = kNoPick;
        for (int i = chunk * kChunkSize; const Particle& particle : chunk_of(particles, chunk))
            least = min(least, pick_of(offset_of(particle, character) - probe, i++, last, number_bits));
        picks[chunk] = least;
    });
    return rider_of(std::ranges::min(picks), number_bits);
}

void place_socket(const SteppedBody& body, int number, Grid& grid, Threads& threads) {
    const Character& character = body.state.character;
    Socket& socket = body.state.sockets[number];
    const SocketPose place =
        socket_in_world(body.direction.sockets[number], character, body.direction.intent, body.params.up);
    socket.rider = find_rider(body.member.particles, character, probe_of(place, socket), socket.rider, threads);
    SocketPlacer placer;
    socket = placer.following(socket, place, offset_of(body.member.particles[socket.rider], character), character);
    placer.load(grid, body.member.body, placer.window_of(socket, character));
    socket = placer.snapped(socket, place, character);
}

void bring_strays_home(std::span<Particle> particles, const BodyParams& params, const Character& character) {
    if (character.lost_seconds == 0) return;
    for (int i = 0; i < int(particles.size()); ++i) {
        const int host =
            respawn_target(offset_of(particles[i], character), i, int(particles.size()), character, params.reach);
        if (host >= 0 && is_within_reach(offset_of(particles[host], character), params.reach))
            particles[i] = respawned_beside(particles[host], i);
    }
}

} // namespace

void steer(BodyState& state, const Intent& intent, BodyParams& params) {
    state.character = next_character(state.character, intent, params.up);
    params = steered(params, state.character, intent);
    state.shaping = shaping_of(params, state.character, intent);
}

void observe(const SteppedBody& body, Grid& grid, Threads& threads) {
    find_frame(body, threads);
    bring_strays_home(body.member.particles, body.params, body.state.character);
    for (int number = 0; number < body.direction.intent.socket_count; ++number)
        place_socket(body, number, grid, threads);
}

} // namespace ooze::cpu
