#include "cli/play.h"

#include <fmt/core.h>
#include <unistd.h>

#include "stage/scene/samples.h"
#include "stage/scene/scene.h"

namespace cli {

void play(const playground::Options& options) {
    // A scene that is not even there needs no window to say so.
    stage::read_scene_text(stage::scene_or_sample(options.scene));
    std::string program = (stage::program_folder() / playground::kProgram).string();
    std::vector<std::string> words = options.to_arguments();
    std::vector<char*> arguments = {program.data()};
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    execv(program.c_str(), arguments.data());
    throw std::runtime_error(
        fmt::format("cannot start {}: {}. It is built unless OOZE_BUILD_PLAYGROUND is off; `ooze run` works without it",
                    program, std::generic_category().message(errno)));
}

} // namespace cli
