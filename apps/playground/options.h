// What `ooze play` hands to the playground's program, as one argument each.
#pragma once

#include <string>
#include <vector>

#include "stage/vectors.h"

namespace playground {

inline constexpr const char* kProgram = "ooze-play";
inline constexpr const char* kDefaultScene = "playground";

struct Options {
    std::string scene = kDefaultScene, screenshot, stats, backend = "auto", quality = "auto";
    int frames = 0; ///< 0 for no end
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
    /// Expects as many as to_arguments() gives.
    static Options from_arguments(const std::vector<std::string>& words) {
        return {words[0],
                words[1],
                words[2],
                words[3],
                words[4],
                std::stoi(words[5]),
                {uint32_t(std::stoi(words[6])), uint32_t(std::stoi(words[7]))},
                words[8] == "1"};
    }
};

} // namespace playground
