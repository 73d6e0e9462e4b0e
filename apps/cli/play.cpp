#include "cli/play.h"

#include <fmt/format.h>
#include <unistd.h>

#include "stage/scene/samples.h"
#include "stage/scene/scene.h"

namespace cli {

void play(const playground::PlaygroundOptions& options) {
    // Report a missing scene before a window is opened.
    stage::read_scene_text(stage::scene_or_sample(options.scene));
    std::string program = (stage::program_folder() / playground::kProgram).string();
    std::vector<std::string> words = options.to_arguments();
    std::vector<char*> arguments = {program.data()};
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    execv(program.c_str(), arguments.data());
    throw std::runtime_error(
        fmt::format("cannot start {}: {}. Build it with OOZE_BUILD_PLAYGROUND on, or use `ooze run`", program,
                    std::generic_category().message(errno)));
}

} // namespace cli
