#pragma once

#include <span>

namespace ooze::crawl {

/// Whether a stored tile's counts and indices are in range. Detour does not check them.
bool is_valid_tile(std::span<const unsigned char> data);

} // namespace ooze::crawl
