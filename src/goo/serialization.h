// What both solvers store of a body, so that a snapshot from either back end opens on the other.
#pragma once

#include "goo/solver.h"

namespace ooze {

void serialize_struct(Archive& archive, BodyState& state);
void serialize_counts(Archive& archive, SolverReport& report);

/// Whether a particle that was loaded lies where a grid can reach it.
bool is_in_range(const Particle& particle);

/// `index` is the body's number in its solver.
void serialize_body(Archive& archive, int index, GooBody& body, Vector<Particle>& particles, BodyState& state,
                    GooReadback& readback, bool& is_asleep);

} // namespace ooze
