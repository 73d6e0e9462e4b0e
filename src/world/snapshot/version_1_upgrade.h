#pragma once

#include <span>

#include "core/containers.h"

namespace ooze::version_1 {

/// Turns all that follows the header of a version 1 snapshot into what follows the header of a version 2 one.
/// Version 1 did not store `fall_limit`, and took it from the world that the snapshot was loaded into.
Vector<std::byte> upgrade(std::span<const std::byte> body, float fall_limit);

/// The host's own bytes.
std::span<const std::byte> host_bytes(std::span<const std::byte> body);

} // namespace ooze::version_1
