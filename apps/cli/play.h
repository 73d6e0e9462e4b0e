#pragma once

#include "playground/options.h"

namespace cli {

/// `ooze play`: replaces this process with the playground's program. Returns only by throwing.
[[noreturn]] void play(const playground::PlaygroundOptions& options);

} // namespace cli
