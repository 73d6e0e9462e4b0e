#include "goo/cpu/sweep.h"

#include "goo/cpu/bins.h"

namespace ooze::cpu {

LevelContact::SweptPath swept_path(const Particle& particle, vec3 start, LevelView& level, float friction_share) {
    return level.contact.sweep_path(level.contact.frame_of(level.body, particle.bin), start, particle.position,
                                    velocity_of(particle), friction_share, level.body, level.start, level.end);
}

void follow(Particle& particle, const LevelContact::SweptPath& path, const LevelView& level, WatchLoads& loads) {
    if (const int watch = path.collider < 0 ? -1 : level.contact.colliders[path.collider].watch; watch >= 0) {
        const vec3 arm = scalar::lever_arm(vec3(first_cell(particle.bin) - level.body.anchor) + path.position);
        load_on(loads, watch) += load_of((path.velocity - velocity_of(particle)) * level.body.dt, 0, arm, vec3(0));
    }
    particle.position = path.position;
    for (int axis = 0; axis < 3; ++axis) particle.motion[axis].w = path.velocity[axis];
}

// A particle that lay still would end where it starts again, so it needs no sweep.
void move_free_particle(Particle& particle, int& support, LevelView& level, const ShapingField& shaping,
                        WatchLoads& loads) {
    constexpr float kRounding = 1e-3f; // cells, or cells per second
    const vec3 start = particle.position;
    const bool may_sleep = level.body.still_speed > 0 && length(velocity_of(particle)) < kRounding &&
                           !level.may_be_hit(particle.bin, start, 1);
    particle = in_free_flight(particle, level.body, shaping);
    LevelContact::SweptPath path;
    if (!may_sleep || support < 0) {
        path = swept_path(particle, start, level, 1);
        const bool lies_still = length(path.velocity) < kRounding && distance(path.position, start) < kRounding;
        support = may_sleep && lies_still && path.collider >= 0 ? path.collider - level.body.first_collider : -1;
    }
    if (support >= 0) path = {start, vec3(0), level.body.first_collider + support};
    follow(particle, path, level, loads);
    particle = rebinned(particle);
}

} // namespace ooze::cpu
