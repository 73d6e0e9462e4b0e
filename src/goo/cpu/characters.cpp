// GPU twins: steer.comp, frame.comp, pick_tracers.comp and sockets.comp.
#include "goo/cpu/characters.h"

#include <algorithm>
#include <bit>

namespace ooze::cpu {
namespace {

struct SocketPlacer {
    std::array<float, 512> fills;

    float nearby_fill(ivec3 node) const { return fills[node.z * 64 + node.y * 8 + node.x]; }

    void load(const Grid& grid, ivec3 first) {
        for (int i = 0; i < int(fills.size());) {
            const ivec3 cell = first + ivec3(i & 7, i >> 3 & 7, i >> 6);
            const int node = grid.find_node(cell), run = min(4 - (cell.x & 3), 8 - (i & 7));
            for (int x = 0; x < run; ++x) fills[i++] = node < 0 ? 0 : grid.fill_of(node + x);
        }
    }

#include "goo/character/sockets.glsl"
};

int find_tracer(const Grid& grid, const Character& character, vec3 probe, int last) {
    const auto number_bits = uint(std::bit_width(grid.particles.size()));
    uint least = kNoPick;
    const auto offer = [&](int i) {
        least = min(least, pick_of(offset_of(grid.particles[i], character) - probe, i, last, number_bits));
    };
    if (last >= 0 && last < int(grid.particles.size())) offer(last);
    for (const FreeParticle& each : grid.bins.free_particles()) offer(each.index);
    for (const Bin& bin : grid.bins.all()) {
        const vec3 low = from_center(character, first_cell(bin.key), vec3(kBinLow));
        if (pick_of(clamp(probe, low, low + 4.0f) - probe, 0, -1, number_bits) > least) continue;
        for (const int i : bin.members) offer(i);
    }
    return tracer_of(least, number_bits);
}

void place_socket(const Grid& grid, const BodyParams& params, const CharacterInput& direction, int number,
                  BodyState& state) {
    const Character& character = state.character;
    Socket& socket = state.sockets[number];
    const SocketPose place = socket_in_world(direction.sockets[number], character, direction.intent, params.up);
    socket.tracer = find_tracer(grid, character, probe_of(place, socket), socket.tracer);
    SocketPlacer placer;
    socket = placer.following(socket, place, offset_of(grid.particles[socket.tracer], character), character);
    placer.load(grid, placer.window_of(socket, character));
    socket = placer.snapped(socket, place, character);
}

void respawn_strays(Grid& grid, const BodyParams& params, const Character& character) {
    if (character.lost_seconds == 0 && params.min_fill == 0) return;
    Vector<Particle>& particles = grid.particles;
    for (int i = 0; i < int(particles.size()); ++i) {
        if (!may_respawn(i, character) || !is_stray(particles[i], character, params)) continue;
        const int host = respawn_target(i, int(particles.size()), character);
        if (host < 0 || !is_home(particles[host], character, params)) continue;
        particles[i] = respawned_beside(particles[host], i, particles[i].dye);
        if (grid.is_scattered) grid.forget_bins();
    }
}

} // namespace

void steer(BodyState& state, const Intent& intent, BodyParams& params) {
    state.character = next_character(state.character, intent, params.up);
    params = steered(params, state.character, intent);
    state.shaping = shaping_of(params, state.character, intent);
}

void observe(Grid& grid, const BodyParams& params, const CharacterInput& direction, const MotionSums& motion_sums,
             const mat4& ground_sums, BodyState& state) {
    state.character = observed(state.character, motion_sums, ground_sums, direction.intent, params);
    for (int number = 0; number < direction.intent.socket_count; ++number)
        place_socket(grid, params, direction, number, state);
    respawn_strays(grid, params, state.character);
}

} // namespace ooze::cpu
