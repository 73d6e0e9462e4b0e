// Scene text for cases that a software Vulkan driver can run. The driver's time grows with the substeps and the
// particles, so the cells are large and the goo is compressible.
#pragma once

#include "support/hero.h"

namespace test {

/// Keys for small_world().
inline constexpr const char* kNoGravity = "gravity = [0, 0, 0], floor = false";

/// A world in which goo of the default volume has 781 particles. Commas separate the `keys`.
inline std::string small_world(const std::string& keys = "") {
    return fmt::format("world = {{cell_size = 0.08{}{}}}\n", keys.empty() ? "" : ", ", keys);
}

inline constexpr const char* kLowBulkModulus = "bulk_modulus = 6e4\n";

inline std::string small_hero(const std::string& keys = "") { return hero(kLowBulkModulus + keys); }

inline std::string small_goo(const std::string& name, const std::string& keys) {
    return fmt::format("[[goo]]\nname = '{}'\n{}{}\n", name, kLowBulkModulus, keys);
}

} // namespace test
