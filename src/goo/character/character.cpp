#include "goo/character/character.h"

namespace ooze {

Character new_character() {
    Character character{};
    character.top = character.ground_normal = vec3(0, 1, 0);
    character.front = character.gaze = vec3(0, 0, 1);
    return in_the_air(character);
}

BodyState first_state(std::span<const Particle> particles, BodyState state) {
    if (particles.empty()) return state;
    const ivec3 anchor = first_cell(particles[particles.size() / 2].bin);
    MotionSums total = scalar::empty_motion_sums();
    // Sums of chunks have less rounding error than one long sum.
    for (size_t first = 0; first < particles.size(); first += kChunkSize) {
        MotionSums chunk = scalar::empty_motion_sums();
        for (const Particle& p : particles.subspan(first, min<size_t>(kChunkSize, particles.size() - first)))
            chunk = combined(chunk, motion_sums_of(p, anchor));
        total = combined(total, chunk);
    }
    state.character = restarted(state.character, total, anchor);
    return state;
}

Socket resting_socket(const CharacterInput& direction, int number, const Character& character) {
    const SocketPose place = socket_in_world(direction.sockets[number], character, direction.intent, character.top);
    return {.offset = place.point, .normal = place.normal, .smoothed = vec3(place.point) * axes_of(character)};
}

GooMotion motion_of(const Character& c, const GooBody& body) {
    const auto in_world = [&](vec3 place) { return (dvec3(c.anchor) + dvec3(place)) * body.cell_size; };
    // A large body moves more slowly, so it must stay quiet for longer before it counts as at rest.
    const double quiet_delay = 0.5 * max(std::sqrt(body.radius / 0.25), 1.0);
    return {.center = in_world(c.center),
            .velocity = dvec3(c.velocity) * body.cell_size,
            .bounds = {in_world(c.min_corner), in_world(c.max_corner)},
            .top_speed = c.top_speed * body.cell_size,
            .flow_speed = c.flow_speed * body.cell_size,
            .grounded = c.touches_ground != 0,
            .is_quiet = c.quiet_seconds >= quiet_delay};
}

} // namespace ooze
