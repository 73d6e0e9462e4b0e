// A run as bytes: the library's snapshot of its world, which carries the stage's own state as JSON.
#pragma once

#include <string_view>

#include "stage/run/camera.h"

namespace stage {

/// It lasts until another is taken of this simulation.
std::string_view take_snapshot(const Simulation& simulation, const Camera& camera);

/// Throws BadInput, saying only why, for one that is damaged or is of a scene with other bodies. Nothing has then
/// changed.
void restore_snapshot(std::string_view bytes, Simulation& simulation, Camera& camera);

} // namespace stage
