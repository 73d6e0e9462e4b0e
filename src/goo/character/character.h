// Compiles the character's shared GLSL as C++, and adds helpers for the host.
#pragma once

#include <span>

#include "goo/body.h"

namespace ooze {

#include "goo/character/character_types.glsl"

#include "goo/character/frame.glsl"

#include "goo/character/jiggle.glsl"

#include "goo/character/steering.glsl"

#include "goo/character/particle_picks.glsl"

namespace scalar {
#include "goo/character/swells.glsl"

/// Holds the arrays that mold.glsl reads, and has that file's functions as members.
struct MoldQuery {
    const CharacterInput* directions;
    const float* mold_values;

    float mold_value(int first, float index) const { return mold_values[first + int(index)]; }

#include "goo/character/mold.glsl"
};
} // namespace scalar

using scalar::MoldQuery;

/// A character that is upright, faces +Z, and is in the air.
Character new_character();

inline MotionSums motion_sums_of(const Particle& p, ivec3 anchor) {
    return scalar::motion_sums_of(1, vec3(first_cell(p.bin) - anchor) + p.position, velocity_of(p), p.fill);
}

/// Returns `state` with its position and motion measured from `particles`.
BodyState first_state(std::span<const Particle> particles, BodyState state);

/// A socket placed on the mold, for use until a step has placed it on the goo's surface.
Socket resting_socket(const CharacterInput& direction, int number, const Character& character);

GooMotion motion_of(const Character& character, const GooBody& body);

} // namespace ooze
