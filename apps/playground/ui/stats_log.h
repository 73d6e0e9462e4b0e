#pragma once

#include "playground/game.h"
#include "stage/export/json_log.h"

namespace playground {

/// Writes a line of JSON for each frame that is shown.
class StatsLog {
public:
    explicit StatsLog(const std::filesystem::path& file) : log_(file) {}

    /// Whether a file's bytes are a statistics log.
    static bool has_signature(std::string_view bytes) { return stage::lines_of_log(bytes, "frame_ms").has_value(); }

    void add(int frame, double seconds, const PlaygroundGame& game, stage::Size window, const std::string& error);

private:
    stage::JsonLog log_;
};

} // namespace playground
