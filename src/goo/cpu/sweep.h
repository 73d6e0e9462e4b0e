// Keeps single particles out of the level. GPU twins: sweep.glsl and move_spray.comp.
#pragma once

#include "goo/character/character.h"
#include "goo/cpu/wall_samples.h"

namespace ooze::cpu {

/// The path of a particle that has moved from `start`. See sweep_path().
LevelContact::SweptPath swept_path(const Particle& particle, vec3 start, LevelView& level, float friction_share);
/// Puts a particle at the end of its path, and adds the momentum that it loses to the collider's load.
void follow(Particle& particle, const LevelContact::SweptPath& path, const LevelView& level, WatchLoads& loads);

/// Takes a free particle through a step. `support` is FreeParticle::support.
void move_free_particle(Particle& particle, int& support, LevelView& level, const ShapingField& shaping,
                        WatchLoads& loads);

} // namespace ooze::cpu
