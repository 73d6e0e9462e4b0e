// The options that `ooze play` passes to the playground's program, one argument each.
#pragma once

#include <string>
#include <vector>

#include "stage/vectors.h"

namespace playground {

inline constexpr const char* kProgram = "ooze-play";
inline constexpr const char* kDefaultScene = "playground";

struct PlaygroundOptions {
    std::string scene = kDefaultScene, screenshot, stats, backend = "auto", quality = "auto";
    int frames = 0; ///< frames to show before quitting; 0 for no limit
    stage::Size size{};
    bool validate = false;

    std::vector<std::string> to_arguments() const {
        return {scene,
                screenshot,
                stats,
                backend,
                quality,
                std::to_string(frames),
                std::to_string(size.width),
                std::to_string(size.height),
                std::to_string(int(validate))};
    }
    /// Expects as many arguments as to_arguments() returns.
    static PlaygroundOptions from_arguments(const std::vector<std::string>& arguments) {
        return {arguments[0],
                arguments[1],
                arguments[2],
                arguments[3],
                arguments[4],
                std::stoi(arguments[5]),
                {uint32_t(std::stoi(arguments[6])), uint32_t(std::stoi(arguments[7]))},
                arguments[8] == "1"};
    }
};

} // namespace playground
