// Saves and restores a run: the library's snapshot of the world, which carries the stage's own state as JSON.
#pragma once

#include <string_view>

#include "stage/run/camera.h"

namespace stage {

/// The bytes are valid until the next snapshot of this simulation.
std::string_view take_snapshot(const Simulation& simulation, const Camera& camera);

/// Throws BadInput, with the cause but no path, for a snapshot that is damaged or has other bodies than the scene.
/// Nothing has then changed.
void restore_snapshot(std::string_view bytes, Simulation& simulation, Camera& camera);

} // namespace stage
