#pragma once

#include <span>

namespace ooze::crawl {

/// Whether a stored tile's counts and indices keep within it. Detour takes them on trust.
bool is_sound_tile(std::span<const unsigned char> data);

} // namespace ooze::crawl
