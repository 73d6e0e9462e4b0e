#pragma once

#include "playground/options.h"

namespace cli {

/// `ooze play`: this process becomes the playground's program. It returns only by throwing.
[[noreturn]] void play(const playground::Options& options);

} // namespace cli
