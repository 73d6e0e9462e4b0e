#include "cli/play.h"

#include <fmt/format.h>

#include "stage/scene/samples.h"
#include "stage/scene/scene.h"
#include "stage/system.h"

namespace cli {

void play(const playground::PlaygroundOptions& options) {
    // Report a missing scene before a window is opened.
    stage::read_scene_text(stage::scene_or_sample(options.scene));
    stage::become_program(playground::kProgram, options.to_arguments());
    throw std::runtime_error(
        fmt::format("cannot start {}: {}. Build it with OOZE_BUILD_PLAYGROUND on, or use `ooze run`",
                    playground::kProgram, std::generic_category().message(errno)));
}

} // namespace cli
