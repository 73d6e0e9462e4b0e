// The character's shared code, on the CPU.
#pragma once

#include <span>

#include "goo/body.h"

namespace ooze {

#include "goo/character/character_types.glsl"

#include "goo/character/frame.glsl"

#include "goo/character/steering.glsl"

#include "goo/character/riders.glsl"

/// The functions of mold.glsl.
struct MoldQuery {
    const Direction* directions;
    const float* mold_values;

#include "goo/character/mold.glsl"
};

/// Upright, facing +Z, and in the air.
Character new_character();

/// Forgets the ground.
Character in_the_air(Character character);
/// `scale` is the old cell size over the new. It leaves to first_state() what the particles can tell.
Character in_other_cells(Character character, float scale);

inline int chunks_in(std::span<const Particle> particles) { return divide_up(int(particles.size()), kChunkSize); }
std::span<const Particle> chunk_of(std::span<const Particle> particles, int chunk);
/// Expects no more than a chunk, for the sake of its rounding.
Tally tally_of(std::span<const Particle> particles, ivec3 anchor);

/// For a body that starts with these particles, and otherwise is as in `state`.
BodyState first_state(std::span<const Particle> particles, BodyState state);

/// Where the mold has it, for want of a step to place it on the goo.
Socket resting_socket(const Direction& direction, int number, const Character& character);

GooMotion motion_of(const Character& character, const GooBody& body);

} // namespace ooze
