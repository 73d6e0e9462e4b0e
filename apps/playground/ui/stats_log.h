#pragma once

#include <fstream>

#include "playground/game.h"

namespace playground {

/// A line of JSON for each frame that is shown.
class StatsLog {
public:
    explicit StatsLog(const std::filesystem::path& file);

    void add(int frame, double seconds, const Game& game, stage::Size window, const std::string& error);

private:
    void check_file() const;

    std::filesystem::path path_;
    std::ofstream file_;
};

} // namespace playground
