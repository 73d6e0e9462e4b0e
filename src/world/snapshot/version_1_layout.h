#pragma once

#include "world/snapshot/value_tree.h"

namespace ooze::version_1 {

/// Reads all that follows the header of a version 1 snapshot, and gives each field its version 2 name.
ValueTree read_snapshot(std::span<const std::byte> body);

} // namespace ooze::version_1
