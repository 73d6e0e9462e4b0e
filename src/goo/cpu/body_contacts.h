#pragma once

#include "goo/cpu/grid.h"

namespace ooze::cpu {

/// A node of the body that was searched, and where the node meets another body.
using BodyContacts = Vector<std::pair<int, NodeContact>>;

/// Replaces `contacts` with those of one body and its neighbours. Expects the blurred fill.
void find_contacts(const StepPlan& plan, std::span<Grid> grids, int body, BodyContacts& contacts);
/// Changes the velocities of both bodies at each contact in turn.
void resolve_contacts(const StepPlan& plan, std::span<Grid> grids, int body, const BodyContacts& contacts);

} // namespace ooze::cpu
