#include "goo/serialization.h"

#include <algorithm>

namespace ooze {

void serialize_struct(Archive& archive, Ripple& ripple) {
    archive("jolt", ripple.jolt);
    archive("seconds", ripple.seconds);
}

void serialize_struct(Archive& archive, Swell& swell) {
    archive("axis", swell.axis);
    archive("modes", swell.modes);
}

void serialize_struct(Archive& archive, Character& character) {
    archive("anchor", character.anchor);
    archive("steps", character.steps);
    archive("center", character.center);
    archive("top_speed", character.top_speed);
    archive("flow_speed", character.flow_speed);
    archive("velocity", character.velocity);
    archive("quiet_seconds", character.quiet_seconds);
    archive("spin", character.spin);
    archive("ground_fraction", character.ground_contact);
    archive("up", character.top);
    archive("supported_fraction", character.support_fraction);
    archive("front", character.front);
    archive("friction", character.friction);
    archive("min", character.min_corner);
    archive("seconds_since_ground", character.since_ground);
    archive("max", character.max_corner);
    archive("seconds_since_jump", character.since_jump);
    archive("ground_normal", character.ground_normal);
    archive("jump_wait", character.jump_wait);
    archive("ground_velocity", character.ground_velocity);
    archive("jump_speed", character.jump_speed);
    archive("free_velocity", character.predicted_velocity);
    archive("straining", character.straining);
    archive("lean", character.lean);
    archive("squash", character.squash);
    archive("lean_rate", character.lean_rate);
    archive("squash_rate", character.squash_rate);
    archive("footing_effort", character.footing_effort);
    archive("touches_ground", character.touches_ground);
    archive("gaze", character.gaze);
    archive("shoving", character.shoving);
    archive("grab_point", character.grab_offset);
    archive("lost_seconds", character.lost_seconds);
    archive("velocity_change", character.velocity_change);
    archive("ripples", character.ripples);
    archive("striding", character.striding);
    archive("hop_seconds", character.hop_seconds);
    archive("hop_speed", character.hop_speed);
    archive("seconds_since_launch", character.since_launch);
}

void serialize_struct(Archive& archive, ShapingField& shaping) {
    archive("to_mold", shaping.to_mold);
    archive("center", shaping.center);
    archive("attraction", shaping.well);
    archive("acceleration", shaping.acceleration);
    archive("fetch", shaping.fetch);
    archive("spin", shaping.spin);
    archive("drag", shaping.drag);
    archive("poke_tip", shaping.poke_tip);
    archive("poke_radius", shaping.poke_radius);
    archive("poke_shaft", shaping.poke_shaft);
    archive("poke_push", shaping.poke_push);
    archive("own_velocity_change", shaping.locomotion_velocity);
    archive("radius", shaping.radius);
    archive("swells", shaping.swells);
    archive("swell_count", shaping.swell_count);
    archive("swell_variance", shaping.swell_variance);
}

void serialize_struct(Archive& archive, Socket& socket) {
    archive("offset", socket.offset);
    archive("lift", socket.lift);
    archive("normal", socket.normal);
    archive("particle", socket.tracer);
    archive("smoothed", socket.smoothed);
    archive("pick", socket.pick);
}

void serialize_struct(Archive& archive, BodyState& state) {
    archive("character", state.character);
    archive("shaping", state.shaping);
    archive("sockets", state.sockets);
}

void serialize_counts(Archive& archive, SolverReport& report) {
    archive("substeps", report.substeps);
    archive("slowed_steps", report.slowed_steps);
    archive("stalled_steps", report.stalled_steps);
}

bool is_in_range(const Particle& particle) {
    constexpr int kMaxBlock = 500'000'000; // so that the number of a block's first cell fits an int
    constexpr float kMaxOffset = 1e9f;     // cells
    const ivec3 block(particle.bin);
    return block == clamp(block, -kMaxBlock, kMaxBlock) && all(lessThan(abs(particle.position), vec3(kMaxOffset)));
}

void serialize_body(Archive& archive, int index, GooBody& body, Vector<Particle>& particles, BodyState& state,
                    GooReadback& readback, bool& is_asleep) {
    archive("body", body);
    archive("is_asleep", is_asleep);
    archive("state", state);
    serialize_particles(archive, particles);
    archive.streams("loads", readback.loads);
    const bool has_grid = archive.cache("density_grid", layout_hash<1, CoarseDensityGrid, CoarseDensityBlock>(),
                                        [&] { readback.density_grid.serialize(archive); });
    if (!archive.is_loading()) return;

    archive.expect(std::ranges::all_of(
        particles, [&](const Particle& particle) { return particle.bin.w == index && is_in_range(particle); }));
    if (has_grid) return;
    readback.density_grid = {particles, body.cell_size};
}

} // namespace ooze
