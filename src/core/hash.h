#pragma once

#include <cstdint>
#include <span>

namespace ooze {

/// XXH3, which is the same on every platform and in every version.
uint64_t hash_of_bytes(std::span<const std::byte> bytes);

} // namespace ooze
